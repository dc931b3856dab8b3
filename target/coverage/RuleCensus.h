// Which rules of GlobalISel's selector and combiners can fire on a target. Call
// these in a worker.

#pragma once

#include "target/coverage/PatternCensus.h"

namespace iselfuzz {

/// In any order, and with repeats.
Expected<Coverage> allowedRules(const TargetSpec &Target);

Error describeRules(const TargetSpec &Target, const Coverage &Rules,
                    PatternListener Take);

} // namespace iselfuzz
