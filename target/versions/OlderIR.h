// IR for an llc that is older than the LLVM that we link.

#pragma once

#include "target/profile/TargetSpec.h"

#include "llvm/IR/DataLayout.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace iselfuzz {

/// The data layout that llc of major version \p LLVMVersion gives \p Spec, as
/// far as it decides sizes and offsets.
DataLayout dataLayoutFor(unsigned LLVMVersion, const TargetSpec &Spec);

/// Text that llc of major version \p LLVMVersion, from 16 up, reads with the
/// meaning of \p M or a more defined one. It has no data layout: \p M must have
/// that of dataLayoutFor. The error names an operation that the version lacks.
Expected<std::string> printIRFor(unsigned LLVMVersion, const Module &M);

} // namespace iselfuzz
