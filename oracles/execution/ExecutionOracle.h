// Runs a compiled function on its inputs, and never blames it for its caller.

#pragma once

#include "oracles/core/Oracle.h"

namespace iselfuzz {

std::unique_ptr<Oracle> makeExecutionOracle(Compiler &Tools);

} // namespace iselfuzz
