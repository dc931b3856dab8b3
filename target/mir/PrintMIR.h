// Writes generic MIR as a case: short, and readable by any llc from 16 up.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

/// \p MF with its IR module. With \p BeforeLegalizer, the case is marked to
/// start there, even if it has been legalized. See startFlag.
std::string printMIRCase(const MachineFunction &MF, bool BeforeLegalizer);

} // namespace iselfuzz
