// Which types count as simpler, for IR and MIR alike. All cases share one
// order, so that two with the same bug tend to end at the same types.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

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

/// The number that plays the part of \p Old at another width.
inline APInt analogousInteger(const APInt &Old, unsigned Width) {
  unsigned Before = Old.getBitWidth();
  if (Width == Before)
    return Old;
  if (Old.isMinSignedValue())
    return APInt::getSignedMinValue(Width);
  if (Old.isMaxSignedValue())
    return APInt::getSignedMaxValue(Width);
  if (Old == Before - 1)
    return APInt(Width, Width - 1);
  // It may be a shift amount, which must stay in range.
  if (Old.uge(Width) && Old.ult(Before))
    return APInt(Width, Old.getZExtValue() * Width / Before);
  return Old.sextOrTrunc(Width);
}

} // namespace iselfuzz
