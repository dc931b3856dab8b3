// Shows a node that cannot be selected beside the patterns that nearly match.

#pragma once

#include "target/explain/dag/MatchWatch.h"

namespace iselfuzz {

/// Whole lines. It leaves nodes of its own in the DAG, which is of no use
/// after.
std::string nearestPatternsText(const MatchAttempt &Failed);

} // namespace iselfuzz
