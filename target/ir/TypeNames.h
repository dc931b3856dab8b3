// Reads the names of types out of IR, MIR and the compiler's messages.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

/// What kindOfTypes calls types among which is a scalable vector.
inline constexpr StringLiteral ScalableKind = "scalable";

/// The types of IR, MIR and SelectionDAG in \p Text, in its order.
std::vector<std::string> typesIn(StringRef Text);

/// Whether a machine has such a type: not i35, s96 or <3 x float>.
bool isNativeType(StringRef Type);

/// The most unusual kind among \p Types: "pointer-vector",
/// "vector", "odd", "wide", a floating-point type, "scalar" or "pointer".
std::string kindOfTypes(ArrayRef<std::string> Types);

} // namespace iselfuzz
