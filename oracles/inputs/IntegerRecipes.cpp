#include "oracles/inputs/Recipes.h"

namespace iselfuzz {

static APInt number(const Ingredients &With, int64_t Value) {
  return APInt(64, Value, /*isSigned=*/true).sextOrTrunc(With.Width);
}

static APInt resize(const Ingredients &With, const APInt &Value) {
  return With.Rng.chance(0.5) ? Value.sextOrTrunc(With.Width)
                              : Value.zextOrTrunc(With.Width);
}

static APInt nudge(const Ingredients &With, const APInt &Value) {
  return Value + number(With, With.Rng.pick({-1, 0, 1}));
}

static APInt maybeNegate(const Ingredients &With, const APInt &Value) {
  return With.Rng.chance(0.3) ? -Value : Value;
}

/// A width that a register or one of the program's types has. It is less than
/// that of the number, unless that is 1.
static unsigned narrowerWidth(const Ingredients &With) {
  SmallVector<unsigned, 16> Choices;
  for (unsigned Width : With.Hints.Widths)
    if (Width < With.Width)
      Choices.append(2, Width);
  for (unsigned Width : {8, 16, 32, 64, 64, 128})
    if (Width < With.Width)
      Choices.push_back(Width);
  return Choices.empty() ? (With.Width + 1) / 2 : With.Rng.pick(Choices);
}

/// One of the numbers at which \p Width bits wrap, or else random bits.
static APInt extreme(Random &Rng, unsigned Width) {
  switch (Rng.below(8)) {
  case 0:
    return APInt::getZero(Width);
  case 1:
    return APInt(Width, 1);
  case 2:
  case 3:
    return APInt::getAllOnes(Width);
  case 4:
    return APInt::getSignedMinValue(Width);
  case 5:
    return APInt::getSignedMaxValue(Width);
  default:
    return Rng.bits(Width);
  }
}

static APInt randomBits(const Ingredients &With) {
  return With.Rng.bits(With.Width);
}

static APInt small(const Ingredients &With) {
  return maybeNegate(With, number(With, With.Rng.between(2, 16)));
}

/// Carries start and stop between limbs.
static APInt extremeLimbs(const Ingredients &With) {
  unsigned Limb = narrowerWidth(With);
  APInt Value(With.Width, 0);
  for (unsigned Low = 0; Low < With.Width; Low += Limb)
    Value.insertBits(extreme(With.Rng, std::min(Limb, With.Width - Low)), Low);
  return Value;
}

/// Where truncation, saturation and extension change their minds.
static APInt narrowerExtreme(const Ingredients &With) {
  APInt Narrow = extreme(With.Rng, narrowerWidth(With));
  return nudge(With, resize(With, Narrow));
}

static APInt nearExtreme(const Ingredients &With) {
  APInt Distance = number(With, With.Rng.between(-3, 3));
  return With.Rng.chance(0.6) ? Distance + APInt::getSignMask(With.Width)
                              : Distance;
}

static APInt nearPowerOfTwo(const Ingredients &With) {
  APInt Power = APInt::getOneBitSet(With.Width, With.Rng.below(With.Width));
  return maybeNegate(With, nudge(With, Power));
}

static APInt runOfOnes(const Ingredients &With) {
  unsigned Low = With.Rng.below(With.Width);
  return APInt::getBitsSetWithWrap(With.Width, Low, With.Rng.below(With.Width));
}

static APInt randomMagnitude(const Ingredients &With) {
  APInt Bits = randomBits(With);
  return maybeNegate(With, Bits.lshr(With.Rng.below(With.Width)));
}

static APInt trailingZeros(const Ingredients &With) {
  APInt Bits = randomBits(With);
  return Bits.shl(With.Rng.below(With.Width));
}

static APInt shiftAmount(const Ingredients &With) {
  if (With.Rng.chance(0.4))
    return number(With, With.Rng.below(With.Width));
  unsigned Edge = With.Rng.chance(0.5) ? With.Width : narrowerWidth(With);
  return nudge(With, number(With, Edge));
}

static APInt programConstant(const Ingredients &With) {
  if (With.Hints.Integers.empty())
    return narrowerExtreme(With);
  return resize(With, With.Rng.pick(With.Hints.Integers));
}

static APInt nearConstant(const Ingredients &With) {
  APInt Value = maybeNegate(With, programConstant(With));
  return Value + number(With, With.Rng.pick({-1, 1}));
}

/// Wrong code may compare only the bits that fit a register.
static APInt constantInLowBits(const Ingredients &With) {
  unsigned Bit = narrowerWidth(With);
  return programConstant(With) ^
         APInt::getOneBitSet(With.Width, std::min(Bit, With.Width - 1));
}

/// A number that one step takes to a constant, or to an overflow.
static APInt solvedForConstant(const Ingredients &With) {
  APInt Constant = programConstant(With);
  APInt Goal = With.Rng.chance(0.5) ? programConstant(With)
                                    : extreme(With.Rng, With.Width);
  unsigned Shift = Constant.urem(With.Width);
  switch (Constant.isZero() ? 0 : With.Rng.below(8)) {
  case 0:
    return Goal - Constant;
  case 1:
    return Goal + Constant;
  case 2:
    return -Constant;
  case 3:
    return Goal ^ Constant;
  case 4:
    return nudge(With, Goal.udiv(Constant));
  case 5:
    // Division by multiplication errs first next to the largest multiples.
    return nudge(With, Goal - Goal.urem(Constant));
  case 6:
    return nudge(With, Goal.shl(Shift));
  default:
    return nudge(With, Goal.lshr(Shift));
  }
}

static APInt relatedToPartner(const Ingredients &With) {
  if (!With.Partner)
    return nearExtreme(With);
  const APInt &Partner = *With.Partner;
  APInt Limit = extreme(With.Rng, With.Width);
  switch (Partner.isZero() ? 0 : With.Rng.below(10)) {
  case 0:
    return nudge(With, Partner);
  case 1:
    return -Partner;
  case 2:
    return ~Partner;
  case 3:
    return nudge(With, Partner + APInt::getSignMask(With.Width));
  case 4:
    return nudge(With, Limit - Partner);
  case 5:
    return nudge(With, Limit.udiv(Partner));
  case 6:
    // Equal in all limbs but one.
    return Partner ^
           APInt::getOneBitSet(With.Width, With.Rng.below(With.Width));
  case 7:
    return Partner + programConstant(With);
  default:
    return Partner;
  }
}

APInt makeConversionTie(const Ingredients &With) {
  SmallVector<unsigned, 5> Precisions;
  for (unsigned Precision : {8, 11, 24, 53, 113})
    if (Precision < With.Width && (With.Hints.Precisions.empty() ||
                                   With.Hints.Precisions.contains(Precision)))
      Precisions.push_back(Precision);
  if (Precisions.empty())
    return randomBits(With);
  unsigned Digits = With.Rng.pick(Precisions) + 1;
  APInt Tie = With.Rng.bits(Digits) | APInt::getSignMask(Digits) | 1;
  unsigned Room = With.Width - Digits;
  unsigned Shift = With.Rng.chance(0.3) ? Room : With.Rng.below(Room + 1);
  return maybeNegate(With, nudge(With, Tie.zext(With.Width).shl(Shift)));
}

/// For programs that make their floating-point numbers by bitcast.
static APInt floatPatterns(const Ingredients &With) {
  SmallVector<const fltSemantics *, 5> Formats;
  for (const fltSemantics *Format :
       {&APFloat::IEEEhalf(), &APFloat::BFloat(), &APFloat::IEEEsingle(),
        &APFloat::IEEEdouble(), &APFloat::IEEEquad()})
    if (unsigned Size = APFloat::getSizeInBits(*Format); With.Width % Size == 0)
      Formats.append(Size == With.Width ? 4 : 1, Format);
  if (Formats.empty())
    return extremeLimbs(With);
  const fltSemantics *Format = With.Rng.pick(Formats);
  Ingredients Piece{With.Rng, With.Hints, APFloat::getSizeInBits(*Format),
                    Format};
  APInt Value(With.Width, 0);
  for (unsigned Low = 0; Low < With.Width; Low += Piece.Width)
    Value.insertBits(With.Rng.pickWeighted(floatRecipes()).Make(Piece), Low);
  return Value;
}

template <int Value> static APInt exactly(const Ingredients &With) {
  return number(With, Value);
}

static APInt signedMin(const Ingredients &With) {
  return APInt::getSignedMinValue(With.Width);
}

static APInt signedMax(const Ingredients &With) {
  return APInt::getSignedMaxValue(With.Width);
}

ArrayRef<Recipe> integerRecipes() {
  static constexpr Recipe Table[] = {
      {10, randomBits},
      {4, exactly<0>},
      {3, exactly<1>},
      {4, exactly<-1>},
      {4, signedMin},
      {3, signedMax},
      {5, small},
      {6, programConstant},
      {5, nearConstant},
      {8, extremeLimbs},
      {6, narrowerExtreme},
      {12, relatedToPartner},
      {5, shiftAmount},
      // The essential ones end here.
      {6, solvedForConstant},
      {4, constantInLowBits},
      {4, nearExtreme},
      {5, nearPowerOfTwo},
      {2, runOfOnes},
      {4, randomMagnitude},
      {2, trailingZeros},
      {3, makeConversionTie},
      {3, floatPatterns},
  };
  return Table;
}

} // namespace iselfuzz
