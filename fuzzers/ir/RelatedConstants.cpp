#include "fuzzers/ir/RelatedConstants.h"

#include "fuzzers/ir/Constants.h"

namespace iselfuzz::irgen {

using History = RelatedConstants::History;

static APInt wrapped(unsigned Width, int64_t Value) {
  return APInt(64, Value, /*isSigned=*/true).sextOrTrunc(Width);
}

static APInt boundary(unsigned Width, Random &Rng) {
  if (Rng.chance(0.4))
    return pickInteger(Width, Rng);
  if (Rng.chance(0.15))
    return wrapped(Width, Rng.pick({Width - 1, Width - 1, Width, Width / 2}));
  // Where a narrower type or a common immediate field ends.
  unsigned Bits = Rng.pick({Width, Width, Width / 2, Width / 2, 4U, 5U, 8U, 8U,
                            12U, 12U, 16U, 24U, 32U});
  Bits = Bits > Width || Bits == 0 ? Width : Bits;
  APInt Limit = APInt::getLowBitsSet(Width, Bits - Rng.below(2));
  return Rng.pick({Limit, Limit, Limit + 1, ~Limit, -Limit});
}

static APInt fromAmount(unsigned Width, unsigned Amount, unsigned Other,
                        Random &Rng) {
  unsigned Bit = Rng.pick({Amount, Amount, Amount, Width - Amount,
                           Width - Amount, Amount - 1, Width - Amount - 1}) %
                 Width;
  APInt Low = APInt::getLowBitsSet(Width, Bit);
  APInt Field = APInt::getLowBitsSet(Width, Other % Width + Rng.below(2));
  APInt Any = pickInteger(Width, Rng);
  return Rng.pick({Low, Low, Low, ~Low, ~Low, Low + 1, Low + 1, ~(Low + 1),
                   Field.shl(Bit), ~Field.shl(Bit), Any.shl(Bit), Any & Low,
                   wrapped(Width, Amount)});
}

static APInt fromNumber(const APInt &C, unsigned Amount, Random &Rng) {
  unsigned Width = C.getBitWidth();
  if (Rng.chance(0.7))
    return Rng.pick({C, C, C, C + 1, C + 1, C - 1, C - 1, -C, -C, ~C, ~C,
                     -C + 1, C ^ APInt::getSignMask(Width)});
  APInt Bit = APInt::getOneBitSet(Width, Amount % Width);
  APInt Any = pickInteger(Width, Rng);
  return Rng.pick({C.shl(Amount % Width), C.lshr(Amount % Width),
                   C.ashr(Amount % Width), C.shl(1), C.ashr(1), C + Bit,
                   C - Bit, C ^ Bit, C & Any, C | Any, ~C & Any, C & -C,
                   C * Rng.between(3, 9), APInt::getSignMask(Width) - C});
}

/// \p Relation is the same for all lanes, and \p Own is not.
static APInt nextNumber(const History &Past, unsigned Width,
                        ConstantClass Class, Random &Relation, Random &Own) {
  if (Class == ConstantClass::Small)
    return wrapped(Width, Own.pick({0, 1, 1, 1, -1, -1, -1, 2}));
  size_t Earlier = Past.Numbers.size() + Past.Amounts.size();
  if (Class == ConstantClass::Boundary || Earlier == 0)
    return boundary(Width, Own);
  size_t Which = Relation.below(Earlier);
  unsigned Amount = Past.Amounts.empty() || Relation.chance(0.3)
                        ? pickShiftAmount(Width, Relation)
                        : Relation.pick(Past.Amounts);
  APInt Made;
  if (Which < Past.Amounts.size()) {
    Made = fromAmount(Width, Past.Amounts[Which], Amount, Relation);
  } else {
    const APInt &C = Past.Numbers[Which - Past.Amounts.size()];
    Made = Relation.chance(0.5) ? C.sextOrTrunc(Width) : C.zextOrTrunc(Width);
    Made = fromNumber(Made, Amount, Relation);
  }
  // A combine is wrong where it takes a near miss for the real thing.
  return Own.chance(0.1) ? Made + wrapped(Width, Own.pick({-1, 1})) : Made;
}

static unsigned nextAmount(const History &Past, unsigned Width,
                           ConstantClass Class, Random &Relation, Random &Own) {
  if (Class == ConstantClass::EdgeAmount)
    return Own.pick({1U, Width / 2, Width - 1, Width - 1});
  size_t Earlier = Past.Numbers.size() + Past.Amounts.size();
  if (Class == ConstantClass::AnyAmount || Earlier == 0)
    return pickShiftAmount(Width, Own);
  size_t Which = Relation.below(Earlier);
  unsigned Made = 0;
  if (Which < Past.Amounts.size()) {
    unsigned K = Past.Amounts[Which];
    Made = Relation.pick({K, K, K, Width - K, Width - K, Width - 1 - K,
                          Width / 2 - K, Width / 2 + K, K + 8, K - 8});
  } else {
    const APInt &C = Past.Numbers[Which - Past.Amounts.size()];
    unsigned Length = C.getSignificantBits() - 1;
    Made = Relation.pick({C.countr_zero(), Length, Length, Width - Length,
                          C.popcount(), Width - C.countr_zero()});
  }
  Made = (Made + (Own.chance(0.2) ? Own.pick({-1, 1}) : 0)) % Width;
  return Made ? Made : pickShiftAmount(Width, Own);
}

static APFloat nextFloat(const History &Past, const fltSemantics &Format,
                         ConstantClass Class, Random &Relation, Random &Own) {
  if (Class == ConstantClass::Small)
    return {Format, Own.pick({"0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5"})};
  if (Class == ConstantClass::Boundary || Past.Floats.empty())
    return pickFloat(Format, Own);
  APFloat C = Relation.pick(Past.Floats);
  bool Inexact = false;
  C.convert(Format, APFloat::rmNearestTiesToEven, &Inexact);
  APFloat Beside = C;
  Beside.next(/*nextDown=*/Relation.chance(0.5));
  return Relation.pick({C, C, neg(C), Beside, APFloat::getOne(Format) / C});
}

RelatedConstants::RelatedConstants(Draft &D)
    : D(D), Lanes(D.Rng.chance(D.Knobs.NonSplat) ? D.Rng.pick({2, 4}) : 1) {}

Constant *RelatedConstants::next(Type *Ty, ConstantClass Class) {
  Type *LaneTy = Ty->getScalarType();
  unsigned Width = Ty->getScalarSizeInBits();
  uint64_t Seed = D.Rng.next();
  bool IsSplat = D.Rng.chance(0.25);
  SmallVector<Constant *, 4> Cycle;
  for (auto [Index, Past] : enumerate(Lanes)) {
    Random Relation(Seed), Own(Random::deriveSeed(Seed, IsSplat ? 0 : Index));
    if (LaneTy->isFloatingPointTy()) {
      Past.Floats.push_back(
          nextFloat(Past, LaneTy->getFltSemantics(), Class, Relation, Own));
      Cycle.push_back(ConstantFP::get(LaneTy, Past.Floats.back()));
    } else if (Class >= ConstantClass::EdgeAmount) {
      Past.Amounts.push_back(nextAmount(Past, Width, Class, Relation, Own));
      Cycle.push_back(ConstantInt::get(LaneTy, Past.Amounts.back()));
    } else {
      APInt Number = nextNumber(Past, Width, Class, Relation, Own);
      Cycle.push_back(ConstantInt::get(LaneTy, Number));
      // Little follows from these that is not small too.
      if (Class != ConstantClass::Small)
        Past.Numbers.push_back(Number);
    }
  }
  return D.withPoisonLanes(constantByLane(
      Ty, [&](unsigned Lane) { return Cycle[Lane % Cycle.size()]; }));
}

} // namespace iselfuzz::irgen
