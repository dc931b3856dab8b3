// What `llc -stop-after` prints of a function.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

/// The body of the function of \p Failing after the machine pass \p Pass, in
/// the linked LLVM. Empty if that pass does not run.
Expected<std::string> bodyAfter(const FailingCase &Failing, StringRef Pass,
                                Worker &Host);

} // namespace iselfuzz
