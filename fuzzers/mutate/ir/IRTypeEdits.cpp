// Edits of types: of numbers throughout, and of the pointers to one object.

#include "fuzzers/ir/Guards.h"
#include "fuzzers/mutate/ir/IRSpecimen.h"
#include "target/edit/Retyping.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::iredit {

using namespace irgen;

static std::optional<Retyping> anyRetyping(Draft &D, Type *Old) {
  if (Old->isVectorTy() && D.Rng.chance(0.5)) {
    unsigned Lanes = D.Rng.chance(0.1)
                         ? 0
                         : D.Types.pickLaneCount(Old->getScalarSizeInBits());
    if (Old->isScalableTy())
      Lanes = D.Rng.chance(0.5) ? 2 * laneCount(Old)
                                : std::max(laneCount(Old) / 2, 2U);
    if (Lanes == laneCount(Old))
      return std::nullopt;
    return Retyping{.OldLanes = laneCount(Old),
                    .NewLanes = Lanes,
                    .IsOfScalable = Old->isScalableTy()};
  }
  Type *New =
      D.Types.pickLike(Old, Old->isFPOrFPVectorTy() ? Floats : MultiBit);
  // Conditions have no other type.
  if (New == Old || Old->getScalarSizeInBits() == 1)
    return std::nullopt;
  return Retyping{Old->getScalarType(), New->getScalarType()};
}

/// To half or twice the width or the lanes.
static std::optional<Retyping> nextRetyping(Draft &D, Type *Old) {
  bool Grows = D.Rng.chance(0.5);
  auto Next = [&](unsigned Now, unsigned Least, unsigned Most) {
    return Now <= Least || (Grows && Now < Most) ? 2 * Now : Now / 2;
  };
  if (Old->isVectorTy() && D.Rng.chance(0.5))
    return Retyping{.OldLanes = laneCount(Old),
                    .NewLanes = Next(laneCount(Old), 3, 64),
                    .IsOfScalable = Old->isScalableTy()};
  Type *Lane = Old->getScalarType();
  if (Lane->isIntegerTy(1))
    return std::nullopt;
  if (Lane->isIntegerTy())
    return Retyping{Lane, D.B.getIntNTy(Next(Lane->getIntegerBitWidth(), 8,
                                             Old == Lane ? 128 : 64))};
  return Retyping{Lane, !Lane->isFloatTy() ? D.B.getFloatTy()
                        : Grows            ? D.B.getDoubleTy()
                                           : D.B.getHalfTy()};
}

/// Whether \p I stays valid, defined and cheap under \p Change.
static bool canRetype(const Instruction &I, const Retyping &Change) {
  constexpr unsigned MaxBits = 1024, MaxDividedBits = 128;
  auto Changes = [&](const Value *Part) {
    return Change.convert(Part->getType()) != Part->getType();
  };
  if (!Changes(&I) && none_of(I.operand_values(), Changes))
    return true;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (I.isAtomic() || isa<SwitchInst, VAArgInst>(I) ||
      (isa<CallBase>(I) &&
       (!Call || Call->getCalledFunction()->isTargetIntrinsic())))
    return false;
  Type *New = Change.convert(I.getType());
  if (New->isScalableTy() && New->getScalarSizeInBits() > 64)
    return false;
  if (isa<BitCastInst>(I))
    return CastInst::isBitCastable(Change.convert(I.getOperand(0)->getType()),
                                   New);
  return New->getPrimitiveSizeInBits().getKnownMinValue() <= MaxBits &&
         (!I.isIntDivRem() || New->getScalarSizeInBits() <= MaxDividedBits);
}

/// Sees that the object of \p Access, whose type has grown, is large enough.
static void makeRoom(Draft &D, Instruction &Access) {
  Type *Ty = getLoadStoreType(&Access);
  Use &Pointer = Access.getOperandUse(isa<StoreInst>(Access));
  Value *Object = getUnderlyingObject(Pointer);
  if (auto *Slot = dyn_cast<AllocaInst>(Object)) {
    if (Ty->isScalableTy() || Slot->getAllocatedType()->isScalableTy()) {
      if (Ty->isScalableTy() && isa<StoreInst>(Access))
        Slot->setAllocatedType(Ty);
      return;
    }
    uint64_t Old = D.layout().getTypeAllocSize(Slot->getAllocatedType());
    Slot->setAllocatedType(ArrayType::get(
        D.B.getInt8Ty(),
        (Slot == Pointer ? 0 : Old) + std::max(Old, D.Memory.sizeOf(Ty))));
  } else if (isa<GlobalVariable>(Object)) {
    D.B.SetInsertPoint(&Access);
    Place New = isa<LoadInst>(Access) ? D.Memory.source(Ty) : D.Memory.sink(Ty);
    Pointer = New.Pointer;
    if (auto *Load = dyn_cast<LoadInst>(&Access))
      Load->setAlignment(New.Alignment);
    else
      cast<StoreInst>(Access).setAlignment(New.Alignment);
  }
}

static bool retype(IRSpecimen &S,
                   std::optional<Retyping> (*Pick)(Draft &, Type *Old)) {
  std::optional<Retyping> Change;
  S.draft([&](Draft &D) {
    SmallVector<Type *> Types(make_filter_range(
        typesOf(D.function()), [](Type *Ty) { return Numbers.admits(Ty); }));
    return !Types.empty() && (Change = Pick(D, D.Rng.pick(Types))).has_value();
  });
  if (!Change || !all_of(instructions(*S.F), [&](const Instruction &I) {
        return canRetype(I, *Change);
      }))
    return false;

  SmallVector<Instruction *> Accesses;
  for (Instruction &I : instructions(*S.F))
    if (isa<LoadInst, StoreInst>(I))
      if (Type *Ty = getLoadStoreType(&I); Change->convert(Ty) != Ty) {
        I.setMetadata(LLVMContext::MD_range, nullptr);
        Accesses.push_back(&I);
      }
  Change->applyToBody(*S.F);
  S.changeSignature(Change->convert(S.F->getReturnType()));
  S.NeedsReparsing = true;
  return S.draft([&](Draft &D) {
    for (Instruction *Access : Accesses)
      makeRoom(D, *Access);
    for (Instruction *I : to_vector(make_pointer_range(instructions(*S.F))))
      if (I->isShift() || (I->isIntDivRem() && isa<Constant>(I->getOperand(1))))
        guard(D, *I, /*ConstantsOnly=*/true);
    return true;
  });
}

bool type(IRSpecimen &S) { return retype(S, anyRetyping); }
bool nextType(IRSpecimen &S) { return retype(S, nextRetyping); }

/// Gathers \p Pointer and the addresses made from it. False unless they serve
/// plain loads, and stores if \p MayWrite, and nothing else.
static bool gatherAddresses(Value &Pointer, bool MayWrite,
                            SmallVectorImpl<Value *> &Addresses) {
  Addresses.push_back(&Pointer);
  return all_of(Pointer.uses(), [&](Use &Operand) {
    auto &User = *cast<Instruction>(Operand.getUser());
    if (isa<GetElementPtrInst>(User))
      return User.getType()->isPointerTy() &&
             gatherAddresses(User, MayWrite, Addresses);
    return !User.isAtomic() &&
           (isa<LoadInst>(User) ||
            (MayWrite && isa<StoreInst>(User) && Operand.getOperandNo() == 1));
  });
}

/// Moves what a parameter points to.
static bool moveParameter(IRSpecimen &S) {
  if (S.F->arg_empty())
    return false;
  Argument &Parameter = *S.F->getArg(S.Rng.below(S.F->arg_size()));
  const AddressSpace &To = S.Rng.pick(S.Semantics.AddressSpaces);
  Type *Ty = PointerType::get(S.M.getContext(), To.Number);
  SmallVector<Value *> Addresses;
  if (!Parameter.getType()->isPointerTy() || Parameter.getType() == Ty ||
      Parameter.use_empty() || Parameter.hasPointeeInMemoryValueAttr() ||
      !gatherAddresses(Parameter, !To.ReadOnly, Addresses))
    return false;
  for (Value *Address : Addresses)
    Address->mutateType(Ty);
  S.changeSignature(S.F->getReturnType());
  return true;
}

/// Reaches the same memory through another space.
static bool castAccess(IRSpecimen &S) {
  Instruction *Access = S.pickInstruction(
      [](Instruction &I) { return isa<LoadInst, StoreInst>(I); });
  return Access && S.draft([&](Draft &D) {
    Use &Pointer = Access->getOperandUse(isa<StoreInst>(Access));
    Value *Old = Pointer;
    D.B.SetInsertPoint(Access);
    // Another access may write, so it must not seem constant.
    Pointer = D.Memory.castAddressSpace(Old, Places::Access::Write);
    return Pointer != Old;
  });
}

bool addressSpace(IRSpecimen &S) {
  return S.Semantics.AddressSpaces.size() > 1 &&
         (moveParameter(S) || castAccess(S));
}

} // namespace iselfuzz::iredit
