// Constants that lean on boundaries.

#pragma once

#include "support/Random.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Constants.h"

namespace iselfuzz::irgen {

APInt pickInteger(unsigned Width, Random &Rng);
/// In [1, Width - 1], or 0 for a single bit.
unsigned pickShiftAmount(unsigned Width, Random &Rng);
APFloat pickFloat(const fltSemantics &Format, Random &Rng);

/// An integer, a floating-point number or a null pointer.
Constant *pickScalarConstant(Type *Ty, Random &Rng);

/// The scalar or vector of type \p Ty whose lanes \p LaneAt gives, in order.
Constant *constantByLane(Type *Ty, function_ref<Constant *(unsigned)> LaneAt);

/// \p Whole with \p Change applied to each lane, in order.
Constant *mapLanes(Constant *Whole,
                   function_ref<Constant *(Constant *)> Change);

} // namespace iselfuzz::irgen
