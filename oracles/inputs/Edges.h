// Inputs on the edges inside a function: where a comparison flips, a sum wraps
// or saturates, or a number stops fitting. A wrong rewrite often differs from
// the right one there alone.

#pragma once

#include "oracles/interp/Interpreter.h"
#include "support/Random.h"

#include "llvm/ADT/DenseMap.h"

namespace iselfuzz {

/// The instructions of \p F that have an edge, comparisons more than once.
SmallVector<const Instruction *> findEdges(const Function &F);

/// Changes one argument or loaded number of an input, so that an instruction
/// gets an operand at its edge. It undoes the operations in between one by one,
/// with their other operands as they were. So it may miss.
class EdgeSolver {
public:
  /// Runs \p F on \p Base.
  EdgeSolver(const Function &F, CallInput Base,
             const TargetSemantics &Semantics, InterpreterOptions Options);

  /// \p Side is -1, 0 or 1: just below the edge, on it, or just above.
  std::optional<CallInput> reach(const Instruction &Edge, int Side,
                                 Random &Rng) const;

private:
  class LaneSolver;

  const CallInput Base;
  /// What each value was when the run first came to it.
  DenseMap<const Value *, RefValue> Values;
  /// The buffer and the offset that each load first read.
  DenseMap<const Value *, std::pair<unsigned, uint64_t>> Reads;
};

} // namespace iselfuzz
