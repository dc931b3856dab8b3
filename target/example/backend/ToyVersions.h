// What differs between LLVM 19 and 22. A backend for one version needs none of
// this.

#pragma once

#include "llvm/CodeGen/Register.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22

#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"

/// Parameters and arguments that only one of the versions has.
#define IN_LLVM_22(...) __VA_ARGS__
#define IN_LLVM_19(...)

/// The parameters of a spill and a reload that Toy has no use for.
#define TOY_STORE_REST                                                         \
  const TargetRegisterClass *, Register, MachineInstr::MIFlag
#define TOY_LOAD_REST                                                          \
  const TargetRegisterClass *, Register, unsigned, MachineInstr::MIFlag

namespace llvm {
using CopiedRegister = Register;
} // namespace llvm

#else

#include "llvm/Target/TargetMachine.h"

#define IN_LLVM_22(...)
#define IN_LLVM_19(...) __VA_ARGS__

#define TOY_STORE_REST                                                         \
  const TargetRegisterClass *, const TargetRegisterInfo *, Register
#define TOY_LOAD_REST TOY_STORE_REST

namespace llvm {
using CopiedRegister = MCRegister;
using CodeGenTargetMachineImpl = LLVMTargetMachine;
} // namespace llvm

#endif
