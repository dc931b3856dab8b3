// Gives generic MIR the integer and float types that the IRTranslator would,
// for a backend that tells them apart.

#pragma once

#include "support/LLVM.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

/// Whether any register of \p MF has a type such as i32 or f32.
bool hasTypeKinds(const MachineFunction &MF);

/// Gives each register of \p MF a kind, and adds a bitcast wherever a use needs
/// the other. It does nothing for a backend whose types have none.
void assignTypeKinds(MachineFunction &MF);

} // namespace iselfuzz
