// Shows a node that cannot be selected beside the patterns that nearly match.

#pragma once

#include "target/explain/dag/MatchWatch.h"

namespace iselfuzz {

/// Whole lines. Its experiments leave the DAG and the selector of no further
/// use.
std::string nearestPatternsText(const MatchAttempt &Failed);

} // namespace iselfuzz
