// Makes a pattern's checks as LLVM does, but goes on after one fails.

#pragma once

#include "target/explain/dag/MatchWatch.h"
#include "target/explain/dag/MatcherTable.h"

#include "llvm/CodeGen/SelectionDAGNodes.h"

#include <map>

namespace iselfuzz {

/// Two operands of the root that are to change places.
using Exchange = std::pair<uint8_t, uint8_t>;

struct MatchOutcome {
  /// Indices of the checks that fail.
  SmallVector<unsigned, 4> Failed;
  /// How many could not be made, because of those.
  unsigned Skipped = 0;

  bool matches() const { return Failed.empty() && !Skipped; }
};

/// Calls the backend's predicates and complex patterns, which may add nodes to
/// the DAG.
class Matcher {
public:
  explicit Matcher(const MatchAttempt &Attempt)
      : Selector(*Attempt.Selector), Root(Attempt.Node) {}

  /// Whether \p Pattern is for the root's opcode, and for its intrinsic.
  bool isCandidate(const TablePattern &Pattern) const;
  MatchOutcome compare(const TablePattern &Pattern, Exchange Swap = {});

  /// Null if there is no such operand.
  SDValue at(ArrayRef<uint8_t> Path, Exchange Swap = {}) const;
  /// What a node predicate says of \p Value. Nothing if it crashes.
  std::optional<bool> askPredicate(const PatternCheck &Check, SDValue Value,
                                   Exchange Swap = {}) const;

  SelectionDAGISel &Selector;
  SDNode *const Root;

private:
  std::optional<bool> passes(const PatternCheck &Check, Exchange Swap);
  std::optional<bool> askBackend(const PatternCheck &Check, Exchange Swap);
  bool isType(EVT Actual, int64_t Wanted) const;
  bool isFoldable(ArrayRef<uint8_t> Path, Exchange Swap) const;

  /// By kind of check, number, node and its user. Thousands of patterns may ask
  /// the same.
  std::map<std::tuple<unsigned, int64_t, SDValue, SDNode *>,
           std::optional<bool>>
      Answers;
};

/// Which operand of a node with \p Opcode says what intrinsic it is, if any.
std::optional<uint8_t> intrinsicOperand(unsigned Opcode);

} // namespace iselfuzz
