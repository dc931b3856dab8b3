// Arithmetic, casts and comparisons of addresses, known or not.

#include "oracles/interp/memory/Memory.h"

#include "llvm/IR/Instructions.h"

namespace iselfuzz::interp {

Lane Memory::resolve(Lane Pointer) {
  if (Pointer.Origin || !Pointer.isExact() || !Pointer.Bits.isIntN(64))
    return Pointer;
  uint64_t Address = Pointer.Bits.getZExtValue();
  if (Address == 0)
    Pointer.Origin.Object = NullObject;
  for (auto [Index, Given] : enumerate(Input.Buffers)) {
    uint64_t Offset = Address - Given.Address;
    if (Offset > Given.Bytes.size())
      continue;
    Pointer.Origin = {.Object = objectOfBuffer(Index),
                      .Offset = static_cast<int64_t>(Offset)};
    // The end of one buffer yields to the start of another.
    if (Offset < Given.Bytes.size())
      break;
  }
  return Pointer;
}

bool Memory::isInBounds(const Lane &Pointer, uint64_t Size) const {
  uint64_t Limit = Objects[Pointer.Origin.Object].Size;
  uint64_t Offset = Pointer.Origin.Offset;
  return Pointer.Origin.Object > NullObject && Offset <= Limit &&
         Size <= Limit - Offset;
}

/// Offsets wrap as the address does.
Lane Memory::withOrigin(Lane Bits, Provenance Origin) const {
  if (Bits.Poison || !Origin)
    return Bits;
  Origin.Offset = SignExtend64(Origin.Offset, std::min(Bits.width(), 64U));
  Bits.Origin = Origin;
  return Bits;
}

/// Every object lies well within the first 2 GiB, so an address near one is the
/// same number at any width from 32 bits up, however it is extended.
static bool isNear(const Provenance &Origin) {
  return isInt<24>(Origin.Offset);
}

static Provenance movedBy(Provenance Origin, const APInt &Distance) {
  if (!Distance.isSignedIntN(64))
    return {};
  Origin.Offset = static_cast<int64_t>(static_cast<uint64_t>(Origin.Offset) +
                                       Distance.getSExtValue());
  return Origin;
}

/// The low \p Width bits of \p Pointer, which index arithmetic works on.
static Lane addressBits(const Lane &Pointer, unsigned Width) {
  return {Pointer.Bits.trunc(Width), Pointer.Unspecified.trunc(Width),
          Pointer.Poison};
}

static Lane withAddressBits(const Lane &Pointer, const Lane &Address) {
  Lane Result{Pointer.Bits, Pointer.Unspecified};
  Result.Bits.insertBits(Address.Bits, 0);
  Result.Unspecified.insertBits(Address.Unspecified, 0);
  return Result;
}

Lane Memory::advance(const Lane &Pointer, const Lane &Offset,
                     GEPNoWrapFlags Flags) {
  unsigned Width = Pointer.width(), IndexWidth = Offset.width();
  if (Pointer.Poison || Offset.Poison)
    return Lane::poison(Width);
  Lane Base = resolve(Pointer), Old = addressBits(Base, IndexWidth);
  Lane New = applyInteger({Instruction::Add, IndexWidth}, {Old, Offset}, Run);
  Lane Result = withAddressBits(Base, New);
  if (Offset.isExact())
    Result = withOrigin(Result, movedBy(Base.Origin, Offset.Bits));
  // An offset cannot tell whether a narrow index has wrapped.
  if (IndexWidth < Width && !isNear(Result.Origin))
    Result.Origin = {};
  if (Flags == GEPNoWrapFlags::none())
    return Result;

  if (!Offset.isExact())
    return Run.perhapsPoison(Width);
  bool StaysInBounds = isInBounds(Base) && isInBounds(Result);
  if (Flags.isInBounds() && !StaysInBounds)
    return Base.Origin ? Lane::poison(Width) : Run.perhapsPoison(Width);
  // No object lies across the end of the address space.
  if (!Old.isExact() && !StaysInBounds && !Offset.Bits.isZero())
    return Run.perhapsPoison(Width);
  bool Backwards = Offset.Bits.isNegative();
  bool Carries = Old.isExact() ? New.Bits.ult(Old.Bits) : Backwards;
  if ((Flags.hasNoUnsignedWrap() && Carries) ||
      (Flags.hasNoUnsignedSignedWrap() && Carries != Backwards))
    return Lane::poison(Width);
  return Result;
}

/// The offset that `Address & Mask` has, if the mask clears only known bits.
std::optional<int64_t> Memory::alignedOffset(const Lane &Address,
                                             const Lane &Mask) const {
  if (!Mask.isExact())
    return std::nullopt;
  Lane Low = addressBits(Address, Mask.width());
  APInt Cleared = Low.Bits & ~Mask.Bits;
  if (!Low.Unspecified.isSubsetOf(Mask.Bits) || !Cleared.isIntN(63))
    return std::nullopt;
  return movedBy(Address.Origin, -Cleared).Offset;
}

Lane Memory::mask(const Lane &Pointer, const Lane &Mask) {
  if (Pointer.Poison || Mask.Poison)
    return Lane::poison(Pointer.width());
  Lane Base = resolve(Pointer);
  Lane Result = withAddressBits(
      Base, applyInteger({Instruction::And, Mask.width()},
                         {addressBits(Base, Mask.width()), Mask}, Run));
  std::optional<int64_t> Offset = alignedOffset(Base, Mask);
  if (!Offset)
    return Result;
  Base.Origin.Offset = *Offset;
  return withOrigin(Result, Base.Origin);
}

static Provenance resized(const Lane &Address, unsigned Width) {
  Provenance Origin = Address.Origin;
  if (Width == Address.width())
    return Origin;
  if (std::min(Width, Address.width()) < 32 || !isNear(Origin))
    return {};
  Origin.InAperture &= Width > Address.width();
  return Origin;
}

Lane Memory::resize(const Lane &Address, unsigned Width) {
  if (Address.Poison)
    return Lane::poison(Width);
  Lane Result{Address.Bits.zextOrTrunc(Width),
              Address.Unspecified.zextOrTrunc(Width)};
  // A known address may be turned into one of any buffer.
  return Result.isExact() ? Result
                          : withOrigin(Result, resized(Address, Width));
}

static APInt nullOf(const AddressSpace *Space, unsigned Width) {
  return APInt(64, Space ? Space->Null : 0, true).sextOrTrunc(Width);
}

Lane Memory::castSpace(const Lane &Pointer, unsigned From, unsigned To) {
  unsigned Width = Layout.getPointerSizeInBits(To);
  const AddressSpace *Source = Semantics.addressSpace(From);
  const AddressSpace *Target = Semantics.addressSpace(To);
  if (!Source || !Target || !is_contained(Source->CastsTo, To))
    Run.unsupported("addrspacecast from " + Twine(From) + " to " + Twine(To));
  if (Pointer.Poison || Run.stopped())
    return Lane::poison(Width);

  Lane Old = resolve(Pointer), New = resize(Old, Width);
  Provenance Origin = resized(Old, Width);
  if (Width > Old.width() && Source->Widening == PointerWidening::Sign)
    New = applyInteger({Instruction::SExt, Width}, Old, Run);
  if (Width > Old.width() && Source->Widening == PointerWidening::Aperture) {
    New.Unspecified.setBitsFrom(Old.width());
    Origin.InAperture = true;
  }
  if (isInBounds(Old) || !Old.mayBe(nullOf(Source, Old.width())))
    return withOrigin(New, Origin);
  Lane Null = Lane::exactly(nullOf(Target, Width));
  if (Old.isExact())
    return Null;
  // Where null casts like any other pointer, it does not matter which this is.
  bool NullIsPlain =
      Source->Null == 0 && Target->Null == 0 && !Origin.InAperture;
  return NullIsPlain ? withOrigin(New, Origin) : either(New, Null, Run);
}

static bool shareBase(const Lane &A, const Lane &B) {
  return A.Origin && A.Origin.Object == B.Origin.Object &&
         A.Origin.InAperture == B.Origin.InAperture;
}

/// \p ByBits, unless the offsets of \p A and \p B in one object decide.
Lane Memory::compareInObject(const ScalarOp &Op, const Lane &A, const Lane &B,
                             Lane ByBits) const {
  if (ByBits.Poison || ByBits.isExact() || !shareBase(A, B))
    return ByBits;
  bool AreOrdered =
      CmpInst::isUnsigned(Op.Predicate) && isInBounds(A) && isInBounds(B);
  if (!ICmpInst::isEquality(Op.Predicate) && !AreOrdered)
    return ByBits;
  return Lane::boolean(ICmpInst::compare(
      APInt(64, A.Origin.Offset), APInt(64, B.Origin.Offset), Op.Predicate));
}

/// Whether \p A is inside an object that \p B cannot be inside.
bool Memory::areDistinct(const Lane &A, const Lane &B, unsigned Space) const {
  if (B.isExact() && B.Bits == nullOf(Semantics.addressSpace(Space), B.width()))
    return isInBounds(A) && (Space == 0 || Semantics.addressSpace(Space));
  if (!isInBounds(A, 1) || !isInBounds(B, 1) ||
      A.Origin.Object == B.Origin.Object)
    return false;
  const MemoryObject &First = Objects[A.Origin.Object];
  const MemoryObject &Second = Objects[B.Origin.Object];
  auto HasOwnPlace = [](const MemoryObject &Object) {
    return Object.IsAlive && !Object.MayBeMerged;
  };
  return First.Where != Second.Where ||
         (HasOwnPlace(First) && HasOwnPlace(Second));
}

Lane Memory::compare(const ScalarOp &Op, const Lane &A, const Lane &B,
                     unsigned Space) {
  unsigned Width = Layout.getIndexSizeInBits(Space);
  Lane ByBits =
      applyInteger(Op, {addressBits(A, Width), addressBits(B, Width)}, Run);
  // The LangRef compares the address alone, and backends the whole pointer.
  if (Width != A.width() && !shareBase(A, B))
    ByBits = either(ByBits, applyInteger(Op, {A, B}, Run), Run);
  if (ByBits.Poison || ByBits.isExact())
    return ByBits;
  Lane First = resolve(A), Second = resolve(B);
  if (ICmpInst::isEquality(Op.Predicate) &&
      (areDistinct(First, Second, Space) || areDistinct(Second, First, Space)))
    return Lane::boolean(Op.Predicate == CmpInst::ICMP_NE);
  ByBits = compareInObject(Op, First, Second, ByBits);
  return IsHosted ? compareApart(Op.Predicate, First, Second, ByBits) : ByBits;
}

Lane Memory::applyToAddresses(const ScalarOp &Op, ArrayRef<Lane> Args) {
  Lane Result = applyInteger(Op, Args, Run);
  const Lane *A = &Args.front(), *B = &Args.back();
  if ((!A->Origin && !B->Origin) || Result.Poison || Result.isExact())
    return Result;
  if (!A->Origin && Instruction::isCommutative(Op.Code))
    std::swap(A, B);
  if (IsHosted)
    if (std::optional<Lane> Related = relateObjects(Op, *A, *B, Result))
      return *Related;
  Provenance Origin;
  switch (Op.Code) {
  case Instruction::ICmp:
    return compareInObject(Op, *A, *B, Result);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    Origin = resized(*A, Op.Width);
    break;
  case Instruction::Add:
    if (B->isExact())
      Origin = movedBy(A->Origin, B->Bits);
    break;
  case Instruction::Sub:
    if (shareBase(*A, *B) && Op.Width <= 64)
      return Lane::exactly(
          (APInt(64, A->Origin.Offset) - B->Origin.Offset).trunc(Op.Width));
    if (B->isExact())
      Origin = movedBy(A->Origin, -B->Bits);
    break;
  case Instruction::Or:
    if (B->isExact() && !B->Bits.intersects(A->Unspecified))
      Origin = movedBy(A->Origin, B->Bits & ~A->Bits);
    break;
  case Instruction::And:
    if (std::optional<int64_t> Offset = alignedOffset(*A, *B)) {
      Origin = A->Origin;
      Origin.Offset = *Offset;
    }
    break;
  default:
    break;
  }
  // Above 64 bits an offset cannot tell whether the address has wrapped.
  if (Op.Width > 64 && !isNear(Origin))
    return Result;
  return withOrigin(Result, Origin);
}

} // namespace iselfuzz::interp
