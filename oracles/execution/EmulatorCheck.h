// Keeps an emulator's known mistakes from being blamed on the compiler.

#pragma once

#include "target/compile/Compiler.h"
#include "target/exec/Runner.h"

namespace iselfuzz {

/// An instruction in the code for \p Case that \p Machine fails the profile's
/// probe for, or "".
Expected<std::string> findMisemulated(const TestCase &Case,
                                      const CompileOptions &Options,
                                      Compiler &Tools, Runner &Machine);

} // namespace iselfuzz
