// Guards against undefined behaviour and poison.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Keeps the divisor, shift amount, lane index or converted number of \p Risky
/// within the range where it is defined. A constant is always put right. A
/// variable is guarded by new instructions, unless \p ConstantsOnly.
void guard(Draft &D, Instruction &Risky, bool ConstantsOnly);

} // namespace iselfuzz::irgen
