// Flags, attributes and metadata: promises that a selector may rely on, and
// that make poison or undefined behaviour on the inputs that break them.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Gives \p Target some of the poison flags that it can have. Returns whether
/// it can have any.
bool addPoisonFlags(Instruction &Target, Random &Rng);

/// Now and then adds !range, !noundef or the like.
void addPromise(Draft &D, LoadInst &Load);

/// Now and then adds range, noundef or nofpclass.
void addPromise(Draft &D, Argument &Parameter);

} // namespace iselfuzz::irgen
