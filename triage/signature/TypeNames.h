// Reads the names of types out of IR, MIR and the compiler's messages.

#pragma once

#include "support/LLVM.h"

#include <set>
#include <string>

namespace iselfuzz {

/// The integer, floating-point and vector types that \p Text mentions.
std::set<std::string> typesIn(StringRef Text);

/// Whether a machine has such a type: not i35, s96 or <3 x float>.
bool isNativeType(StringRef Type);

/// The most unusual kind among the types of \p Instruction: "pointer-vector",
/// "vector", "odd", "wide", a floating-point type, "scalar" or "pointer".
std::string kindOfTypes(StringRef Instruction);

} // namespace iselfuzz
