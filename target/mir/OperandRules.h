// What passes expect of the operands of generic instructions, beyond what the
// machine verifier checks.

#pragma once

#include "support/LLVM.h"

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace iselfuzz {

/// What \p MI needs and lacks, such as "a value of type s8", or "".
StringRef unmetOperandRule(const MachineInstr &MI);

} // namespace iselfuzz
