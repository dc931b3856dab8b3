// The reports in LLVM's tracker that are known by their signatures.

#pragma once

#include "triage/store/KnownFailures.h"

namespace iselfuzz {

/// The installed list, which scripts/upstream-links.py makes from
/// docs/reference/bugs.md. Empty if it cannot be read: a link is only a hint.
const KnownFailures &upstreamReports();

/// The links of the bugs that have the signature \p Name. Another bug may have
/// it too, so each is only likely to be the same.
std::vector<std::string>
likelyReports(const Signature &Name,
              const KnownFailures &Reports = upstreamReports());

} // namespace iselfuzz
