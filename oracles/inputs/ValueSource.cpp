#include "oracles/inputs/ValueSource.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/DerivedTypes.h"

namespace iselfuzz {

ValueSource::ValueSource(const ProgramHints &Hints, uint64_t Seed,
                         unsigned Attempt, const Repair &Fix)
    : Hints(Hints), Seed(Seed), Attempt(Attempt), Fix(Fix),
      Rng(Random::deriveSeed(Random::deriveSeed(Seed, Attempt), Fix.Number)),
      Manner(chooseStyle()), Theme(Rng.next()) {}

ValueSource::Style ValueSource::chooseStyle() {
  if (Attempt <= EssentialRecipes)
    return Attempt == 0 ? Style::Ordinary : Style::Essential;
  struct Choice {
    double Weight;
    Style Manner;
  };
  const Choice Choices[] = {
      {1, Style::Ordinary},
      {2, Style::Uniform},
      {Hints.MayRoundTwice ? 6.0 : 1.0, Style::DoubleRounding},
      {8, Style::Mixed}};
  return Rng.pickWeighted(Choices).Manner;
}

/// Lanes that have the same \p Slot get the same recipe.
const Recipe &ValueSource::chooseRecipe(ArrayRef<Recipe> Table, uint64_t Slot) {
  switch (Manner) {
  case Style::Ordinary:
    return Table.front();
  case Style::Essential: {
    Random Order(Random::deriveSeed(~Seed, Slot));
    uint64_t Stride = 1 + Order.below(EssentialRecipes - 1);
    return Table[(Order.below(EssentialRecipes) + Attempt * Stride) %
                 EssentialRecipes];
  }
  case Style::Uniform:
    return Random(Theme).pickWeighted(Table);
  default:
    return Random(Random::deriveSeed(Theme, Slot)).pickWeighted(Table);
  }
}

/// For the next lane of \p Partial: the lane that it is likeliest to meet.
const APInt *ValueSource::choosePartner(const RefValue &Partial,
                                        ArrayRef<Type *> Types) {
  constexpr size_t Recent = 8;
  size_t Index = Partial.Lanes.size();
  SmallVector<const APInt *, Recent> Choices;
  for (const RefValue &Earlier : ArrayRef(Drawn).take_back(Recent))
    if (Earlier.Ty == Partial.Ty || Earlier.Ty->getScalarType() == Types[Index])
      Choices.push_back(&Earlier.Lanes[Index % Earlier.Lanes.size()].Bits);
  if (Choices.empty() && Index > 0 && Types[Index - 1] == Types[Index])
    return &Partial.Lanes.back().Bits;
  return Choices.empty() ? nullptr : Rng.pick(Choices);
}

APInt ValueSource::drawLane(Type *Ty, uint64_t Slot, const APInt *Partner) {
  // A pair of doubles, of which the second lies below the last place of the
  // first.
  if (Ty->isPPC_FP128Ty()) {
    APInt High = drawLane(Type::getDoubleTy(Ty->getContext()), Slot, nullptr);
    APFloat Number(APFloat::IEEEdouble(), High);
    APFloat Low = scalbn(Number, -60, APFloat::rmTowardZero);
    return (Low.isNormal() && Rng.chance(0.7) ? Low.bitcastToAPInt()
                                              : APInt(64, 0))
        .concat(High);
  }
  Ingredients With{Rng, Hints, Ty->getScalarSizeInBits(), nullptr, Partner};
  if (Ty->isIntegerTy(1) && Manner != Style::Uniform)
    return Rng.bits(1);
  if (Ty->isIntegerTy() && Manner == Style::DoubleRounding &&
      !Hints.Precisions.empty())
    return makeConversionTie(With);
  if (Ty->isIntegerTy())
    return chooseRecipe(integerRecipes(), Slot).Make(With);
  if (!Ty->isFloatingPointTy())
    return APInt();
  With.Format = &Ty->getFltSemantics();
  if (Manner != Style::DoubleRounding)
    return chooseRecipe(floatRecipes(), Slot).Make(With);
  // The addend comes last of three more often than not.
  uint64_t Addend = std::min<uint64_t>(Theme % 5, 2);
  return Drawn.size() % 3 == Addend ? makeTinyAddend(With)
                                    : makeTieFactor(With);
}

RefValue ValueSource::drawFresh(Type *Ty) {
  SmallVector<Type *> Types = laneTypes(Ty);
  double Roll = Rng.fraction();
  bool IsSplat = Ty->isVectorTy() && Roll < 0.15 && Manner != Style::Ordinary;
  bool SharesRecipe = Roll < 0.35;
  RefValue Value{Ty, {}};
  for (auto [Index, LaneTy] : enumerate(Types)) {
    uint64_t Slot = Drawn.size() << 32 | (SharesRecipe ? 0 : Index);
    Value.Lanes.push_back(Lane::exactly(
        IsSplat && Index > 0
            ? Value.Lanes.front().Bits
            : drawLane(LaneTy, Slot, choosePartner(Value, Types))));
  }
  return Value;
}

/// Small numbers: good as shift amounts, divisors, indexes and trip counts.
RefValue ValueSource::drawTame(Type *Ty) {
  uint64_t Least = Rng.pick({0, 1});
  uint64_t Spread = Rng.pick({1, 2, 3, 7, 7, 31});
  // An unrolled loop ends only on a multiple of its stride.
  uint64_t Unit = Rng.chance(0.15) ? Rng.pick({4, 8, 16}) : 1;
  RefValue Value{Ty, {}};
  for (Type *LaneTy : laneTypes(Ty)) {
    uint64_t Number = (Least + Rng.below(Spread)) * Unit;
    APInt Bits;
    if (LaneTy->isFloatingPointTy())
      Bits = floatBits(APFloat(static_cast<double>(Number)),
                       LaneTy->getFltSemantics());
    else if (LaneTy->isIntegerTy())
      Bits = APInt(64, Number).zextOrTrunc(LaneTy->getIntegerBitWidth());
    Value.Lanes.push_back(Lane::exactly(std::move(Bits)));
  }
  return Value;
}

/// What C functions are usually given: a few lengths first, then modest numbers
/// and text.
RefValue ValueSource::drawWorkload(Type *Ty) {
  constexpr size_t LengthsAmong = 10;
  bool MayBeLength = Drawn.size() < LengthsAmong && !Ty->isVectorTy();
  RefValue Value{Ty, {}};
  for (Type *LaneTy : laneTypes(Ty)) {
    uint64_t Number = 1 + Rng.below(Theme % 2 ? 100 : 6);
    if (LaneTy->isIntegerTy(8))
      Number = Rng.below(Fix.Length) ? ' ' + Rng.below(95) : 0;
    else if (MayBeLength && Rng.chance(0.6))
      Number = Fix.Length - Rng.below(Fix.Length / 4 + 1);
    else if (MayBeLength)
      Number = Rng.below(5);
    APInt Bits;
    if (LaneTy->isFloatingPointTy())
      Bits = floatBits(APFloat(Rng.fraction() * 8 - (Theme % 3 ? 0 : 4)),
                       LaneTy->getFltSemantics());
    else if (LaneTy->isIntegerTy())
      Bits = APInt(64, Number).zextOrTrunc(LaneTy->getIntegerBitWidth());
    Value.Lanes.push_back(Lane::exactly(std::move(Bits)));
  }
  return Value;
}

RefValue ValueSource::drawRepaired(Type *Ty) {
  if (Fix.Length)
    return drawWorkload(Ty);
  size_t Index = Drawn.size();
  auto Fits = [&](ArrayRef<RefValue> Values) {
    return Index < Values.size() && Values[Index].Ty == Ty;
  };
  if (!Rng.chance(Fix.Strength))
    return Fits(Fix.Failed) ? Fix.Failed[Index] : drawFresh(Ty);
  return Fits(Fix.Defined) && Rng.chance(0.4) ? Fix.Defined[Index]
                                              : drawTame(Ty);
}

static APInt moveInto(const ConstantRange &Range, const APInt &Bits,
                      Random &Rng) {
  if (Range.contains(Bits) || Range.isEmptySet())
    return Bits;
  if (Rng.chance(0.5))
    return Rng.chance(0.5) ? Range.getLower() : Range.getUpper() - 1;
  return Range.getLower() + Bits.urem(Range.getUpper() - Range.getLower());
}

void ValueSource::keepPromises(RefValue &Value, AttributeSet Promises) {
  if (Attribute Range = Promises.getAttribute(Attribute::Range);
      Range.isValid())
    for (Lane &Each : Value.Lanes)
      Each.Bits = moveInto(Range.getRange(), Each.Bits, Rng);

  FPClassTest Excluded = Promises.getNoFPClass();
  if (Excluded == fcNone || Excluded == fcAllFlags)
    return;
  for (auto [Each, Ty] : zip(Value.Lanes, laneTypes(Value.Ty))) {
    Ingredients With{Rng, Hints, Each.Bits.getBitWidth(),
                     &Ty->getFltSemantics()};
    // There is a recipe for each class, so this ends.
    while (!Ty->isPPC_FP128Ty() &&
           (APFloat(*With.Format, Each.Bits).classify() & Excluded))
      Each.Bits = Rng.pickWeighted(floatRecipes()).Make(With);
  }
}

RefValue ValueSource::draw(Type *Ty, AttributeSet Promises) {
  RefValue Value = isRepair() ? drawRepaired(Ty) : drawFresh(Ty);
  // The x87 spells out a number's leading bit, which must fit its exponent.
  if (!Ty->isIntOrIntVectorTy())
    for (auto [Each, LaneTy] : zip(Value.Lanes, laneTypes(Ty)))
      if (LaneTy->isX86_FP80Ty())
        Each.Bits.setBitVal(63, Each.Bits.extractBitsAsZExtValue(15, 64) != 0);
  if (Promises.hasAttributes())
    keepPromises(Value, Promises);
  Drawn.push_back(Value);
  return Value;
}

} // namespace iselfuzz
