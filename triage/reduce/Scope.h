// A bug in code that targets share shows under each of them. Where the blame
// does not tell so, this finds out, so that it is one finding.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

/// Tries the reduced miscompile \p Failing, which is IR, on its one input.
bool failsOnAnotherTarget(const FailingCase &Failing, Judge &TheJudge);

} // namespace iselfuzz
