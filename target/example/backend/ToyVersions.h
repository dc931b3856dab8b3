// What differs between versions of LLVM. A backend for one version needs none
// of this.

#pragma once

#include "llvm/CodeGen/Register.h"
#include "llvm/Config/llvm-config.h"

// The macros hold what only some versions have.

#if LLVM_VERSION_MAJOR >= 20
#include "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#define SINCE_LLVM_20(...) __VA_ARGS__
#define BEFORE_LLVM_20(...)
#else
#include "llvm/Target/TargetMachine.h"
#define SINCE_LLVM_20(...)
#define BEFORE_LLVM_20(...) __VA_ARGS__
namespace llvm {
using CodeGenTargetMachineImpl = LLVMTargetMachine;
} // namespace llvm
#endif

#if LLVM_VERSION_MAJOR >= 21
#define SINCE_LLVM_21(...) __VA_ARGS__
#define BEFORE_LLVM_21(...)
#else
#define SINCE_LLVM_21(...)
#define BEFORE_LLVM_21(...) __VA_ARGS__
#endif

#if LLVM_VERSION_MAJOR >= 22
#define SINCE_LLVM_22(...) __VA_ARGS__
#define BEFORE_LLVM_22(...)
#else
#define SINCE_LLVM_22(...)
#define BEFORE_LLVM_22(...) __VA_ARGS__
#endif

#if LLVM_VERSION_MAJOR >= 23
#define SINCE_LLVM_23(...) __VA_ARGS__
#define BEFORE_LLVM_23(...)
#else
#define SINCE_LLVM_23(...)
#define BEFORE_LLVM_23(...) __VA_ARGS__
#endif

/// The parameters of a spill and a reload that Toy has no use for.
#define TOY_SPILL_START                                                        \
  const TargetRegisterClass *,                                                 \
      BEFORE_LLVM_22(const TargetRegisterInfo *, ) Register
#define TOY_STORE_REST TOY_SPILL_START SINCE_LLVM_20(, MachineInstr::MIFlag)
#define TOY_LOAD_REST                                                          \
  TOY_SPILL_START SINCE_LLVM_22(, unsigned)                                    \
      SINCE_LLVM_20(, MachineInstr::MIFlag)

namespace llvm {
using CopiedRegister = SINCE_LLVM_21(Register) BEFORE_LLVM_21(MCRegister);
} // namespace llvm
