// Gives the interpreter the intrinsics that a backend's IR passes bring in.

#pragma once

#include "oracles/lift/LiftFunction.h"

namespace iselfuzz {

/// Replaces each call of a target's intrinsic in \p M by plain IR, if a row
/// says what it means.
void liftIntrinsics(Module &M);

} // namespace iselfuzz
