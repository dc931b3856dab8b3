// Calls of functions that the program defines, and how arguments reach them.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Adds a callee of \p Count operations to the module, and calls it.
void emitCall(Draft &D, unsigned Count);

} // namespace iselfuzz::irgen
