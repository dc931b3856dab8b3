// Turns the fixed vectors of a generic machine function into scalable ones, and
// back. The generator and the mutators then need to know only fixed ones.

#pragma once

#include "support/LLVM.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

/// Each says whether it did so. If not, \p MF is unchanged: it has no such
/// vectors, or does something that the other kind cannot.
bool makeScalable(MachineFunction &MF);
bool makeFixed(MachineFunction &MF);

} // namespace iselfuzz
