// One function of a module, apart from the rest.

#pragma once

#include "support/LLVM.h"

#include <memory>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace iselfuzz {

/// A copy of the module of \p F that defines only what \p F can reach, so that
/// no other function can fail in its place. \p F has a symbol in it.
std::unique_ptr<Module> isolate(const Function &F);

} // namespace iselfuzz
