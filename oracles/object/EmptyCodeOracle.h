// A function that returns takes at least one instruction. A backend that
// wrongly finds a body unreachable shows so without its code being run.

#pragma once

#include "oracles/core/Oracle.h"

namespace iselfuzz {

std::unique_ptr<Oracle> makeEmptyCodeOracle(Compiler &Tools);

} // namespace iselfuzz
