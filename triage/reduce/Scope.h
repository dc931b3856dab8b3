// A bug in code that targets or selectors share shows under each of them. This
// finds out, so that it is one finding.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

/// Tries the reduced miscompile \p Failing elsewhere, on its one input. Sets
/// OnAnyTarget and OnAnySelector.
void findScope(FailingCase &Failing, Judge &TheJudge);

} // namespace iselfuzz
