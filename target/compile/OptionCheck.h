// Tells options that the compiler refuses from cases that it fails on.

#pragma once

#include "target/compile/Compiler.h"

namespace iselfuzz {

/// What the compiler says if the target's LlcOptions keep it from compiling
/// even an empty function with \p Options, or "".
Expected<std::string> objectionToOptions(Compiler &Compile,
                                         const CompileOptions &Options);

/// An error if the compiler refuses the LlcOptions of \p Target.
Error checkLlcOptions(const Toolchain &Tools, const TargetSpec &Target,
                      Worker &Host);

} // namespace iselfuzz
