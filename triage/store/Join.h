// The one rule by which two findings become one, in a run and in a merge.

#pragma once

#include "triage/store/Finding.h"

namespace iselfuzz {

/// Whether either has had the name that the other has now. A shared alias is
/// not enough: it may be how two bugs looked before reduction told them apart.
bool isSameBug(const Finding &A, const Finding &B);

/// One of the findings to be joined.
struct Rival {
  const Finding *Found;
  /// Whether its cases are kept though another's are smaller.
  bool IsPinned = false;
  /// How many files of evidence it has.
  size_t Documents = 0;
};

/// The finding that \p Rivals make together, and the index of the one whose id,
/// name and cases it has. It is fixed only if every failing case has passed
/// since. Order matters only between rivals that are alike.
std::pair<Finding, size_t> joinFindings(ArrayRef<Rival> Rivals);

} // namespace iselfuzz
