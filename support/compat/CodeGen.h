// What differs between versions in the interface to code generation.

#pragma once

#include "support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/SelectionDAGNodes.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

using MachineProperty = MachineFunctionProperties::Property;

inline bool hasProperty(const MachineFunction &MF, MachineProperty Which) {
  return MF.getProperties().hasProperty(Which);
}

#if LLVM_VERSION_MAJOR >= 20

/// \p Machine as MachineModuleInfo takes it.
inline const TargetMachine *codeGenMachine(const TargetMachine &Machine) {
  return &Machine;
}

inline bool passesMachineVerifier(const MachineFunction &MF) {
  return MF.verify(nullptr, nullptr, &nulls(), /*AbortOnError=*/false);
}

/// An empty function for \p F, with the subtarget and context of \p Like.
inline auto createSibling(Function &F, const MachineFunction &Like) {
  return std::make_unique<MachineFunction>(
      F, Like.getTarget(), Like.getSubtarget(), Like.getContext(),
      Like.getFunctionNumber());
}

inline auto usersOf(const SDNode &Node) { return Node.users(); }

inline constexpr uint32_t SameSignFlag = MachineInstr::SameSign;
inline bool hasSameSign(SDNodeFlags Flags) { return Flags.hasSameSign(); }

#else

inline const LLVMTargetMachine *codeGenMachine(const TargetMachine &Machine) {
  return static_cast<const LLVMTargetMachine *>(&Machine);
}

/// This verifier prints its complaints to standard error.
inline bool passesMachineVerifier(const MachineFunction &MF) {
  return MF.verify(nullptr, nullptr, /*AbortOnError=*/false);
}

inline auto createSibling(Function &F, const MachineFunction &Like) {
  return std::make_unique<MachineFunction>(
      F, Like.getTarget(), Like.getSubtarget(), Like.getFunctionNumber(),
      Like.getMMI());
}

inline auto usersOf(const SDNode &Node) { return Node.uses(); }

inline constexpr uint32_t SameSignFlag = 0;
inline bool hasSameSign(SDNodeFlags) { return false; }

#endif

#if LLVM_VERSION_MAJOR >= 22
inline constexpr uint32_t InBoundsFlag = MachineInstr::InBounds;
#else
inline constexpr uint32_t InBoundsFlag = 0;
#endif

inline auto registerClasses(const TargetRegisterInfo &Registers) {
#if LLVM_VERSION_MAJOR >= 23
  return make_pointer_range(Registers.regclasses());
#else
  return Registers.regclasses();
#endif
}

} // namespace iselfuzz
