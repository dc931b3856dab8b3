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

/// The linked LLVM must have a backend for \p TripleName.
Error checkCPU(StringRef TripleName, StringRef CPU);
/// Likewise. \p Features is a list for -mattr.
Error checkFeatures(StringRef TripleName, StringRef Features);

/// A target machine as llc makes it. \p Spec must be known to be good. Its
/// LlcOptions hold only in a worker, which is where generating code belongs.
std::unique_ptr<TargetMachine>
createTargetMachine(const TargetSpec &Spec,
                    CodeGenOptLevel Level = CodeGenOptLevel::Default);

/// \p TripleName as llc's -march=\p Arch changes it.
Expected<std::string> withArch(StringRef TripleName, StringRef Arch);

/// Such as "X86". Empty if the linked LLVM has no backend for \p TripleName.
StringRef backendName(StringRef TripleName);

/// False for a backend that only prints assembly.
bool canEmitObjects(const TargetSpec &Spec);

DataLayout dataLayoutOf(const TargetSpec &Spec);

/// Gives \p M the triple and data layout of \p Spec.
void setTarget(Module &M, const TargetSpec &Spec);

/// Call before generic MIR is made for \p Machine, if another target may have
/// been at work since. See support/compat/TypeKinds.h.
void useTypesOf(const TargetMachine &Machine);

} // namespace iselfuzz
