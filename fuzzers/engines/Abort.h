// What a fuzz target that runs on its own does about a failure.

#pragma once

#include "fuzzers/engines/EnginePlan.h"

namespace iselfuzz {

/// Returns if \p Plan tolerates \p Suspect, or if a thorough compile does not
/// confirm it. Otherwise describes it and aborts, which all engines take for a
/// finding.
Error abortIfNew(FailingCase Suspect, const EnginePlan &Plan, Judge &TheJudge);

} // namespace iselfuzz
