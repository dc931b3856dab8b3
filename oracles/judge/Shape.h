// What a function does, in a few words that do not depend on widths or names.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace iselfuzz {

/// Such as "add", "ctlz" or "atomicrmw.xor".
std::string operationName(const Instruction &I);

/// The telling operations of \p F and its module's other functions, sorted,
/// such as "fcmp select" or "vector ctlz". Moves, loads and casts are named
/// only where there is nothing else.
std::string shapeOf(const Function &F);

} // namespace iselfuzz
