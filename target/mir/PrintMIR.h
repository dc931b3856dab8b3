// Writes generic MIR as a case: short, and readable by any llc from 16 up.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace llvm {
class MachineFunction;
class Module;
} // namespace llvm

namespace iselfuzz {

/// What a case says besides its machine function.
struct MIRForm {
  /// Marks it to start there, even if it has been legalized. See startFlag.
  bool BeforeLegalizer = false;
  /// Whether it has the keys `machineFunctionInfo` and `frameInfo`.
  bool HasFunctionInfo = true, HasFrameInfo = false;
  /// A module to print in place of the function's own.
  const Module *IR = nullptr;

  static MIRForm of(StringRef Text);
};

std::string printMIRCase(const MachineFunction &MF, const MIRForm &Form);

/// LLVM prints "%1:_(s8), %2:_ = G_UDIVREM", where its parser wants both types.
std::string withEveryResultTyped(StringRef Line);

} // namespace iselfuzz
