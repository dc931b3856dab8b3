// Runs code on a user's simulator or board. See
// docs/reference/runner-protocol.md.

#pragma once

#include "target/exec/Runner.h"

namespace iselfuzz {

/// Fails unless the program starts and greets as the protocol says.
Expected<std::unique_ptr<Runner>> startSimulator(const SimulatorSpec &Spec);

} // namespace iselfuzz
