// What is known of two objects whose addresses are not: they do not overlap.
// That decides the checks which guard a vectorised loop.
//
// A lane that relates two objects has the origin pairOf(X, Y). If it is an
// integer, it is the address of X less that of Y, plus its offset. If it is a
// truth value, it differs from its offset, 0 or 1, only if X lies below Y.

#include "oracles/interp/Hosted.h"
#include "oracles/interp/memory/Memory.h"

#include "llvm/IR/ConstantRange.h"

namespace iselfuzz::interp {

uint32_t Memory::pairOf(uint32_t X, uint32_t Y) {
  auto [Known, IsNew] = Pairs.try_emplace({X, Y}, nextObject());
  if (IsNew) {
    Run.reserve(2 * sizeof(MemoryObject));
    Objects.push_back({.Pair = {X, Y}});
  }
  return Known->second;
}

/// The bytes that lie between two objects at least, if they surely do not
/// overlap.
static std::optional<int64_t> gapBetween(const MemoryObject &X,
                                         const MemoryObject &Y) {
  if (&X == &Y || X.Where == MemoryObject::Nowhere ||
      Y.Where == MemoryObject::Nowhere || !X.Size || !Y.Size)
    return std::nullopt;
  if (X.Where != Y.Where)
    return arena::Wide.Gap;
  if (X.Where == MemoryObject::OnHeap)
    return libc::HeapGap;
  if (X.IsAlive && Y.IsAlive && !(X.IsConstant && Y.IsConstant))
    return 0;
  return std::nullopt;
}

/// The values that \p Distance, of \p Width bits, may have.
ConstantRange Memory::rangeOf(const Provenance &Distance,
                              unsigned Width) const {
  auto [X, Y] = Objects[Distance.Object].Pair;
  std::optional<int64_t> Gap = gapBetween(Objects[X], Objects[Y]);
  if (!Gap || !isInt<28>(Distance.Offset))
    return ConstantRange::getFull(Width);
  auto Number = [&](uint64_t Value) { return APInt(64, Value).trunc(Width); };
  return ConstantRange::getNonEmpty(
      Number(Distance.Offset + Objects[Y].Size + *Gap),
      Number(Distance.Offset - Objects[X].Size - *Gap + 1));
}

/// \p A less \p B, if they lead to different objects.
Provenance Memory::distance(const Lane &A, const Lane &B) {
  Provenance X = resolve(A).Origin, Y = resolve(B).Origin;
  if (A.width() != Layout.getPointerSizeInBits() || A.width() < 32 ||
      !gapBetween(Objects[X.Object], Objects[Y.Object]) ||
      !isInt<26>(X.Offset) || !isInt<26>(Y.Offset))
    return {};
  return {.Object = pairOf(X.Object, Y.Object), .Offset = X.Offset - Y.Offset};
}

Lane Memory::compareApart(CmpInst::Predicate Predicate, const Lane &A,
                          const Lane &B, Lane ByBits) {
  if (ByBits.Poison || ByBits.isExact())
    return ByBits;
  auto Decide = [&](const Provenance &Distance, const APInt &Bound) {
    ConstantRange Range = rangeOf(Distance, Bound.getBitWidth());
    if (Range.icmp(Predicate, Bound))
      return Lane::boolean(true);
    return Range.icmp(CmpInst::getInversePredicate(Predicate), Bound)
               ? Lane::boolean(false)
               : ByBits;
  };
  if (isPair(A) && B.isExact())
    return Decide(A.Origin, B.Bits);
  if ((isPair(B) && A.isExact()) || Predicate == CmpInst::ICMP_UGT ||
      Predicate == CmpInst::ICMP_ULE)
    return compareApart(CmpInst::getSwappedPredicate(Predicate), B, A, ByBits);
  Provenance Distance = distance(A, B);
  if (!Distance || CmpInst::isSigned(Predicate))
    return ByBits;
  if (CmpInst::isEquality(Predicate))
    return Decide(Distance, APInt::getZero(A.width()));
  // Whether A could be less than B though its object lies above.
  ConstantRange Range = rangeOf(Distance, A.width());
  if (!Range.isFullSet() && !Range.getLower().isNegative())
    ByBits.Origin = {.Object = Distance.Object,
                     .Offset = Predicate == CmpInst::ICMP_UGE};
  return ByBits;
}

Lane Memory::joinOrders(bool IsOr, const Lane &A, const Lane &B,
                        Lane ByBits) const {
  if (ByBits.Poison || !isPair(A) || !isPair(B) || A.Origin.Offset != IsOr ||
      B.Origin.Offset != IsOr)
    return ByBits;
  auto [X, Y] = Objects[A.Origin.Object].Pair;
  return Objects[B.Origin.Object].Pair == std::pair(Y, X) ? Lane::boolean(IsOr)
                                                          : ByBits;
}

std::optional<Lane> Memory::relateObjects(const ScalarOp &Op, const Lane &A,
                                          const Lane &B, Lane ByBits) {
  if (A.width() == 1) {
    bool IsOr = Op.Code == Instruction::Or;
    if (IsOr || Op.Code == Instruction::And)
      return joinOrders(IsOr, A, B, ByBits);
    if (Op.Code == Instruction::Xor && B.isExact())
      ByBits.Origin = {.Object = A.Origin.Object,
                       .Offset = A.Origin.Offset ^ B.Bits[0]};
    return ByBits;
  }
  if (Op.Code == Instruction::ICmp)
    return compareApart(Op.Predicate, A, B,
                        compareInObject(Op, A, B, std::move(ByBits)));
  if (Op.Code == Instruction::Sub)
    if (Provenance Distance = distance(A, B)) {
      ByBits.Origin = Distance;
      return ByBits;
    }
  // Unlike an address, a distance may be negative.
  if (isPair(A) && Instruction::isCast(Op.Code))
    return ByBits;
  return std::nullopt;
}

} // namespace iselfuzz::interp
