// Runs WebAssembly under node.

#pragma once

#include "target/exec/Runner.h"

namespace iselfuzz {

Expected<std::unique_ptr<Runner>> startNode(const TargetSpec &Spec);

} // namespace iselfuzz
