// Which types count as simpler, for IR and MIR alike. All cases share one
// order, so that two with the same bug tend to end at the same types.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace iselfuzz {

/// The numbers before \p Now in \p Order that are at most \p Limit.
inline SmallVector<unsigned> earlierIn(ArrayRef<unsigned> Order, unsigned Now,
                                       unsigned Limit) {
  SmallVector<unsigned> Earlier(Order.begin(), find(Order, Now));
  erase_if(Earlier, [&](unsigned Each) { return Each > Limit; });
  return Earlier;
}

/// None takes more registers than \p Width: wider code has bugs of its own.
inline SmallVector<unsigned> simplerWidths(unsigned Width) {
  if (Width == 1)
    return {};
  return earlierIn(
      {8, 16, 32, 64, 128, 256, 4, 7, 24, 33, 48, 65, 96, 129, 192}, Width,
      std::max<unsigned>(PowerOf2Ceil(Width), 8));
}

/// Zero stands for a scalar.
inline SmallVector<unsigned> simplerLaneCounts(unsigned Lanes) {
  return earlierIn({0, 2, 4, 8, 16, 32, 64, 3, 5}, Lanes, PowerOf2Ceil(Lanes));
}

} // namespace iselfuzz
