#include "fuzzers/ir/Constants.h"

#include "fuzzers/ir/TypePicker.h"

namespace iselfuzz::irgen {

static APInt wrapped(unsigned Width, int64_t Value) {
  return APInt(64, Value, /*isSigned=*/true).sextOrTrunc(Width);
}

/// A bit's position, often at the edge of a byte, a limb or the whole value.
static unsigned pickBit(unsigned Width, Random &Rng) {
  if (Rng.chance(0.5))
    return Rng.below(Width);
  unsigned Edge = Rng.pick({8U, 12U, 16U, 32U, 64U, Width / 2, Width, Width});
  return (Edge + Width - Rng.below(2)) % Width;
}

unsigned pickShiftAmount(unsigned Width, Random &Rng) {
  unsigned Amount = Rng.chance(0.2) ? Rng.below(4) : pickBit(Width, Rng);
  return std::min(std::max(Amount, 1U), Width - 1);
}

APInt pickInteger(unsigned Width, Random &Rng) {
  unsigned Bit = pickBit(Width, Rng);
  switch (Rng.below(12)) {
  case 0:
  case 1:
    return wrapped(Width, Rng.pick({0, 0, 1, 1, -1, -1, 2}));
  case 2:
    return wrapped(Width, Rng.between(-16, 33));
  case 3:
    return wrapped(Width, Rng.pick({3, 5, 6, 7, 9, 10, 12, 14, 24, 25, 45, 100,
                                    255, 641, 1000, -3, -5, -7}));
  case 4:
    return APInt::getSignedMinValue(Width) +
           wrapped(Width, Rng.pick({0, 0, -1, -1, 1, -2}));
  case 5:
    return APInt::getOneBitSet(Width, Bit);
  case 6:
    return APInt::getLowBitsSet(Width, Bit + 1);
  case 7:
    return APInt::getBitsSetFrom(Width, Bit);
  case 8: {
    APInt Near = APInt::getOneBitSet(Width, Bit);
    Near += wrapped(Width, Rng.between(-2, 2));
    return Rng.chance(0.3) ? ~Near : Near;
  }
  case 9:
    return APInt::getBitsSetWithWrap(Width, Bit, pickBit(Width, Rng));
  case 10: {
    unsigned Period = std::min(Width, Rng.pick({2U, 4U, 8U, 16U, 32U}));
    return APInt::getSplat(Width, Rng.bits(Period));
  }
  default:
    return Rng.bits(Width).ashr(Rng.chance(0.5) ? Bit : 0);
  }
}

static APFloat rounded(const fltSemantics &Format, double Value) {
  APFloat Result(Value);
  bool Inexact = false;
  Result.convert(Format, APFloat::rmNearestTiesToEven, &Inexact);
  return Result;
}

static APFloat pickMagnitude(const fltSemantics &Format, Random &Rng) {
  switch (Rng.below(12)) {
  case 0:
  case 1:
    return APFloat::getZero(Format);
  case 2:
  case 3:
  case 4:
    return rounded(Format, Rng.pick({1.0, 1.0, 1.0, 2.0, 0.5}));
  case 5:
  case 6:
    return rounded(Format, Rng.pick({0.1, 0.25, 1.5, 2.5, 3.0, 4.0, 10.0, 127.0,
                                     255.0, 32767.0, 65535.0}));
  case 7:
  case 8: {
    int Exponent = Rng.pick({-8, 3, 7, 8, 11, 15, 16, 23, 24, 31, 32, 52, 63});
    APFloat Power =
        scalbn(APFloat::getOne(Format), Exponent, APFloat::rmNearestTiesToEven);
    if (Rng.chance(0.25))
      Power.next(/*nextDown=*/Rng.chance(0.5));
    return Power;
  }
  case 9:
    return Rng.pick({APFloat::getInf(Format), APFloat::getInf(Format),
                     APFloat::getQNaN(Format), APFloat::getSNaN(Format)});
  case 10:
    return Rng.pick({APFloat::getLargest(Format), APFloat::getSmallest(Format),
                     APFloat::getSmallestNormalized(Format)});
  default:
    return {Format, Rng.bits(APFloat::getSizeInBits(Format))};
  }
}

APFloat pickFloat(const fltSemantics &Format, Random &Rng) {
  APFloat Magnitude = pickMagnitude(Format, Rng);
  return Rng.chance(0.35) ? neg(Magnitude) : Magnitude;
}

Constant *pickScalarConstant(Type *Ty, Random &Rng) {
  if (Ty->isIntegerTy())
    return ConstantInt::get(Ty, pickInteger(Ty->getIntegerBitWidth(), Rng));
  if (Ty->isFloatingPointTy())
    return ConstantFP::get(Ty, pickFloat(Ty->getFltSemantics(), Rng));
  return Constant::getNullValue(Ty);
}

Constant *constantByLane(Type *Ty, function_ref<Constant *(unsigned)> LaneAt) {
  if (!Ty->isVectorTy())
    return LaneAt(0);
  if (auto *Scalable = dyn_cast<ScalableVectorType>(Ty))
    return ConstantVector::getSplat(Scalable->getElementCount(), LaneAt(0));
  SmallVector<Constant *, 16> Lanes;
  for (unsigned Index = 0; Index != laneCount(Ty); ++Index)
    Lanes.push_back(LaneAt(Index));
  return ConstantVector::get(Lanes);
}

Constant *mapLanes(Constant *Whole,
                   function_ref<Constant *(Constant *)> Change) {
  Type *Ty = Whole->getType();
  if (Ty->isScalableTy() && !Whole->getSplatValue())
    return Whole;
  return constantByLane(Ty, [&](unsigned Index) {
    if (Ty->isScalableTy())
      return Change(Whole->getSplatValue());
    return Change(Ty->isVectorTy() ? Whole->getAggregateElement(Index) : Whole);
  });
}

} // namespace iselfuzz::irgen
