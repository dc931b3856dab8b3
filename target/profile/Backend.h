// The linked LLVM's backend for a TargetSpec.

#pragma once

#include "target/profile/TargetSpec.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/Support/CodeGen.h"

#include <memory>

namespace llvm {
class MCSubtargetInfo;
class Module;
class TargetMachine;
} // namespace llvm

namespace iselfuzz {

/// The processor that \p Spec describes, or an error that names its unknown
/// triple, CPU or feature.
Expected<std::unique_ptr<MCSubtargetInfo>>
createSubtargetInfo(const TargetSpec &Spec);

/// A target machine with llc's defaults. \p Spec must be known to be good.
/// Generating code with it may crash, so that belongs in a worker.
std::unique_ptr<TargetMachine>
createTargetMachine(const TargetSpec &Spec,
                    CodeGenOptLevel Level = CodeGenOptLevel::Default);

DataLayout dataLayoutOf(const TargetSpec &Spec);

/// Gives \p M the triple and data layout of \p Spec.
void setTarget(Module &M, const TargetSpec &Spec);

} // namespace iselfuzz
