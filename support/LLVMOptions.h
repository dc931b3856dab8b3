// LLVM's command-line options, which hold for a whole process.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace iselfuzz {

/// The exit status of a worker whose job must go to a new one.
inline constexpr int NeedsNewWorker = 75;

/// Whether \p Option sets the relocation model or the code model.
bool choosesModel(StringRef Option);

/// Gives this process \p Options, each as "-name" or "-name=value". LLVM keeps
/// what it derives from them in statics, so they can be set only once: a later
/// call with others ends the process with NeedsNewWorker. Only the models,
/// which each target machine holds for itself, may change.
///
/// Options that the linked LLVM refuses are left out, as they may be meant for
/// an external llc.
void adoptLLVMOptions(ArrayRef<std::string> Options);

/// If an option was left out, ends the process with what llc would say of it.
void requireAllLLVMOptions();

} // namespace iselfuzz
