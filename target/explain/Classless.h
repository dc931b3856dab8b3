// Says why GlobalISel's selection left a virtual register without a class.

#pragma once

#include "support/LLVM.h"
#include "target/explain/Hooked.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/Register.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace llvm {
class MachineFunction;
class MachineRegisterInfo;
} // namespace llvm

namespace iselfuzz {

/// Sees each class that a register's bank refuses, on this thread, for as long
/// as it lives. LLVM passes over such a refusal in silence.
class ClassRefusals : public Hooked<ClassRefusals> {
public:
  /// For the hook.
  void note(const MachineRegisterInfo &MRI, Register Reg,
            const TargetRegisterClass &Class);

  /// A register of \p MF that selection has left without a class, or none.
  Register findClassless(const MachineFunction &MF) const;
  /// Whole lines on \p Reg's bank, and on the class that it lacks.
  std::string causeText(const MachineFunction &MF, Register Reg) const;
  /// Whole lines on the class that \p Reg's bank refused it, or "".
  std::string refusalText(const MachineFunction &MF, Register Reg) const;

private:
  DenseMap<std::pair<const MachineRegisterInfo *, Register>,
           const TargetRegisterClass *>
      Refused;
};

} // namespace iselfuzz
