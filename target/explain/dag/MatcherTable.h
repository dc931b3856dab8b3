// Turns the byte code of a backend's XGenDAGISel.inc back into patterns.

#pragma once

#include "support/LLVM.h"
#include "target/explain/dag/MatchWatch.h"

#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace iselfuzz {

/// The operand numbers that lead from a pattern's root to one of its nodes.
using NodePath = SmallVector<uint8_t, 6>;

/// One thing that a pattern asks of the node at Path.
struct PatternCheck {
  enum Kind : uint8_t {
    /// It is there.
    Exists,
    /// Value is its opcode.
    Opcode,
    /// Value is the MVT of its result number Result, or else of the result that
    /// its user takes.
    Type,
    /// It is the constant, condition code or type operand Value.
    Integer,
    CondCode,
    TypeOperand,
    /// It is an `and` or an `or` with a mask that does what Value does.
    AndMask,
    OrMask,
    AllOnes,
    AllZeros,
    /// It is the node at Others[0].
    Same,
    /// It has a chain, and can become part of the root's instruction.
    Foldable,
    /// The backend's code number Value accepts it. Others are the arguments of
    /// a predicate that has some.
    NodePredicate,
    ComplexPattern,
    /// The backend's pattern predicate number Value holds.
    Subtarget,
  };
  Kind What;
  NodePath Path;
  int64_t Value = 0;
  std::optional<uint8_t> Result = {};
  SmallVector<NodePath, 0> Others = {};
};

struct TablePattern {
  /// In the order in which LLVM makes them.
  std::vector<PatternCheck> Checks;
  /// The machine opcodes that it emits, the outermost last.
  SmallVector<unsigned, 2> Instructions;
  /// How many results the outermost has, without chain and glue.
  unsigned Results = 0;
  /// Where its last step is. XGenDAGISel.inc has its source text there.
  size_t Offset = 0;
};

/// Shows \p Visit each pattern, in the order in which LLVM tries them. It is an
/// error if any byte of the table is not understood.
Error forEachPattern(const MatchAttempt &Attempt,
                     function_ref<void(const TablePattern &)> Visit);

/// The part of the table that is for the opcode of the attempt's node, as a
/// table of its own. Before each pattern's last step, which cannot fail, are
/// the steps that \p Mark adds for its offset. Empty if there is no such part.
Expected<std::vector<uint8_t>> markedPatterns(
    const MatchAttempt &Attempt,
    function_ref<void(size_t Offset, std::vector<uint8_t> &Steps)> Mark);

} // namespace iselfuzz
