#include "oracles/inputs/Recipes.h"

namespace iselfuzz {

static constexpr RoundingMode Nearest = APFloat::rmNearestTiesToEven;

APInt floatBits(APFloat Number, const fltSemantics &Format) {
  bool LosesInfo = false;
  if (&Number.getSemantics() != &Format)
    Number.convert(Format, Nearest, &LosesInfo);
  return Number.bitcastToAPInt();
}

static int precision(const fltSemantics &Format) {
  return static_cast<int>(APFloat::semanticsPrecision(Format));
}

/// The exponent of the smallest denormal.
static int leastExponent(const fltSemantics &Format) {
  return APFloat::semanticsMinExponent(Format) - precision(Format) + 1;
}

/// The number that has the binary \p Digits, the first worth 2^Exponent.
static APFloat fromDigits(const Ingredients &With, const APInt &Digits,
                          int Exponent) {
  APFloat Number(*With.Format);
  Number.convertFromAPInt(Digits, /*IsSigned=*/false, Nearest);
  return scalbn(Number, Exponent + 1 - static_cast<int>(Digits.getActiveBits()),
                Nearest);
}

static APFloat powerOfTwo(const Ingredients &With, int Exponent) {
  return fromDigits(With, APInt(1, 1), Exponent);
}

/// \p Count digits, the first of which is one.
static APInt randomDigits(const Ingredients &With, unsigned Count) {
  return With.Rng.bits(Count) | APInt::getSignMask(Count);
}

static APInt eitherSign(const Ingredients &With, const APFloat &Number) {
  return (With.Rng.chance(0.4) ? -Number : Number).bitcastToAPInt();
}

/// \p Number or one of its two neighbours.
static APFloat nudge(const Ingredients &With, APFloat Number) {
  if (int Step = With.Rng.pick({-1, 0, 1}))
    Number.next(/*nextDown=*/Step < 0);
  return Number;
}

static APInt withExponentIn(const Ingredients &With, int Low, int High) {
  APInt Digits = randomDigits(With, precision(*With.Format));
  return eitherSign(With,
                    fromDigits(With, Digits, With.Rng.between(Low, High)));
}

static APInt ordinary(const Ingredients &With) {
  return withExponentIn(With, -2, 6);
}

static APInt anyMagnitude(const Ingredients &With) {
  return withExponentIn(With, APFloat::semanticsMinExponent(*With.Format),
                        APFloat::semanticsMaxExponent(*With.Format));
}

static APInt denormal(const Ingredients &With) {
  int Least = leastExponent(*With.Format);
  return withExponentIn(With, Least, Least + precision(*With.Format) - 2);
}

template <bool Negative> static APInt zero(const Ingredients &With) {
  return APFloat::getZero(*With.Format, Negative).bitcastToAPInt();
}

template <bool Negative> static APInt infinity(const Ingredients &With) {
  return APFloat::getInf(*With.Format, Negative).bitcastToAPInt();
}

template <bool Signalling> static APInt notANumber(const Ingredients &With) {
  // A payload of 1 is lost by a conversion that merely cuts digits off.
  APInt Payload = With.Rng.chance(0.5) ? With.Rng.bits(With.Width)
                                       : APInt(With.Width, With.Rng.below(2));
  auto *Make = Signalling ? APFloat::getSNaN : APFloat::getQNaN;
  return eitherSign(With, Make(*With.Format, false, &Payload));
}

static APInt smallInteger(const Ingredients &With) {
  uint64_t Value = With.Rng.chance(0.4) ? 1 : With.Rng.between(2, 16);
  return eitherSign(With, APFloat(*With.Format, Value));
}

/// Such as 0.5 or 2.5, up to the last one that the format holds.
static APInt nearHalfInteger(const Ingredients &With) {
  int Most = precision(*With.Format);
  int Count = With.Rng.pick<int>(
      {1, 2, 3, Most, static_cast<int>(With.Rng.between(1, Most))});
  APFloat Half = fromDigits(With, randomDigits(With, Count) | 1, Count - 2);
  return eitherSign(With, With.Rng.chance(0.5) ? Half : nudge(With, Half));
}

/// Where a conversion to an integer starts to overflow, or fractions end.
static APInt integerLimit(const Ingredients &With) {
  int Width = With.Hints.Widths.empty() || With.Rng.chance(0.3)
                  ? With.Rng.pick({8, 16, 32, 64, 128, precision(*With.Format)})
                  : static_cast<int>(With.Rng.pick(With.Hints.Widths));
  APFloat Limit = powerOfTwo(With, Width - With.Rng.pick({0, 1}));
  if (With.Rng.chance(0.6))
    return eitherSign(With, nudge(With, Limit));
  APFloat Step = powerOfTwo(With, With.Rng.pick({-1, 0}));
  return eitherSign(With, With.Rng.chance(0.5) ? Limit - Step : Limit + Step);
}

/// Within the range of one of the program's integer types, and mostly high.
static APInt largeInteger(const Ingredients &With) {
  int Width = With.Hints.Widths.empty()
                  ? 64
                  : static_cast<int>(With.Rng.pick(With.Hints.Widths));
  return withExponentIn(With, With.Rng.chance(0.5) ? Width - 2 : 0, Width - 1);
}

static APInt formatLimit(const Ingredients &With) {
  auto *Make = With.Rng.pick({APFloat::getLargest, APFloat::getSmallest,
                              APFloat::getSmallestNormalized});
  return eitherSign(With, nudge(With, Make(*With.Format, false)));
}

static APInt nearPowerOfTwo(const Ingredients &With) {
  return eitherSign(With,
                    nudge(With, powerOfTwo(With, With.Rng.between(-4, 4))));
}

static APInt programConstant(const Ingredients &With) {
  if (With.Hints.Floats.empty())
    return integerLimit(With);
  return floatBits(With.Rng.pick(With.Hints.Floats), *With.Format);
}

static APInt nearConstant(const Ingredients &With) {
  APFloat Number(*With.Format, programConstant(With));
  if (!With.Hints.Integers.empty() && With.Rng.chance(0.3))
    Number.convertFromAPInt(With.Rng.pick(With.Hints.Integers),
                            /*IsSigned=*/true, Nearest);
  return eitherSign(With, nudge(With, Number));
}

/// Halfway between two numbers of a narrower format, or off by so little that
/// rounding in two steps takes it for halfway.
static APInt narrowingTie(const Ingredients &With) {
  SmallVector<const fltSemantics *, 4> Narrower;
  for (const fltSemantics *Format :
       {&APFloat::BFloat(), &APFloat::IEEEhalf(), &APFloat::IEEEsingle(),
        &APFloat::IEEEdouble()})
    if (precision(*Format) < precision(*With.Format))
      Narrower.push_back(Format);
  if (Narrower.empty())
    return nearHalfInteger(With);
  const fltSemantics &Format = *With.Rng.pick(Narrower);
  int Count = precision(Format) + 1;
  APInt Digits = randomDigits(With, Count) | 1;
  int Exponent = With.Rng.between(-4, 12);
  if (With.Rng.chance(0.1)) {
    Digits.setAllBits();
    Exponent = APFloat::semanticsMaxExponent(Format);
  } else if (With.Rng.chance(0.2)) {
    Count = With.Rng.between(1, Count - 1);
    Digits = randomDigits(With, Count) | 1;
    Exponent = leastExponent(Format) + Count - 2;
  }
  return eitherSign(With, nudge(With, fromDigits(With, Digits, Exponent)));
}

static APInt relatedToPartner(const Ingredients &With) {
  if (!With.Partner)
    return narrowingTie(With);
  APFloat Partner(*With.Format, *With.Partner);
  switch (With.Rng.below(Partner.isFiniteNonZero() ? 6 : 2)) {
  case 0:
    return *With.Partner;
  case 1:
    return (-Partner).bitcastToAPInt();
  case 2:
    return eitherSign(With, nudge(With, Partner));
  case 3: {
    APFloat Factor(*With.Format, With.Rng.between(2, 7));
    return eitherSign(With, With.Rng.chance(0.5) ? Partner * Factor
                                                 : Partner / Factor);
  }
  default: {
    // Half of the partner's last digit, so that their sum is a tie.
    int Exponent = ilogb(Partner) - precision(*With.Format);
    return eitherSign(With, nudge(With, powerOfTwo(With, Exponent)));
  }
  }
}

APInt makeTieFactor(const Ingredients &With) {
  APInt Digits = randomDigits(With, precision(*With.Format) / 2 + 1) | 1;
  return eitherSign(With, fromDigits(With, Digits, With.Rng.between(2, 6)));
}

APInt makeTinyAddend(const Ingredients &With) {
  int Digits = precision(*With.Format);
  int Exponent = -With.Rng.between(2 * Digits, 6 * Digits);
  return eitherSign(
      With, powerOfTwo(With, std::max(Exponent, leastExponent(*With.Format))));
}

ArrayRef<Recipe> floatRecipes() {
  static constexpr Recipe Table[] = {
      {8, ordinary},
      {5, zero<false>},
      {6, zero<true>},
      {5, notANumber<false>},
      {5, notANumber<true>},
      {3, infinity<false>},
      {3, infinity<true>},
      {4, denormal},
      {5, programConstant},
      {7, nearHalfInteger},
      {8, integerLimit},
      {12, relatedToPartner},
      {6, smallInteger},
      // The essential ones end here.
      {7, narrowingTie},
      {4, nearConstant},
      {4, formatLimit},
      {4, largeInteger},
      {3, nearPowerOfTwo},
      {5, anyMagnitude},
      {1, makeTieFactor},
  };
  return Table;
}

} // namespace iselfuzz
