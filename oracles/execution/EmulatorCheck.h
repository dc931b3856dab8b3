// Keeps an emulator's known mistakes from being blamed on the compiler.

#pragma once

#include "oracles/core/Oracle.h"
#include "target/compile/Compiler.h"
#include "target/exec/Runner.h"

namespace iselfuzz {

/// An instruction in \p Code that may have caused \p Wrong, and that \p Machine
/// fails the profile's probe for, or "".
Expected<std::string> findMisemulated(const Miscompile &Wrong,
                                      const CompiledCode &Code, Compiler &Tools,
                                      Runner &Machine);

} // namespace iselfuzz
