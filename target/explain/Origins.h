// Leads from any instruction or node in the compiler back to the case's text.

#pragma once

#include "support/LLVM.h"

#include <vector>

namespace llvm {
class DebugLoc;
class MachineModuleInfo;
class Module;
} // namespace llvm

namespace iselfuzz {

/// Gives each instruction of a case a line number of its own, which LLVM then
/// hands on to all that it makes of the instruction.
class Origins {
public:
  /// Replaces the debug information of \p M. A function that has MIR in \p MMI
  /// gets its MIR numbered, and any other its IR.
  Origins(Module &M, MachineModuleInfo &MMI);

  /// The text of the instruction that \p Loc stands for, or "" if it was lost.
  StringRef at(const DebugLoc &Loc) const;
  StringRef atLine(unsigned Line) const;

  /// The first instruction whose text holds \p Part, or "".
  StringRef containing(StringRef Part) const;

private:
  /// By line number. Line 0 is LLVM's mark for no line.
  std::vector<std::string> Lines{""};
};

} // namespace iselfuzz
