#include "oracles/accesses/Demands.h"

#include "oracles/accesses/TargetRules.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

using enum AtomicOrdering;

namespace {
/// What LLVM's four classes of access share, without a common base.
struct Operands {
  Type *Ty;
  unsigned Space;
  Align Alignment;
  AtomicOrdering Ordering;
};
} // namespace

static std::optional<Operands> operandsOf(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return {{I.getType(), Load->getPointerAddressSpace(), Load->getAlign(),
             Load->getOrdering()}};
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return {{Store->getValueOperand()->getType(),
             Store->getPointerAddressSpace(), Store->getAlign(),
             Store->getOrdering()}};
  if (const auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return {{I.getType(), RMW->getPointerAddressSpace(), RMW->getAlign(),
             RMW->getOrdering()}};
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return {{Exchange->getNewValOperand()->getType(),
             Exchange->getPointerAddressSpace(), Exchange->getAlign(),
             Exchange->getSuccessOrdering()}};
  return std::nullopt;
}

std::optional<AccessKind> accessKindOf(const Instruction &I) {
  std::optional<Operands> Parts = operandsOf(I);
  if (!Parts)
    return std::nullopt;
  TypeSize Size = I.getModule()->getDataLayout().getTypeStoreSize(Parts->Ty);
  return AccessKind{.Reads = !isa<StoreInst>(I),
                    .Writes = !isa<LoadInst>(I),
                    .IsVolatile = I.isVolatile(),
                    .IsAtomic = I.isAtomic(),
                    .Size = Size.isScalable() ? 0 : Size.getFixedValue(),
                    .Ordering = Parts->Ordering};
}

std::string describe(const AccessKind &Kind) {
  std::string Text = Kind.IsVolatile ? "volatile " : "";
  if (Kind.IsAtomic)
    Text += std::string(toIRString(Kind.Ordering)) + " ";
  if (!Kind.isMarked())
    Text += "plain ";
  Text += !Kind.Writes ? "read" : !Kind.Reads ? "write" : "update";
  if (Kind.Size)
    Text += formatv(" of {0} byte{1}", Kind.Size, Kind.Size > 1 ? "s" : "");
  return (StringRef("au").contains(Text.front()) ? "an " : "a ") + Text;
}

DenseMap<const Instruction *, unsigned> numberInstructions(const Function &F) {
  DenseMap<const Instruction *, unsigned> Numbers;
  for (const Instruction &I : instructions(F))
    Numbers.try_emplace(&I, Numbers.size());
  return Numbers;
}

static bool isSamePlace(const OrderedAccess &A, const OrderedAccess &B) {
  return A.Place && A.Place.Object == B.Place.Object &&
         A.Place.Offset == B.Place.Offset;
}

/// Another thread need never run between two accesses. So a load may take the
/// value of the access before it, and the next store may stand for a write.
static bool mayMerge(ArrayRef<OrderedAccess> All, size_t Index) {
  const OrderedAccess &Made = All[Index];
  if (isa<LoadInst>(Made.By))
    return Index > 0 && isSamePlace(Made, All[Index - 1]);
  return Index + 1 < All.size() && isSamePlace(Made, All[Index + 1]) &&
         !isa<LoadInst>(All[Index + 1].By);
}

AccessList
listAccesses(const RefOutcome &Run,
             const DenseMap<const Instruction *, unsigned> &Numbers) {
  AccessList List;
  for (auto [Index, Made] : enumerate(Run.Accesses))
    if (!Made.By)
      List.emplace_back();
    else
      List.push_back(
          {Numbers.lookup(Made.By),
           Made.By->isAtomic() && (Made.IsUnshared || Made.MayBeIdle ||
                                   mayMerge(Run.Accesses, Index))});
  return List;
}

/// The LangRef forbids splitting "target-legal" accesses, and leaves open which
/// those are. These are the ones that are beyond doubt.
static bool isPlainlyLegal(const Instruction &I, const Operands &Parts,
                           const TargetLowering &Lowering, Selector Which) {
  const DataLayout &Layout = I.getModule()->getDataLayout();
  Type *Ty = Parts.Ty;
  if (I.isAtomic() || !Ty->isSingleValueType() || Ty->isScalableTy() ||
      !Layout.typeSizeEqualsStoreSize(Ty->getScalarType()))
    return false;
  // An ABI that aligns a type to less, as AVR's does i16, expects pieces.
  uint64_t Size = Layout.getTypeStoreSize(Ty);
  if (!isPowerOf2_64(Size) || Parts.Alignment < Size ||
      Layout.getABITypeAlign(Ty) < Size)
    return false;
  auto IsLegal = [&](EVT VT) {
    return Lowering.isOperationLegal(isa<LoadInst>(I) ? ISD::LOAD : ISD::STORE,
                                     VT);
  };
  // So does a half that is moved as such an integer.
  if (!Ty->isVectorTy() &&
      Layout.getABIIntegerTypeAlignment(8 * Size) >= Size &&
      (8 * Size <= std::min(32U, Layout.getLargestLegalIntTypeSizeInBits()) ||
       IsLegal(EVT::getIntegerVT(I.getContext(), 8 * Size))))
    return true;
  // GlobalISel has its own rules, and no floating-point types.
  return Which != Selector::GlobalISel && !Ty->isPtrOrPtrVectorTy() &&
         IsLegal(Lowering.getValueType(Layout, Ty));
}

/// Whether no fold can leave \p Load without a use.
static bool isSurelyUsed(const Instruction &Load) {
  return any_of(Load.users(), [&](const User *Each) {
    const auto *Use = cast<Instruction>(Each);
    return Use->getParent() == Load.getParent() &&
           (isa<ReturnInst>(Use) || (isa<StoreInst>(Use) && Use->isVolatile()));
  });
}

/// A pass may trace a generic pointer back to the space that it was cast from.
static bool mayBePrivate(const Instruction &I, unsigned Space,
                         const Triple &Machine) {
  return isThreadPrivate(Machine, Space) ||
         (Space == 0 &&
          any_of(instructions(I.getFunction()), [&](const Instruction &Each) {
            const auto *Cast = dyn_cast<AddrSpaceCastInst>(&Each);
            return Cast && isThreadPrivate(Machine, Cast->getSrcAddressSpace());
          }));
}

static AtomicOrdering orderingToKeep(const Instruction &I,
                                     const Operands &Parts,
                                     const MachineFunction &MF) {
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  if (!isStrongerThanUnordered(Parts.Ordering) ||
      (isa<LoadInst>(I) && Parts.Ordering == Monotonic && !isSurelyUsed(I)) ||
      mayBePrivate(I, Parts.Space, Subtarget.getTargetTriple()) ||
      MF.getTarget().Options.ThreadModel == ThreadModel::Single ||
      !Subtarget.enableAtomicExpand())
    return NotAtomic;
  if (getAtomicSyncScopeID(&I) == SyncScope::SingleThread ||
      Subtarget.getTargetLowering()->shouldInsertFencesForAtomic(&I))
    return Monotonic;
  return Parts.Ordering;
}

std::vector<Demand> demandsOf(const Function &Program,
                              const MachineFunction &MF, Selector Which) {
  const TargetLowering &Lowering = *MF.getSubtarget().getTargetLowering();
  std::vector<Demand> All;
  for (const Instruction &I : instructions(Program)) {
    Demand &Asked = All.emplace_back();
    std::optional<Operands> Parts = operandsOf(I);
    if (Parts && (I.isVolatile() || I.isAtomic()) && !Parts->Ty->isEmptyTy())
      Asked = {*accessKindOf(I), isPlainlyLegal(I, *Parts, Lowering, Which),
               orderingToKeep(I, *Parts, MF)};
  }
  return All;
}

bool mayGainVolatileAccesses(const Function &Program, bool IsLifted) {
  const Module &M = *Program.getParent();
  bool IsMasked = masksBranches(Triple(M.getTargetTriple()));
  // Any function of the module may be inlined.
  return any_of(M, [&](const Function &F) {
    if (F.hasStackProtectorFnAttr() || F.hasPersonalityFn() || F.hasGC() ||
        F.isTargetIntrinsic() || (IsMasked && F.size() > 1))
      return true;
    // The lifter drops the flag of a volatile G_MEMCPY.
    return IsLifted && any_of(instructions(F), IsaPred<MemIntrinsic>);
  });
}

} // namespace iselfuzz
