// A user's simulator must run a trivial function right before it is believed.

#pragma once

#include "target/compile/Compiler.h"
#include "target/exec/Runner.h"

namespace iselfuzz {

/// Fails unless \p Machine can copy a byte with code for \p Target. Succeeds if
/// the backend cannot compile that much, since no caller compiles then either.
Error checkSimulator(const TargetSpec &Target, Compiler &Tools,
                     Runner &Machine);

} // namespace iselfuzz
