// Turns a program's floating-point operations into constrained intrinsics.

#pragma once

#include "support/Random.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace iselfuzz::irgen {

/// Makes all of \p M strictfp. What is constrained already stays as it is.
void constrainFloats(Module &M, Random &Rng);

/// Makes \p F run under another rounding mode, and put the default back.
void changeRounding(Function &F, Random &Rng);

} // namespace iselfuzz::irgen
