#include "fuzzers/ir/Places.h"

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Accesses through a parameter start within this many bytes of it.
static constexpr uint64_t MaxOffset = 192;

uint64_t Places::sizeOf(Type *Ty) const {
  return D.layout().getTypeStoreSize(Ty).getKnownMinValue();
}

Align Places::naturalAlignment(Type *Ty) const {
  return Align(std::min<uint64_t>(PowerOf2Ceil(sizeOf(Ty)),
                                  Ty->isScalableTy() ? 16 : 32));
}

Value *Places::pointerParameter(Access Use) {
  unsigned Number = D.Types.pickAddressSpace();
  const AddressSpace *Space = D.Semantics.addressSpace(Number);
  if (Space && Space->ReadOnly && Use != Access::Read)
    Number = 0;
  return D.addParameter(D.B.getPtrTy(Number));
}

Place Places::global(Type *Ty, Access Use) {
  SmallVector<unsigned, 4> Spaces;
  for (const AddressSpace &Space : D.Semantics.AddressSpaces)
    if (Space.HoldsGlobals && (Use == Access::Read || !Space.ReadOnly))
      Spaces.push_back(Space.Number);
  unsigned Space = Spaces.empty() ? D.layout().getDefaultGlobalsAddressSpace()
                                  : D.Rng.pick(Spaces);

  Constant *Initial = D.Rng.chance(0.5) ? D.wholeConstant(Ty) : nullptr;
  bool IsConstant = Use == Access::Read && D.Rng.chance(0.5);
  bool IsLocal = Initial && IsConstant && D.Rng.chance(0.5);
  auto *Global = new GlobalVariable(
      D.module(), Ty, IsConstant,
      IsLocal ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
      Initial, "g" + Twine(D.module().global_size()), nullptr,
      GlobalValue::NotThreadLocal, Space);
  Global->setAlignment(naturalAlignment(Ty));
  Global->setDSOLocal(IsLocal || D.Rng.chance(0.5));
  if (!D.Knobs.IsHosted || IsConstant || Space != 0 ||
      !D.Rng.chance(D.Knobs.ThreadLocal))
    return reach({Global, naturalAlignment(Ty)}, Use);
  Global->setThreadLocalMode(static_cast<GlobalValue::ThreadLocalMode>(
      D.Rng.between(GlobalValue::GeneralDynamicTLSModel,
                    GlobalValue::LocalExecTLSModel)));
  Draft::Scaffolding Hidden(D);
  return {D.B.CreateThreadLocalAddress(Global), naturalAlignment(Ty)};
}

/// Whole vectors, or a few lanes, away from the parameter \p Base.
Place Places::scalable(Value *&Base, Type *Ty) {
  if (!Base || !isByteSized(Ty))
    Base = D.addParameter(D.B.getPtrTy());
  Place At{Base,
           commonAlignment(naturalAlignment(Ty), sizeOf(Ty->getScalarType()))};
  if (!isByteSized(Ty))
    return {std::exchange(Base, nullptr), Align()};
  if (D.Rng.chance(0.5))
    return At;
  Type *IndexTy = D.layout().getIndexType(Base->getType());
  Draft::Scaffolding Hidden(D);
  if (D.Rng.chance(0.65))
    At.Pointer =
        D.B.CreateGEP(Ty, Base,
                      ConstantInt::getSigned(
                          IndexTy, D.Rng.pick({1, 1, 2, 3, -1, 7, 8, -9})));
  else
    At.Pointer = D.B.CreateGEP(Ty->getScalarType(), Base,
                               D.B.CreateAnd(D.parameter(IndexTy), 7));
  return At;
}

Value *Places::castAddressSpace(Value *Pointer, Access Use) {
  unsigned Home = Pointer->getType()->getPointerAddressSpace();
  const AddressSpace *From = D.Semantics.addressSpace(Home);
  if (!From || From->CastsTo.empty())
    return Pointer;
  const AddressSpace *To = D.Semantics.addressSpace(D.Rng.pick(From->CastsTo));
  if (!To || (To->ReadOnly && Use != Access::Read))
    return Pointer;
  // An aperture is separate memory, which an alloca or a global is not in.
  if (To->Widening == PointerWidening::Aperture && !isa<Argument>(Pointer))
    return Pointer;
  Value *Cast = D.B.CreateAddrSpaceCast(Pointer, D.B.getPtrTy(To->Number));
  if (is_contained(To->CastsTo, Home) && D.Rng.chance(0.2))
    return D.B.CreateAddrSpaceCast(Cast, Pointer->getType());
  return Cast;
}

/// Perhaps through another address space, and perhaps claiming less alignment.
Place Places::reach(Place Object, Access Use) {
  Draft::Scaffolding Hidden(D);
  if (D.Rng.chance(D.Knobs.AddressSpaceCast))
    Object.Pointer = castAddressSpace(Object.Pointer, Use);
  if (Use != Access::Atomic && D.Rng.chance(0.3))
    Object.Alignment = Align(1ULL << D.Rng.below(Log2(Object.Alignment) + 1));
  return Object;
}

Place Places::offset(Place From, uint64_t Bytes) {
  if (Bytes == 0)
    return From;
  Draft::Scaffolding Hidden(D);
  Type *IndexTy = D.layout().getIndexType(From.Pointer->getType());
  GEPNoWrapFlags Flags =
      D.Rng.chance(0.5) ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::none();
  return {D.B.CreatePtrAdd(From.Pointer, ConstantInt::get(IndexTy, Bytes), "",
                           Flags),
          commonAlignment(From.Alignment, Bytes)};
}

Place Places::anywhereIn(Value *Base, Type *Ty, Access Use) {
  Place At = reach({Base, naturalAlignment(Ty)}, Use);
  uint64_t Step = At.Alignment.value();
  if (D.Rng.chance(0.5))
    At = offset(
        At, Step * D.Rng.below(std::min<uint64_t>(MaxOffset / 2 / Step, 8)));
  if (Step > 16 || !D.Rng.chance(0.12))
    return At;

  // A scaled index in [0, 3], or in [-4, -1] from further on.
  Type *IndexTy = D.Types.pick(Ints.scalars().widths(4, 128));
  Value *Index = D.parameter(IndexTy);
  Draft::Scaffolding Hidden(D);
  if (D.Rng.chance(0.3)) {
    At = offset(At, 4 * Step);
    Index = D.B.CreateOr(Index, ConstantInt::getSigned(IndexTy, -4));
  } else {
    Index = D.B.CreateAnd(Index, 3);
  }
  At.Pointer =
      D.B.CreateGEP(ArrayType::get(D.B.getInt8Ty(), Step), At.Pointer, Index);
  return At;
}

Place Places::nextIn(Stretch &Free, Type *Ty, Access Use) {
  if (!Free.Base || Free.Used > MaxOffset)
    Free = {pointerParameter(Use), 0};
  Place Start = reach({Free.Base, naturalAlignment(Ty)}, Use);
  uint64_t Offset = alignTo(Free.Used, Start.Alignment);
  Free.Used = Offset + sizeOf(Ty);
  return offset(Start, Offset);
}

Place Places::source(Type *Ty) {
  if (Ty->isScalableTy())
    return scalable(ScalableInput, Ty);
  if (D.Rng.chance(D.Knobs.Global))
    return global(Ty, Access::Read);
  // What is in the padding bits must suit this type, so no other may read them.
  if (!isByteSized(Ty))
    return nextIn(PaddedInput, Ty, Access::Read);
  if (!Input || (D.hasRoomForParameters() && D.Rng.chance(0.4)))
    Input = pointerParameter(Access::Read);
  return anywhereIn(Input, Ty, Access::Read);
}

Place Places::sink(Type *Ty) {
  if (Value *Own = nullptr; Ty->isScalableTy())
    return scalable(Own, Ty);
  if (D.Rng.chance(D.Knobs.Global))
    return global(Ty, Access::Write);
  return nextIn(Output, Ty, Access::Write);
}

Place Places::shared(Type *Ty, bool Atomic) {
  if (Ty->isScalableTy())
    return scalable(ScalableShared, Ty);
  Access Use = Atomic ? Access::Atomic : Access::Write;
  if (D.Rng.chance(D.Knobs.Global))
    return global(Ty, Use);
  // Backends offer only plain accesses through non-integral pointers.
  while (!Shared || D.layout().isNonIntegralPointerType(Shared->getType()))
    Shared = pointerParameter(Use);
  return anywhereIn(Shared, Ty, Use);
}

Place Places::scratch(Type *Ty) {
  if (D.Rng.chance(0.35))
    return isByteSized(Ty) ? shared(Ty) : sink(Ty);
  BasicBlock &Entry = D.function().getEntryBlock();
  auto *Slot = new AllocaInst(Ty, D.layout().getAllocaAddrSpace(), nullptr,
                              naturalAlignment(Ty));
  Slot->insertInto(&Entry, Entry.begin());
  return reach({Slot, Slot->getAlign()}, Access::Write);
}

LoadInst *Places::load(Type *Ty, Place From) {
  return D.B.CreateAlignedLoad(Ty, From.Pointer, From.Alignment,
                               D.Rng.chance(D.Knobs.Volatile));
}

StoreInst *Places::store(Value *Stored, Place To) {
  return D.B.CreateAlignedStore(Stored, To.Pointer, To.Alignment,
                                D.Rng.chance(D.Knobs.Volatile));
}

} // namespace iselfuzz::irgen
