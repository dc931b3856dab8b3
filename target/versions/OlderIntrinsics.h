// The history of the target-independent intrinsics since LLVM 16.

#pragma once

#include "support/LLVM.h"

namespace llvm {
class Module;
} // namespace llvm

namespace iselfuzz {

/// Gives the intrinsics of \p M the names and operands that they have in major
/// version \p LLVMVersion. After that, \p M is good for printing only.
Error downgradeIntrinsics(Module &M, unsigned LLVMVersion);

/// The error for an \p Operation that is newer than \p LLVMVersion.
inline Error lacks(unsigned LLVMVersion, const Twine &Operation) {
  return createStringError("LLVM " + Twine(LLVMVersion) + " lacks " +
                           Operation);
}

} // namespace iselfuzz
