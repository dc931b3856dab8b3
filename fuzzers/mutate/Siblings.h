// Operations that a backend treats side by side, and may mistake for each
// other.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

/// The opcodes or intrinsics that differ from \p Operation in signedness,
/// direction or the like: "llvm.usub.sat" and "llvm.sadd.sat" for
/// "llvm.ssub.sat". They may take other operands.
std::vector<std::string> siblingsOf(StringRef Operation);

} // namespace iselfuzz
