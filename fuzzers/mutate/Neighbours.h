// The constants and masks that lie next to a given one, for IR and MIR alike.

#pragma once

#include "support/Random.h"

#include "llvm/ADT/APFloat.h"

namespace iselfuzz {

/// The same \p Seed takes the same step from each number, so that the lanes of
/// a splat stay equal.
APInt neighbourOf(const APInt &Old, uint64_t Seed);
APFloat neighbourOf(APFloat Old, uint64_t Seed);

/// For a stack slot of \p Bytes: mostly just short of a round number.
uint64_t largerSize(uint64_t Bytes, Random &Rng);

/// Changes the mask of a shuffle a little. Each of its \p Sources, of which
/// there are one or two, has \p Lanes lanes. False if nothing changed.
bool nudgeMask(MutableArrayRef<int> Mask, int Lanes, int Sources, Random &Rng);

} // namespace iselfuzz
