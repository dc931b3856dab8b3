#include "oracles/interp/memory/Promises.h"

#include "support/compat/IR.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::interp {

static ModRefInfo effectOf(const Access &Made) {
  return Made.IsWrite ? ModRefInfo::Mod : ModRefInfo::Ref;
}

static bool permits(ModRefInfo Allowed, const Access &Made) {
  return isModOrRefSet(Allowed & effectOf(Made));
}

void Promises::mayBreak(StringRef Promise) {
  Run.inconclusive("a memory access may break the promise of " + Promise);
}

void Promises::enterCall(const Function &Callee, const CallBase *Site,
                         MutableArrayRef<RefValue> Args, Frames Stack) {
  MemoryEffects Effects = Callee.getMemoryEffects();
  if (Site)
    Effects &= Site->getMemoryEffects();
  uint32_t First = Parameters.size();
  SmallVector<Unwritten, 0> Owed;
  for (auto [Index, Arg] : enumerate(Args)) {
    if (!Arg.Ty->isPtrOrPtrVectorTy())
      continue;
    AttributeSet Sets[] = {Callee.getAttributes().getParamAttrs(Index),
                           Site ? Site->getAttributes().getParamAttrs(Index)
                                : AttributeSet()};
    Parameter Promised;
    ConstantRangeList Initialized;
    for (AttributeSet Set : Sets) {
      if (isDeadOnReturn(Set))
        Run.unsupported("dead_on_return");
      if (Set.hasAttribute(Attribute::ReadNone))
        Promised.Allowed = ModRefInfo::NoModRef;
      if (Set.hasAttribute(Attribute::ReadOnly))
        Promised.Allowed &= ModRefInfo::Ref;
      if (Set.hasAttribute(Attribute::WriteOnly))
        Promised.Allowed &= ModRefInfo::Mod;
      Promised.NoAlias |= Set.hasAttribute(Attribute::NoAlias);
      Promised.IfKept &= effectsAfterCall(Set, /*IsResult=*/false);
      Promised.IfReturned &= effectsAfterCall(Set, /*IsResult=*/true);
      if (Set.hasAttribute(Attribute::Initializes))
        for (const ConstantRange &Range :
             Set.getAttribute(Attribute::Initializes).getInitializes())
          Initialized.insert(Range);
    }
    if (Effects == MemoryEffects::unknown() && !Promised.NoAlias &&
        isModAndRefSet(Promised.Allowed & Promised.IfKept) &&
        Initialized.empty())
      continue;
    for (Lane &Pointer : Arg.Lanes) {
      if (!Initialized.empty()) {
        if (!Pointer.Origin || !isInt<32>(Pointer.Origin.Offset))
          mayBreak("initializes");
        Owed.push_back({static_cast<uint32_t>(Parameters.size()),
                        Pointer.Origin.Offset, Initialized});
      }
      if (!Pointer.Origin || !Run.reserve(2 * sizeof(Parameter)))
        continue;
      Promised.Outer = Pointer.Origin.Via;
      Promised.Object = Pointer.Origin.Object;
      Parameters.push_back(Promised);
      Pointer.Origin.Via = Parameters.size();
    }
  }
  Calls.push_back({Effects, Stack, Site && Site->isTailCall(), First,
                   static_cast<uint32_t>(Parameters.size()), std::move(Owed)});
}

/// Puts one entry in the place of all that \p Pointer went through since \p
/// Left began, so that it differs from the copies that were kept.
void Promises::markReturned(Provenance &Pointer, const Call &Left) {
  if (Pointer.Via <= Left.FirstParameter || !Run.reserve(2 * sizeof(Parameter)))
    return;
  Parameter Returned;
  Returned.Outer = Pointer.Via;
  Returned.HasReturned = true;
  while (Returned.Outer > Left.FirstParameter && Run.spend(1)) {
    const Parameter &Passed = Parameters[Returned.Outer - 1];
    Returned.IfKept &= Passed.HasReturned ? Passed.IfKept : Passed.IfReturned;
    Returned.Outer = Passed.Outer;
  }
  Parameters.push_back(std::move(Returned));
  Pointer.Via = Parameters.size();
}

void Promises::leaveCall(RefValue &Result) {
  Call Left = Calls.pop_back_val();
  for (const Unwritten &Owed : Left.Owed)
    if (!Owed.Ranges.empty())
      Run.inconclusive("a function may break the promise of initializes");
  for (Lane &Each : Result.Lanes)
    markReturned(Each.Origin, Left);
  for (uint32_t Index : seq(Left.FirstParameter, Left.EndParameter)) {
    Parameters[Index].HasReturned = true;
    Run.release(Parameters[Index].Done.getMemorySize());
    Parameters[Index].Done = decltype(Parameter::Done)();
  }
}

bool Promises::wentThrough(const Provenance &Pointer, uint32_t Index) {
  uint32_t Via = Pointer.Via;
  while (Via > Index + 1 && Run.spend(1))
    Via = Parameters[Via - 1].Outer;
  return Via == Index + 1;
}

void Promises::checkNoAlias(Parameter &Promised, bool Through,
                            const Access &Made) {
  size_t Before = Promised.Done.getMemorySize();
  for (uint64_t Byte = 0; Byte < Made.Size; ++Byte) {
    auto &Done = Promised.Done[Made.Where.Offset + Byte];
    Done[Through] |= effectOf(Made);
    if (isModOrRefSet(Done[!Through]) && isModSet(Done[0] | Done[1]))
      return mayBreak("noalias");
  }
  Run.reserve(Promised.Done.getMemorySize() - Before);
}

void Promises::checkInitializes(Unwritten &Owed, const Access &Made) {
  if (!Run.spend(Owed.Ranges.size()) || !wentThrough(Made.Where, Owed.Index))
    return;
  APInt First(64, Made.Where.Offset - Owed.Start, /*isSigned=*/true);
  APInt End = First + Made.Size;
  if (none_of(Owed.Ranges, [&](const ConstantRange &Range) {
        return Range.getLower().slt(End) && First.slt(Range.getUpper());
      }))
    return;
  if (!Made.IsWrite || !Made.By || Made.By->isVolatile() || Made.By->isAtomic())
    return mayBreak("initializes");
  Owed.Ranges.subtract(ConstantRange(First, End));
}

void Promises::checkCall(Call &Active, const Access &Made) {
  // An empty struct is loaded and stored without touching a byte.
  if (Made.Size != 0)
    for (Unwritten &Owed : Active.Owed)
      checkInitializes(Owed, Made);
  uint32_t Object = Made.Where.Object;
  bool IsArgument = false;
  for (uint32_t Index : seq(Active.FirstParameter, Active.EndParameter)) {
    Parameter &Promised = Parameters[Index];
    if (Promised.Object != Object)
      continue;
    bool Through = wentThrough(Made.Where, Index);
    IsArgument |= Through;
    if (Through && !permits(Promised.Allowed, Made))
      mayBreak("readonly, writeonly or readnone");
    if (Promised.NoAlias)
      checkNoAlias(Promised, Through, Made);
  }
  if ((Made.IsOnStack || Made.IsOnHeap) && Object >= Active.Stack.Callee)
    return;
  if (Made.IsOnStack && Active.IsTail && Object >= Active.Stack.Caller)
    mayBreak("a tail call");
  if (!permits(Active.Effects.getModRef(Made.IsInaccessible
                                            ? IRMemLocation::InaccessibleMem
                                        : IsArgument ? IRMemLocation::ArgMem
                                                     : IRMemLocation::Other),
               Made))
    mayBreak("memory(...)");
}

/// Whether a !tbaa tag has more than its base type, access type and offset: a
/// flag for constant memory, or the sizes of the newer format.
static bool mayMarkConstant(const MDNode *Tag) {
  return Tag && Tag->getNumOperands() > 3;
}

/// Judges by whole objects, which is coarser than it need be.
void Promises::checkInvariance(const Access &Made) {
  uint32_t Object = Made.Where.Object;
  if (Made.IsWrite)
    Written.insert(Object);
  else if (Made.IsInvariant ||
           (Made.By &&
            (Made.By->hasMetadata(LLVMContext::MD_invariant_load) ||
             mayMarkConstant(Made.By->getMetadata(LLVMContext::MD_tbaa)))))
    Invariant.insert(Object);
  if (Invariant.contains(Object) && Written.contains(Object))
    mayBreak("an invariant load");
}

static bool worksLaneByLane(const User &Each) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&Each))
    return isTriviallyVectorizable(Call->getIntrinsicID());
  return isa<UnaryOperator, BinaryOperator, CmpInst, SelectInst, CastInst>(
             Each) &&
         !isa<BitCastInst>(Each);
}

/// Which of the first \p Count lanes of \p Vector are of any use. Empty if that
/// may be all.
static SmallBitVector usedLanes(const Value &Vector, unsigned Count,
                                unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  SmallBitVector Used(Count);
  for (const User *Each : Vector.users()) {
    const auto *Call = dyn_cast<IntrinsicInst>(Each);
    if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(Each);
        Shuffle && Shuffle->getOperand(1) != &Vector) {
      for (unsigned Index : Shuffle->getShuffleMask())
        if (Index < Count)
          Used.set(Index);
    } else if (Call &&
               Call->getCalledFunction()->getName().contains(".deinterleave") &&
               all_of(Call->users(), IsaPred<ExtractValueInst>)) {
      for (const User *Member : Call->users())
        for (unsigned Index = cast<ExtractValueInst>(Member)->getIndices()[0];
             Index < Count; Index += Call->getType()->getStructNumElements())
          Used.set(Index);
    } else if (isa<ExtractElementInst>(Each) &&
               isa<ConstantInt>(Each->getOperand(1))) {
      uint64_t Index =
          cast<ConstantInt>(Each->getOperand(1))->getLimitedValue();
      if (Index < Count)
        Used.set(Index);
    } else {
      SmallBitVector Later;
      if (Depth < MaxDepth && worksLaneByLane(*Each))
        Later = usedLanes(*Each, Count, Depth + 1);
      if (Later.empty())
        return {};
      Used |= Later;
    }
  }
  return Used;
}

bool Promises::keepsTags(const Access &Made) {
  AAMDNodes Given = Made.By->getAAMetadata();
  // The vectoriser loads whole structs, with the tag of the members that it
  // uses.
  SmallBitVector Used;
  uint64_t Size = Made.By->getType()->getScalarSizeInBits() / 8;
  if (IsHosted && Given && Size && Made.By->getType()->isVectorTy()) {
    if (isa<LoadInst>(Made.By))
      Used = usedLanes(*Made.By, Made.Size / Size);
    else if (SmallBitVector Some = usedLanes(*Made.By, CurrentLane + 1);
             !Some.empty() && !Some[CurrentLane])
      return true;
  }
  if (Used.empty())
    return Tags.admit(Given, Made.IsWrite, Made.Where, Made.Size);
  return all_of(Used.set_bits(), [&](unsigned Index) {
    Provenance Where = Made.Where;
    Where.Offset += static_cast<int64_t>(Index * Size);
    return Tags.admit(Given, Made.IsWrite, Where, Size);
  });
}

void Promises::check(const Access &Made) {
  for (uint32_t Via = Made.Where.Via; Via && Run.spend(1);
       Via = Parameters[Via - 1].Outer)
    if (Parameters[Via - 1].HasReturned &&
        !permits(Parameters[Via - 1].IfKept, Made))
      mayBreak("captures(...)");
  for (Call &Active : Calls)
    checkCall(Active, Made);
  // An intrinsic may become a tail call of a library function.
  if (const auto *Site = dyn_cast_or_null<CallInst>(Made.By))
    if (Site->isTailCall() && Made.IsOnStack &&
        Made.Where.Object >= Calls.back().Stack.Callee)
      mayBreak("a tail call");
  // It lets a generic access ignore the spaces that lie in an aperture.
  if (Made.Where.InAperture && Made.By &&
      Made.By->hasMetadata("noalias.addrspace"))
    mayBreak("!noalias.addrspace");
  checkInvariance(Made);
  if (Made.By && !keepsTags(Made))
    mayBreak("!tbaa or !noalias");
}

} // namespace iselfuzz::interp
