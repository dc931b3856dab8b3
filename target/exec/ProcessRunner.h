// Runs code in one of our runner programs, natively or under an emulator.

#pragma once

#include "target/exec/Runner.h"

namespace iselfuzz {

/// Fails if the emulator or the runner's program is missing. Specs with the
/// same Runner and Emulator can share the result.
Expected<std::unique_ptr<Runner>> startProcessRunner(const TargetSpec &Spec,
                                                     unsigned VScale = 0);

} // namespace iselfuzz
