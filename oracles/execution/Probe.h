// A small program that asks the machine a question about itself.

#pragma once

#include "target/compile/Compiler.h"
#include "target/exec/Runner.h"

namespace iselfuzz {

/// Compiles the IR \p Text as glue, and makes \p Call to its function @probe.
/// Nothing if it cannot be built, loaded or run.
std::optional<MachineResult> runProbe(std::string Text, const MachineCall &Call,
                                      const TargetSpec &Target, Compiler &Tools,
                                      Runner &Machine);

} // namespace iselfuzz
