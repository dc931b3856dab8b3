// How RISC-V rounds, converts and compares reals, in scalars and vectors alike.

#pragma once

#include "oracles/lift/dag/NodeLifter.h"

namespace iselfuzz {

/// Operand \p Index, rounded by the mode in operand \p Mode.
inline Value *roundAsRISCV(NodeLifter &L, unsigned Index, unsigned Mode) {
  namespace In = Intrinsic;
  static constexpr In::ID Ways[] = {In::roundeven, In::trunc, In::floor,
                                    In::ceil,      In::round, In::rint,
                                    In::rint,      In::rint};
  return L.B.intrinsic(Ways[L.immediate(Mode) & 7], {L.real(Index)});
}

/// It saturates, and a NaN gives the greatest number.
inline Value *convertAsRISCV(BitBuilder &B, Value *Real, Type *Ty,
                             bool Signed) {
  unsigned Width = Ty->getScalarSizeInBits();
  return B.CreateSelect(
      B.CreateFCmpUNO(Real, Real),
      ConstantInt::get(Ty, APInt::getLowBitsSet(Width, Width - Signed)),
      B.CreateIntrinsic(
          Ty, Signed ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, {Real}));
}

/// As minimum and maximum, except that a number wins over any NaN.
inline Value *extremeAsRISCV(NodeLifter &L, Intrinsic::ID ID) {
  BitBuilder &B = L.B;
  auto Unless = [&](Value *Own, Value *Other) {
    return B.CreateSelect(B.CreateFCmpUNO(Own, Own), Other, Own);
  };
  return B.intrinsic(
      ID, {Unless(L.real(1), L.real(2)), Unless(L.real(2), L.real(1))});
}

} // namespace iselfuzz
