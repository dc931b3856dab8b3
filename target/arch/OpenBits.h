// Rules for IntrinsicRules::FindOpenBits that several architectures share.

#pragma once

#include "target/arch/Architecture.h"

namespace iselfuzz {

/// Whether each lane of a division is defined, if LLVM takes it for IR's own.
inline bool isDefinedDivision(ArrayRef<IntrinsicRules::Lanes> Operands) {
  return none_of(zip_equal(Operands[0], Operands[1]), [](auto Lane) {
    auto [Dividend, Divisor] = Lane;
    return Divisor.isZero() ||
           (Dividend.isMinSignedValue() && Divisor.isAllOnes());
  });
}

} // namespace iselfuzz
