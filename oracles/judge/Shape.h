// What a function does, in a few words that do not depend on widths or names.

#pragma once

#include "support/LLVM.h"

#include <set>
#include <string>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace iselfuzz {

/// Such as "add", "ctlz" or "atomicrmw.xor". Oddities have names of their
/// own: "freeze.poison"; "musttail", "tailcc" and "byval" for such calls;
/// "single-lane" for anything on <1 x iN>; and
/// "packed.load", "packed.store" or "packed.bitcast" for a vector whose lanes
/// are no power of two of bytes.
std::string operationName(const Instruction &I);

/// The names of all that \p F's module does, with "vector" if that applies.
std::set<std::string> operationsOf(const Function &F);

/// The telling ones among them, sorted, such as "fcmp select" or "vector ctlz".
/// Moves, loads and casts are named only where there is nothing else. An oddity
/// is named alone: if reduction has had to keep it, the rest only exposes it.
/// In a function that \p IsLifted, a frozen poison stands for G_ANYEXT's bits.
std::string shapeOf(const Function &F, bool IsLifted);

/// Whether \p Shape holds nothing but what nearly every function does.
bool onlyMoves(StringRef Shape);

} // namespace iselfuzz
