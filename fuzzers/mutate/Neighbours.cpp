#include "fuzzers/mutate/Neighbours.h"

#include "llvm/ADT/STLExtras.h"

namespace iselfuzz {

APInt neighbourOf(const APInt &Old, uint64_t Seed) {
  Random Rng(Seed);
  unsigned Width = Old.getBitWidth();
  auto Bit = [&](unsigned Index) {
    return APInt::getOneBitSet(Width, std::min(Index, Width - 1));
  };
  // The bounds of a field for an immediate are powers of two.
  APInt Above = Bit(Old.getActiveBits()), Any = Bit(Rng.below(Width));
  APInt Far = Bit(Old.abs().getActiveBits() + Rng.below(8));
  const APInt Near[] = {
      Old + 1,     Old + 1,     Old + 1,       Old - 1,
      Old - 1,     Old - 1,     Old + 2,       Old - 2,
      Old.shl(1),  Old.ashr(1), Old.lshr(1),   Old.shl(1) + 1,
      -Old,        -Old,        ~Old,          Old ^ Bit(Width),
      Above,       Above - 1,   Above.lshr(1), Old ^ Any,
      Old ^ Above, Far,         Far - 1,       -Far};
  return Rng.pick(Near);
}

APFloat neighbourOf(APFloat Old, uint64_t Seed) {
  Random Rng(Seed);
  constexpr auto Nearest = APFloat::rmNearestTiesToEven;
  bool Down = Rng.chance(0.5);
  switch (Rng.below(4)) {
  case 0:
    return -Old;
  case 1:
    return scalbn(Old, Down ? -1 : 1, Nearest);
  case 2:
    return Old + APFloat::getOne(Old.getSemantics(), Down);
  default:
    Old.next(Down);
    return Old;
  }
}

bool nudgeMask(MutableArrayRef<int> Mask, int Lanes, int Sources, Random &Rng) {
  const SmallVector<int, 16> Old(Mask.begin(), Mask.end());
  int Count = Lanes * Sources;
  // The ends are where a matcher's loop goes wrong.
  int &Lane = Rng.chance(0.3) ? Mask[Rng.pick({size_t{0}, Mask.size() - 1})]
                              : Mask[Rng.below(Mask.size())];
  int Step = Rng.pick({1, Count - 1, Sources == 2 ? Lanes : Lanes / 2});
  switch (Lane < 0 ? 0 : Rng.below(8)) {
  case 0:
    Lane = Rng.below(Count);
    break;
  case 1:
  case 2:
    Lane = -1;
    break;
  case 3:
    std::swap(Lane, Mask[Rng.below(Mask.size())]);
    break;
  case 4:
    for (int &Each : Mask)
      Each = Each < 0 ? Each : (Each + Step) % Count;
    break;
  default:
    Lane = (Lane + Step) % Count;
  }
  return !equal(Mask, Old);
}

} // namespace iselfuzz
