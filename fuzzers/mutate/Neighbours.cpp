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
  // A wide constant is made of fields, which may grow by a bit or move.
  unsigned Turn = Rng.below(Width);
  APInt Edge = ((Old.rotl(1) | Old.rotr(1)) & ~Old).rotl(Turn);
  APInt Beside = Bit(Edge.countr_zero()).rotr(Turn);
  if (Old.getSignificantBits() > 16 && Rng.chance(0.5))
    return Rng.pick({Old ^ Beside, Old ^ Beside, Old ^ Any, Old.rotl(Turn),
                     Old | Old.rotl(1)});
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

uint64_t largerSize(uint64_t Bytes, Random &Rng) {
  constexpr uint64_t MaxBytes = 1 << 17;
  if (Bytes >= MaxBytes)
    return Bytes;
  // Offsets are built from pieces of a power of two, and a frame holds a little
  // more than its slots.
  uint64_t Piece = bit_ceil(std::max<uint64_t>(Bytes, 64)) * 2 >> Rng.below(4);
  uint64_t Bound = alignTo(Bytes + 1, Piece) + Piece * Rng.below(2);
  uint64_t Short = Rng.chance(0.7) ? 4 * Rng.below(17) : Rng.below(Piece);
  return std::max(Bytes + 1, Bound - std::min(Short, Bound));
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
