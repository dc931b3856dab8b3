// A scalar loop over arrays, as a programmer would write it.

#pragma once

#include "fuzzers/ir/Knobs.h"
#include "support/Random.h"
#include "target/profile/TargetSpec.h"

namespace llvm {
class Module;
} // namespace llvm

namespace iselfuzz {

/// Adds such a loop to \p M as the function "f". Its body is a call of
/// generated code, which must be inlined. False if this draw is of no use.
bool buildLoop(Module &M, const TargetSemantics &Semantics, IRKnobs Knobs,
               Random &Rng);

} // namespace iselfuzz
