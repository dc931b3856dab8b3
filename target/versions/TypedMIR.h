// Gives generic MIR the integer and float types that the IRTranslator would,
// for a backend that tells them apart. The linked LLVM need not have them.

#pragma once

#include "support/LLVM.h"
#include "support/compat/TypeKinds.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/Register.h"

#include <string>

namespace llvm {
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace iselfuzz {

/// Whether the instructions of \p MIR have a type such as i32 or f32.
bool hasTypeKinds(StringRef MIR);

/// The kind of each register of a function.
class KindTable {
public:
  /// Adds a bitcast to \p MF wherever a use needs the other kind. No edit may
  /// follow: without their kinds, its two types are one.
  explicit KindTable(MachineFunction &MF);

  /// \p Printed, which is the function's text, with the kinds in its types.
  std::string writeInto(StringRef Printed) const;

private:
  TypeKind kindOf(const MachineOperand &Operand) const;
  TypeKind kindOfResult(const MachineOperand &Result) const;
  void castIfNeeded(MachineOperand &Use);

  MachineFunction &MF;
  DenseMap<Register, TypeKind> Kinds;
};

} // namespace iselfuzz
