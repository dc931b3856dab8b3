#include "fuzzers/ir/TypePicker.h"

#include "support/compat/Triple.h"
#include "target/profile/ProgramFilter.h"

#include "llvm/IR/Instructions.h"

#include <algorithm>

namespace iselfuzz::irgen {

static unsigned kindOf(Type *Ty) {
  if (Ty->isIntOrIntVectorTy())
    return TypeSet::Integer;
  if (Ty->getScalarType()->isIEEELikeFPTy() || Ty->isX86_FP80Ty())
    return TypeSet::Float;
  return Ty->isPtrOrPtrVectorTy() ? TypeSet::Pointer : 0;
}

static bool admitsWidth(const TypeSet &Set, unsigned Width) {
  return Width >= Set.MinWidth && Width <= Set.MaxWidth &&
         Width % Set.WidthMultiple == 0;
}

bool TypeSet::admits(Type *Ty) const {
  if (!(Kinds & kindOf(Ty)) || (Ty->isScalableTy() && !MayScale) ||
      Form == (Ty->isVectorTy() ? Lanes::Scalar : Lanes::Vector))
    return false;
  return kindOf(Ty) != Integer || admitsWidth(*this, Ty->getScalarSizeInBits());
}

unsigned laneCount(Type *Ty) {
  auto *Vector = dyn_cast<VectorType>(Ty);
  return Vector ? Vector->getElementCount().getKnownMinValue() : 1;
}

bool isNative(Type *Ty) {
  if (!isPowerOf2_32(laneCount(Ty)))
    return false;
  return !Ty->isIntOrIntVectorTy() ||
         is_contained({1U, 8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits());
}

bool isByteSized(Type *Ty) { return Ty->getScalarSizeInBits() % 8 == 0; }

Type *TypePicker::floatOfWidth(unsigned Width) const {
  LLVMContext &Context = M.getContext();
  switch (Width) {
  case 16:
    return Type::getHalfTy(Context);
  case 32:
    return Type::getFloatTy(Context);
  case 64:
    return Type::getDoubleTy(Context);
  case 128:
    // It needs a runtime library, which GPU backends do without by design.
    return isGPU(Triple(M.getTargetTriple())) ? nullptr
                                              : Type::getFP128Ty(Context);
  default:
    return nullptr;
  }
}

TypePicker::TypePicker(const Module &M, const TargetSemantics &Semantics,
                       const IRKnobs &Knobs, Random &Rng)
    : M(M), Semantics(Semantics), Knobs(Knobs), Rng(Rng),
      NativeOnly(Rng.chance(Knobs.NativeProgram)) {}

unsigned TypePicker::pickWidth(const TypeSet &Set, bool IsLane) {
  static constexpr unsigned NativeScalars[] = {8,  16, 32, 32, 32,
                                               64, 64, 64, 8,  16};
  static constexpr unsigned NativeLanes[] = {8, 8, 16, 16, 32, 32, 64};
  static constexpr unsigned Narrow[] = {1,  1,  2,  3,  4,  4,  7,  9,  12, 14,
                                        15, 17, 24, 31, 33, 35, 40, 48, 56, 63};
  static constexpr unsigned Wide[] = {65,  65,  72,  80,  96,  96,  127, 128,
                                      128, 128, 129, 160, 192, 256, 384, 512};
  // The tables suit 64-bit machines.
  unsigned Word = M.getDataLayout().getLargestLegalIntTypeSizeInBits();
  for (unsigned Try = 0; Try != 16; ++Try) {
    unsigned Width;
    if (Word != 0 && Word != 64 && !IsLane && Rng.chance(0.3))
      Width = Rng.pick({Word, Word, 2 * Word});
    else if (!goesOdd())
      Width = IsLane ? Rng.pick(NativeLanes) : Rng.pick(NativeScalars);
    else if (Rng.chance(Knobs.WideInteger * (IsLane ? 0.36 : 1)))
      Width = Rng.chance(0.85) ? Rng.pick(Wide) : Rng.between(65, 512);
    else
      Width = Rng.chance(0.75) ? Rng.pick(Narrow) : Rng.between(1, 64);
    if (admitsWidth(Set, Width) &&
        (!Knobs.Limits || Knobs.Limits->hasInteger(Width)))
      return Width;
  }
  return std::min<unsigned>(PowerOf2Ceil(Set.MinWidth), Set.MaxWidth);
}

unsigned TypePicker::pickAddressSpace() {
  if (Semantics.AddressSpaces.empty() || !Rng.chance(Knobs.OtherAddressSpace))
    return 0;
  return Rng.pick(Semantics.AddressSpaces).Number;
}

Type *TypePicker::pickScalar(const TypeSet &Set, bool IsLane) {
  LLVMContext &Context = M.getContext();
  if (Set.Kinds == TypeSet::Pointer ||
      (Set.Kinds & TypeSet::Pointer && Rng.chance(0.08))) {
    unsigned Space = pickAddressSpace();
    // The bits of such a pointer mean nothing, so it is no use as a value.
    if (M.getDataLayout().isNonIntegralAddressSpace(Space))
      Space = 0;
    return PointerType::get(Context, Space);
  }
  if (Set.Kinds == TypeSet::Float ||
      (Set.Kinds & TypeSet::Float && Rng.chance(0.25))) {
    if (Rng.chance(Knobs.SmallFloat))
      return Rng.chance(0.5) ? floatOfWidth(16) : Type::getBFloatTy(Context);
    if (!IsLane && Triple(M.getTargetTriple()).isX86() && Rng.chance(0.15))
      return Type::getX86_FP80Ty(Context);
    if (!goesOdd())
      return floatOfWidth(Rng.pick({16, 32, 32, 32, 64, 64}));
    Type *Ty = floatOfWidth(Rng.pick({16, 16, 32, 64, 128}));
    return Ty && !Rng.chance(0.2) ? Ty : Type::getBFloatTy(Context);
  }
  return IntegerType::get(Context, pickWidth(Set, IsLane));
}

unsigned TypePicker::pickLaneCount(unsigned LaneWidth) {
  if (Knobs.HasSingleLanes)
    return 1;
  if (goesOdd())
    return Rng.pick({1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 16, 17});
  unsigned Register =
      Rng.pick({32, 64, 64, 64, 128, 128, 128, 128, 128, 128, 256, 256, 512});
  if (const auto &Bits = Knobs.VectorBits)
    Register = 1U << Rng.between(Log2_32(Bits->first), Log2_32(Bits->second));
  return std::max<unsigned>(Register / PowerOf2Ceil(std::max(LaneWidth, 8U)),
                            2);
}

Type *TypePicker::pickVector(Type *LaneTy, bool MayScale) {
  unsigned Width = M.getDataLayout().getTypeSizeInBits(LaneTy);
  if (!MayScale || !Rng.chance(Knobs.Scalable))
    return FixedVectorType::get(LaneTy, pickLaneCount(Width));
  if (goesOdd() && Rng.chance(0.2))
    return ScalableVectorType::get(LaneTy, Rng.pick({1, 1, 3, 6}));
  unsigned Least = Rng.pick({32, 64, 64, 128, 128, 128, 128, 256, 512});
  return ScalableVectorType::get(
      LaneTy, std::max<unsigned>(Least / PowerOf2Ceil(std::max(Width, 8U)), 2));
}

bool TypePicker::accepts(const TypeSet &Set, Type *Ty) {
  if (!Set.admits(Ty) || (Knobs.Limits && !Knobs.Limits->has(Ty)))
    return false;
  return M.getDataLayout().getTypeSizeInBits(Ty).getKnownMinValue() <=
             Set.CheapBits ||
         Rng.chance(Knobs.CostlyType);
}

bool TypePicker::mayPick(const TypeSet &Set) const {
  return !Knobs.Limits ||
         ((Set.Kinds != TypeSet::Float || Knobs.Limits->hasFloats()) &&
          (Set.Form != TypeSet::Lanes::Vector || Knobs.Limits->hasVectors()));
}

/// Chance alone would seldom hit on a type that a profile names, such as i20,
/// or on one that a target's intrinsic takes. Null if there is none.
Type *TypePicker::pickFavoured(const TypeSet &Set) {
  SmallVector<Type *> Favoured;
  if (Knobs.Limits)
    Favoured = Knobs.Limits->namedTypes(M.getContext());
  for (const CallInst *Model : Knobs.TargetCalls)
    for (const Value *Operand : Model->args())
      if (!isa<Constant>(Operand) && !Operand->getType()->isPointerTy())
        Favoured.append(Operand->getType()->isVectorTy() ? 3 : 1,
                        Operand->getType());
  erase_if(Favoured, [&](Type *Ty) { return !Set.admits(Ty); });
  return Favoured.empty() || !Rng.chance(Knobs.Limits ? 0.7 : 0.95)
             ? nullptr
             : Rng.pick(Favoured);
}

Type *TypePicker::pick(const TypeSet &Set) {
  if (Type *Favoured = pickFavoured(Set))
    return Favoured;
  constexpr unsigned TriesWithinLimits = 24;
  for (unsigned Try = 0;; ++Try) {
    bool IsVector = Set.Form == TypeSet::Lanes::Any
                        ? Rng.chance(Knobs.Vector)
                        : Set.Form == TypeSet::Lanes::Vector;
    Type *Ty = pickScalar(Set, IsVector);
    if (IsVector)
      Ty = pickVector(Ty, Set.MayScale);
    if (Knobs.Limits && Try >= TriesWithinLimits ? Set.admits(Ty)
                                                 : accepts(Set, Ty))
      return Ty;
  }
}

Type *TypePicker::pickLike(Type *Like, const TypeSet &Set) {
  Type *Ty = nullptr;
  // The lane count may leave no cheap choice.
  for (unsigned Try = 0; Try != 4 && !(Ty && accepts(Set, Ty)); ++Try)
    Ty = Like->getWithNewType(pickScalar(Set, Like->isVectorTy()));
  return Ty;
}

Type *TypePicker::pickSameSize(Type *Ty) {
  unsigned Bits = Ty->getPrimitiveSizeInBits().getKnownMinValue();
  SmallVector<Type *, 16> Choices;
  auto Offer = [&](Type *Lane, unsigned Lanes) {
    if (!Lane)
      return;
    bool Scales = Ty->isScalableTy();
    if (Scales && (Lanes == 1 || !isNative(Lane) || Bits / Lanes < 8))
      return;
    Type *Choice = Lanes == 1 ? Lane : VectorType::get(Lane, Lanes, Scales);
    if (Choice != Ty && (!NativeOnly || isNative(Choice)) &&
        (!Knobs.Limits || Knobs.Limits->has(Choice)))
      Choices.push_back(Choice);
  };
  for (unsigned Lanes = 1; Lanes <= std::min(Bits, 64U); ++Lanes) {
    if (Bits % Lanes != 0 || Bits / Lanes > Ints.MaxWidth)
      continue;
    Offer(IntegerType::get(M.getContext(), Bits / Lanes), Lanes);
    Offer(floatOfWidth(Bits / Lanes), Lanes);
  }
  return Choices.empty() ? Ty : Rng.pick(Choices);
}

} // namespace iselfuzz::irgen
