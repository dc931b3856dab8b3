// Floating-point literals in the form that every version reads. LLVM 23 has
// more forms, and prints those.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APFloat.h"

#include <optional>
#include <string>

namespace iselfuzz {

/// The format of the IR type \p Name, or null if it is no floating-point type.
const fltSemantics *floatFormatNamed(StringRef Name);

/// As LLVM 22 prints \p Number, so that stored inputs have one form.
std::string floatLiteral(const APFloat &Number);

/// The hexadecimal form of \p Literal, such as "+inf", "f0x3c00" or "0.1".
/// Nothing if it is no literal, or if older versions read it as it is.
std::optional<std::string> olderFloatLiteral(StringRef Literal,
                                             const fltSemantics &Format);

} // namespace iselfuzz
