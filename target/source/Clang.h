// Runs clang, to turn C and C++ into IR.

#pragma once

#include "support/Process.h"
#include "target/profile/TargetSpec.h"

namespace llvm {
class Triple;
} // namespace llvm

namespace iselfuzz {

using CommandWords = std::vector<std::string>;

/// The clang of the linked LLVM's version: another's IR might not parse.
Expected<std::string> findClang();

/// The flags that give clang the CPU and the features of \p Target.
CommandWords processorFlags(const TargetSpec &Target);

/// The IR that clang makes with \p Flags, which name its input. The error holds
/// what clang said.
Expected<std::string> runClang(const CommandWords &Flags);

/// The flags that find the C library's headers for \p Machine, where clang
/// alone may not.
CommandWords headerFlags(const Triple &Machine);

/// What to do about standard headers that are missing for \p Machine.
std::string adviceOnHeaders(const Triple &Machine, bool IsCxx);

} // namespace iselfuzz
