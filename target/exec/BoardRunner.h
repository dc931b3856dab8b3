// Runs the code of a 16-bit target on the program of target/runner/board/.

#pragma once

#include "target/exec/Runner.h"

namespace iselfuzz {

/// Builds the board if need be. Its arguments are the emulator of \p Spec.
Expected<std::unique_ptr<Runner>> startBoard(const TargetSpec &Spec);

} // namespace iselfuzz
