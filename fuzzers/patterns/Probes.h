// Small fragments on one type, to learn which nodes a backend makes of them.

#pragma once

#include "fuzzers/patterns/Sketch.h"

namespace iselfuzz::patterns {

/// The IR generator's recipes on \p Main, its conversions to and from the other
/// legal types, the forms that machines fuse, and calls of \p Intrinsics.
std::vector<std::unique_ptr<Module>>
probesFor(Type *Main, ArrayRef<Intrinsic::ID> Intrinsics, const Workshop &Shop);

} // namespace iselfuzz::patterns
