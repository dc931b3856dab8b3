// Which entries of the selectors' tables can fire on a target, and which of
// them have not. docs/reference/cover.md says what counts.

#pragma once

#include "support/Worker.h"
#include "target/coverage/Coverage.h"
#include "target/explain/dag/MatcherTable.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// Shows \p Visit the selector of \p Target at work on an empty function, and
/// then on one that is optimized for size. Call it in a worker.
Error withSelector(
    const TargetSpec &Target,
    function_ref<Error(const MatchAttempt &, bool IsForSize)> Visit);

/// What an entry asks of the subtarget, whatever the node.
struct Prerequisites {
  explicit Prerequisites(const TablePattern &Pattern);
  bool areMetBy(const SelectionDAGISel &Selector) const;
  bool operator<(const Prerequisites &Other) const {
    return std::tie(Predicates, Types) <
           std::tie(Other.Predicates, Other.Types);
  }

  SmallVector<unsigned, 4> Predicates, Types;
};

/// The entries of \p Which's tables that any of \p FeatureSets allows.
Expected<Coverage> allowedPatterns(ArrayRef<TargetSpec> FeatureSets,
                                   Selector Which, Worker &Host);

/// Entries that have one node or intrinsic at their root.
struct PatternGroup {
  std::string Root;
  uint64_t Count = 0;
  /// Such as "(add:i32 ?, Constant{predicate 3}) -> ADDI  [at 120]".
  std::vector<std::string> Examples;
};

/// Is told of an entry: the root of its group, and how to get its text.
using PatternListener =
    function_ref<void(StringRef Root, function_ref<std::string()> Text)>;

/// \p Patterns, which are of one kind, in groups, the largest first, with up to
/// \p MaxExamples each.
Expected<std::vector<PatternGroup>> describePatterns(const Coverage &Patterns,
                                                     const TargetSpec &Target,
                                                     unsigned MaxExamples,
                                                     Worker &Host);

/// Those of \p Allowed that are of \p Kind, and not among \p Fired.
Coverage unfiredPatterns(FeatureKind Kind, const Coverage &Allowed,
                         const Coverage &Fired);

} // namespace iselfuzz
