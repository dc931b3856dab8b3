// The part of target/runner/libc/ that a hosted module calls, as IR.

#pragma once

#include "support/LLVM.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Defines each function of the C library that \p M declares with the right
/// type. Clang is run once for each triple.
Expected<std::unique_ptr<Module>> buildHostedLibrary(const Module &M);

/// Clang puts it on a struct that is passed as a pointer to a copy. The
/// reference lacks it, and no backend reads it.
void dropDeadOnReturn(Module &M);

} // namespace iselfuzz
