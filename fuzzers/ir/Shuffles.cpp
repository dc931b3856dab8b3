#include "fuzzers/ir/Shuffles.h"

#include "fuzzers/ir/Scalable.h"

namespace iselfuzz::irgen {

namespace {

/// What a mask is computed from.
struct Position {
  /// The result's lane, and how many lanes each operand has.
  unsigned Lane, Count;
  /// Drawn once for the whole mask.
  uint64_t Draw;

  unsigned coin() const { return Draw % 2; }
  /// A power of two, for shuffles that repeat in each group of lanes.
  unsigned group() const { return 2U << (Draw >> 8) % Log2_32_Ceil(Count + 1); }
  /// Drawn for each \p Index.
  unsigned drawFor(unsigned Index) const {
    return Random::deriveSeed(Draw, Index) >> 40;
  }
};

struct Shuffle {
  enum Length { Same, Half, Double, Any };

  StringLiteral Name;
  Length Result;
  /// The lane that it takes, modulo the lanes of all operands.
  unsigned (*Source)(Position);
};

} // namespace

static constexpr Shuffle Shuffles[] = {
    {"low", Shuffle::Half, [](Position P) { return P.Lane; }},
    {"high", Shuffle::Half, [](Position P) { return P.Lane + P.Count / 2; }},
    {"even", Shuffle::Half, [](Position P) { return 2 * P.Lane; }},
    {"odd", Shuffle::Half, [](Position P) { return 2 * P.Lane + 1; }},
    {"concat", Shuffle::Double, [](Position P) { return P.Lane; }},
    {"interleave", Shuffle::Double,
     [](Position P) { return P.Lane / 2 + P.Lane % 2 * P.Count; }},
    {"evens", Shuffle::Same, [](Position P) { return 2 * P.Lane; }},
    {"odds", Shuffle::Same, [](Position P) { return 2 * P.Lane + 1; }},
    {"zip", Shuffle::Same,
     [](Position P) {
       unsigned Size = std::min(P.group(), P.Count), Within = P.Lane % Size;
       return P.Lane - Within + Within / 2 + P.coin() * (Size / 2) +
              P.Lane % 2 * P.Count;
     }},
    {"transpose", Shuffle::Same,
     [](Position P) {
       return (P.Lane & ~1U) + P.coin() + P.Lane % 2 * P.Count;
     }},
    {"reverse", Shuffle::Same,
     [](Position P) {
       return P.coin() ? P.Count - 1 - P.Lane : P.Lane ^ (P.group() - 1);
     }},
    {"slide", Shuffle::Same,
     [](Position P) { return P.Lane + P.drawFor(0) % P.Count; }},
    {"broadcast", Shuffle::Same,
     [](Position P) { return P.coin() * P.drawFor(0); }},
    {"alternate", Shuffle::Same,
     [](Position P) { return P.Lane + P.Lane % 2 * P.Count; }},
    {"blend", Shuffle::Same,
     [](Position P) { return P.Lane + P.drawFor(P.Lane) % 2 * P.Count; }},
    {"insert", Shuffle::Same,
     [](Position P) {
       return P.Lane == P.drawFor(0) % P.Count ? P.drawFor(1) : P.Lane;
     }},
    // The same permutation in each group, and a permutation of the groups.
    {"permute", Shuffle::Same,
     [](Position P) {
       unsigned Within = P.Lane % P.group(), Source = P.drawFor(Within);
       return P.Lane - Within + Source % P.group() +
              (Source >> 8) % 2 * P.Count;
     }},
    {"regroup", Shuffle::Same,
     [](Position P) {
       return P.drawFor(P.Lane / P.group()) * P.group() + P.Lane % P.group();
     }},
    {"scramble", Shuffle::Same, [](Position P) { return P.drawFor(P.Lane); }},
    {"stride", Shuffle::Any,
     [](Position P) { return P.drawFor(0) + P.Lane * (1 + P.drawFor(1) % 4); }},
    {"spread", Shuffle::Any,
     [](Position P) { return P.Lane / (2 + P.drawFor(0) % 3); }},
    {"resize", Shuffle::Any, [](Position P) { return P.drawFor(P.Lane); }},
};

static const Shuffle *findShuffle(StringRef Name) {
  const Shuffle *Found = find_if(
      Shuffles, [&](const Shuffle &Known) { return Known.Name == Name; });
  return Found == std::end(Shuffles) ? nullptr : Found;
}

bool isShuffleName(StringRef Name) { return findShuffle(Name); }

static unsigned resultLanes(Draft &D, Shuffle::Length Length, Type *Ty) {
  switch (Length) {
  case Shuffle::Same:
    return laneCount(Ty);
  case Shuffle::Half:
    return std::max(laneCount(Ty) / 2, 1U);
  case Shuffle::Double:
    return 2 * laneCount(Ty);
  case Shuffle::Any:
    return D.Types.pickLaneCount(
        D.layout().getTypeSizeInBits(Ty->getScalarType()));
  }
  llvm_unreachable("unknown length");
}

Value *buildShuffle(Draft &D, StringRef Name, Value *First, Value *Second) {
  if (First->getType()->isScalableTy())
    return shuffleScalable(D, Name, First, Second ? Second : First);
  const Shuffle &Kind = *findShuffle(Name);
  unsigned Count = laneCount(First->getType());
  SmallVector<int, 32> Mask(resultLanes(D, Kind.Result, First->getType()));
  uint64_t Draw = D.Rng.next();
  bool HasPoison = D.dares(2 * D.Knobs.PoisonLane);
  unsigned Kept = D.Rng.below(Mask.size());
  for (unsigned Lane = 0; Lane != Mask.size(); ++Lane) {
    Mask[Lane] =
        Kind.Source({Lane, Count, Draw}) % (Second ? 2 * Count : Count);
    if (HasPoison && Lane != Kept && D.Rng.chance(0.3))
      Mask[Lane] = PoisonMaskElem;
  }
  return Second ? D.B.CreateShuffleVector(First, Second, Mask)
                : D.B.CreateShuffleVector(First, Mask);
}

} // namespace iselfuzz::irgen
