// The smallest edits, for the mutants of a test: a patch that is right for its
// own test is often wrong one step away. They add no guards, which would hide
// the test's pattern, and leave it to the reference to see what is undefined.

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Constants.h"
#include "fuzzers/ir/Guards.h"
#include "fuzzers/ir/NearMiss.h"
#include "fuzzers/mutate/Neighbours.h"
#include "fuzzers/mutate/Siblings.h"
#include "fuzzers/mutate/ir/IRSpecimen.h"
#include "support/compat/IR.h"
#include "support/compat/Overloads.h"
#include "target/arch/Architecture.h"
#include "target/edit/IREdits.h"
#include "target/ops/Operation.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::iredit {

using namespace irgen;

static bool isOfTarget(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getCalledFunction()->isTargetIntrinsic();
}

//===-- Constants -----------------------------------------------------------//

/// Only a target knows which immediates its intrinsics take, and it answers
/// any other with a crash.
static bool isLooseConstant(const Use &Operand) {
  const auto &User = *cast<Instruction>(Operand.getUser());
  if (!isa<Constant>(Operand) || isa<UndefValue, ConstantExpr>(Operand) ||
      !Numbers.admits(Operand->getType()) || isa<AllocaInst>(User))
    return false;
  if (isa<GetElementPtrInst>(User))
    return Operand.getOperandNo() != 0 &&
           !std::next(gep_type_begin(User), Operand.getOperandNo() - 1)
                .isStruct();
  if (isOfTarget(User))
    return Operand->getType()->isVectorTy() && !isImmediate(Operand);
  // Such a lane number starts a splat.
  if (isa<InsertElementInst>(User) && Operand.getOperandNo() == 2)
    return !isa<UndefValue>(User.getOperand(0));
  return !isImmediate(Operand) ||
         (operationOf(IROpcode(User)).Rule != TypeRule::None &&
          !User.mayReadOrWriteMemory());
}

static Constant *neighbourOfLane(Constant *Lane, uint64_t Seed) {
  if (auto *Integer = dyn_cast<ConstantInt>(Lane))
    return ConstantInt::get(Lane->getType(),
                            neighbourOf(Integer->getValue(), Seed));
  if (auto *Real = dyn_cast<ConstantFP>(Lane))
    return ConstantFP::get(Lane->getType(),
                           neighbourOf(Real->getValue(), Seed));
  return Lane;
}

static Constant *neighbourOfAll(Constant *Old, Random &Rng) {
  Type *Ty = Old->getType();
  bool OneLane = isa<FixedVectorType>(Ty) && Rng.chance(0.35);
  bool Poisons = OneLane && Rng.chance(0.25);
  unsigned Chosen = Rng.below(laneCount(Ty)), Index = 0;
  uint64_t Seed = Rng.next();
  return mapLanes(Old, [&](Constant *Lane) -> Constant * {
    if (Index++ != Chosen && OneLane)
      return Lane;
    return Poisons ? PoisonValue::get(Lane->getType())
                   : neighbourOfLane(Lane, Seed);
  });
}

/// One of the constants that the compiler looks for, if a few draws find one
/// that fits \p Ty.
static Constant *comparedConstant(IRSpecimen &S, Type *Ty) {
  constexpr double Chance = 0.1;
  constexpr unsigned Draws = 8;
  if (S.Constants.empty() || !Ty->isIntOrIntVectorTy() || !S.Rng.chance(Chance))
    return nullptr;
  unsigned Width = Ty->getScalarSizeInBits();
  for (unsigned Draw = 0; Draw < Draws; ++Draw)
    if (APInt Number(64, S.Rng.pick(S.Constants));
        Number.isIntN(Width) || Number.isSignedIntN(Width))
      return ConstantInt::get(Ty, Number.sextOrTrunc(Width));
  return nullptr;
}

static void setAlignment(Instruction &Access, Align New) {
  if (auto *Load = dyn_cast<LoadInst>(&Access))
    Load->setAlignment(New);
  else
    cast<StoreInst>(Access).setAlignment(New);
}

/// After \p Address has moved by whole elements, which may not be aligned as
/// its accesses claim.
static void relaxAccesses(GetElementPtrInst &Address) {
  const DataLayout &Layout = Address.getDataLayout();
  uint64_t Element = Layout.getTypeAllocSize(Address.getResultElementType())
                         .getKnownMinValue();
  for (User *Next : Address.users())
    if (getLoadStorePointerOperand(Next) == &Address &&
        !cast<Instruction>(Next)->isAtomic())
      setAlignment(*cast<Instruction>(Next),
                   commonAlignment(getLoadStoreAlignment(Next), Element));
}

bool neighbour(IRSpecimen &S) {
  Instruction *User = S.pickInstruction(
      [](Instruction &I) { return any_of(I.operands(), isLooseConstant); });
  if (!User)
    return false;
  Use &Operand = *S.Rng.pick(to_vector(make_pointer_range(
      make_filter_range(User->operands(), isLooseConstant))));
  auto *Old = cast<Constant>(Operand);
  Constant *New = comparedConstant(S, Old->getType());
  if (!New)
    New = neighbourOfAll(Old, S.Rng);
  SmallVector<Use *> Changed = {&Operand};
  // A pattern may need two of its constants to be equal.
  if (S.Rng.chance(0.3))
    for (Instruction &I : instructions(*S.F))
      for (Use &Other : I.operands())
        if (Other == Old && isLooseConstant(Other))
          Changed.push_back(&Other);
  return New != Old && S.draft([&](Draft &D) {
    for (Use *Each : Changed) {
      *Each = New;
      auto &I = *cast<Instruction>(Each->getUser());
      if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
        relaxAccesses(*Address);
      else if ((I.isShift() || I.isIntDivRem() ||
                isa<ExtractElementInst, InsertElementInst>(I)) &&
               Each->getOperandNo() + 1 == I.getNumOperands())
        guard(D, I, /*ConstantsOnly=*/true);
    }
    return true;
  });
}

bool lane(IRSpecimen &S) {
  auto *Shuffle =
      cast_or_null<ShuffleVectorInst>(S.pickInstruction([](Instruction &I) {
        return isa<ShuffleVectorInst>(I) && !I.getType()->isScalableTy();
      }));
  if (!Shuffle)
    return false;
  SmallVector<int, 16> Mask(Shuffle->getShuffleMask());
  Use &Second = Shuffle->getOperandUse(1);
  bool AddsSource = isa<UndefValue>(Second) && S.Rng.chance(0.1);
  int Lanes = laneCount(Second->getType());
  if (AddsSource)
    Mask[S.Rng.below(Mask.size())] = Lanes + S.Rng.below(Lanes);
  else if (!nudgeMask(Mask, Lanes, isa<UndefValue>(Second) ? 1 : 2, S.Rng))
    return false;
  Shuffle->setShuffleMask(Mask);
  return !AddsSource || S.draft([&](Draft &D) {
    Second = D.addParameter(Second->getType());
    return true;
  });
}

//===-- Operations ----------------------------------------------------------//

/// Makes \p I the operation \p Name, if that takes the same operands.
static bool become(Instruction &I, StringRef Name) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Name);
    SmallVector<Type *> Overloads;
    if (!findOverloads(ID, Call->getFunctionType(), Overloads))
      return false;
    Call->setCalledFunction(
        Intrinsic::getOrInsertDeclaration(I.getModule(), ID, Overloads));
    return true;
  }
  unsigned Opcode = operationNamed(Name).IR.Opcode;
  Instruction *New = nullptr;
  if (I.isCast() && Instruction::isCast(Opcode))
    New = CastInst::Create(Instruction::CastOps(Opcode), I.getOperand(0),
                           I.getType());
  else if (I.isBinaryOp() && Instruction::isBinaryOp(Opcode))
    New = BinaryOperator::Create(Instruction::BinaryOps(Opcode),
                                 I.getOperand(0), I.getOperand(1));
  else
    return false;
  New->insertBefore(I.getIterator());
  if (isa<FPMathOperator>(New))
    New->copyIRFlags(&I);
  replaceInstruction(I, New);
  return true;
}

static bool changeUpdate(AtomicRMWInst &Update, Random &Rng) {
  using A = AtomicRMWInst;
  A::BinOp Old = Update.getOperation();
  if (Update.getType()->isIntegerTy())
    Update.setOperation(
        Rng.pick({A::Xchg, A::Add, A::Sub, A::And, A::Nand, A::Or, A::Xor,
                  A::Max, A::Min, A::UMax, A::UMin}));
  else if (Update.isFloatingPointOperation())
    Update.setOperation(Rng.pick({A::FAdd, A::FSub, A::FMax, A::FMin}));
  return Update.getOperation() != Old;
}

bool sibling(IRSpecimen &S) {
  Instruction *Old = S.pickInstruction([](Instruction &I) {
    return isa<AtomicRMWInst>(I) || !siblingsOf(IROpcode(I).name()).empty();
  });
  if (!Old)
    return false;
  if (auto *Update = dyn_cast<AtomicRMWInst>(Old))
    return changeUpdate(*Update, S.Rng);
  IROpcode Opcode(*Old);
  std::string Name = S.Rng.pick(siblingsOf(Opcode.name()));
  if (operationNamed(Name).Since > std::max(S.Knobs.LLVMVersion, 16U))
    return false;
  return S.draft([&](Draft &) {
    if (!become(*Old, Name))
      return false;
    // A pattern may need both of its extensions to be of one kind.
    if (S.Rng.chance(0.4))
      for (Instruction &I : make_early_inc_range(instructions(*S.F)))
        if (IROpcode(I) == Opcode)
          become(I, Name);
    return true;
  });
}

bool predicate(IRSpecimen &S) {
  auto *Compare = cast_or_null<CmpInst>(
      S.pickInstruction([](Instruction &I) { return isa<CmpInst>(I); }));
  if (!Compare)
    return false;
  if (S.Rng.chance(0.6))
    return S.draft([&](Draft &D) { return changePredicate(D, *Compare); });
  CmpInst::Predicate Old = Compare->getPredicate();
  Compare->setPredicate(CmpInst::Predicate(
      Compare->isFPPredicate()
          ? S.Rng.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE)
          : S.Rng.between(CmpInst::ICMP_EQ, CmpInst::ICMP_SLE)));
  return Compare->getPredicate() != Old;
}

/// Drops one of several flags, which leaves the others to be relied on.
static bool dropOneFlag(Instruction &I, Random &Rng) {
  if (isa<FPMathOperator>(I) && I.getFastMathFlags().any()) {
    using F = FastMathFlags;
    F Old = I.getFastMathFlags(), New = Old;
    while (!(New != Old))
      (New.*Rng.pick({&F::setNoNaNs, &F::setNoInfs, &F::setNoSignedZeros,
                      &F::setAllowReassoc, &F::setAllowContract,
                      &F::setAllowReciprocal, &F::setApproxFunc}))(false);
    I.copyFastMathFlags(New);
    return true;
  }
  if (!I.hasPoisonGeneratingFlags())
    return false;
  if (!isa<OverflowingBinaryOperator, TruncInst>(I) || !I.hasNoSignedWrap() ||
      !I.hasNoUnsignedWrap())
    I.dropPoisonGeneratingFlags();
  else if (Rng.chance(0.5))
    I.setHasNoSignedWrap(false);
  else
    I.setHasNoUnsignedWrap(false);
  return true;
}

bool oneFlag(IRSpecimen &S) {
  if (Instruction *Flagged = S.pickInstruction([](Instruction &I) {
        return I.hasPoisonGeneratingFlags() ||
               (isa<FPMathOperator>(I) && I.getFastMathFlags().any());
      });
      Flagged && S.Rng.chance(0.7))
    return dropOneFlag(*Flagged, S.Rng);
  Instruction *Plain = S.pickInstruction([](Instruction &I) {
    return !isa<GetElementPtrInst>(I) && !isOfTarget(I) &&
           !I.mayReadOrWriteMemory() && !I.isTerminator();
  });
  return Plain && addPoisonFlags(*Plain, S.Rng);
}

//===-- Operands and uses ---------------------------------------------------//

static SmallVector<std::pair<Use *, Use *>> swappableIn(Instruction &I) {
  SmallVector<std::pair<Use *, Use *>> Pairs;
  if (isa<PHINode, GetElementPtrInst, SwitchInst, MemIntrinsic>(I))
    return Pairs;
  auto MayMove = [&](const Use &Operand) {
    return Numbers.admits(Operand->getType()) && !isImmediate(Operand) &&
           !(isa<InsertElementInst>(I) ||
             (isOfTarget(I) && isa<Constant>(Operand)));
  };
  for (Use &First : make_filter_range(I.operands(), MayMove))
    for (Use &Second : make_range(std::next(&First), I.op_end()))
      if (First.get() != Second.get() &&
          First->getType() == Second->getType() && MayMove(Second))
        Pairs.emplace_back(&First, &Second);
  return Pairs;
}

bool swap(IRSpecimen &S) {
  Instruction *User =
      S.pickInstruction([](Instruction &I) { return !swappableIn(I).empty(); });
  if (!User)
    return false;
  auto [First, Second] = std::pair(S.Rng.pick(swappableIn(*User)));
  First->swap(*Second);
  return !User->isShift() || S.draft([&](Draft &D) {
    guard(D, *User, /*ConstantsOnly=*/false);
    return true;
  });
}

bool secondUse(IRSpecimen &S) {
  Instruction *Inner = S.pickInstruction([](Instruction &I) {
    return Numbers.admits(I.getType()) && I.hasOneUse() && !I.isTerminator() &&
           !isa<ReturnInst, StoreInst>(I.user_back());
  });
  return Inner && S.Knobs.UsesMemory && S.draft([&](Draft &D) {
    // Not between a tail call and its return.
    BasicBlock &Block = *Inner->getParent();
    D.B.SetInsertPoint(&Block, isa<PHINode>(Inner)
                                   ? Block.getFirstInsertionPt()
                                   : std::next(Inner->getIterator()));
    D.observe(Inner);
    return true;
  });
}

//===-- Memory --------------------------------------------------------------//

/// By one element or byte, or to the bound of a field for offsets.
static void moveAccess(Instruction &Access, Random &Rng) {
  const DataLayout &Layout = Access.getDataLayout();
  Type *Ty = getLoadStoreType(&Access);
  Use &Pointer = Access.getOperandUse(isa<StoreInst>(Access));
  int64_t Size = Layout.getTypeAllocSize(Ty).getKnownMinValue();
  int64_t Offset = Rng.chance(0.6) ? Size : int64_t{1} << Rng.between(1, 11);
  if (!Access.isAtomic() && Rng.chance(0.25))
    Offset = Rng.pick({int64_t{1}, Offset - 1, Offset + 1});
  Offset = (Access.isAtomic() ? alignTo(Offset, Size) : Offset) *
           (Rng.chance(0.25) ? -1 : 1);
  IRBuilder<NoFolder> B(&Access);
  Pointer = B.CreatePtrAdd(
      Pointer,
      ConstantInt::getSigned(Layout.getIndexType(Pointer->getType()), Offset));
  setAlignment(Access, commonAlignment(getLoadStoreAlignment(&Access), Offset));
}

bool access(IRSpecimen &S) {
  Instruction *Access = S.pickInstruction(
      [](Instruction &I) { return isa<LoadInst, StoreInst>(I); });
  if (!Access)
    return false;
  Align Old = getLoadStoreAlignment(Access);
  // Any other object is no larger than it needs to be.
  if (isa<Argument>(getLoadStorePointerOperand(Access)
                        ->stripPointerCasts()
                        ->stripInBoundsOffsets()) &&
      S.Rng.chance(0.45))
    moveAccess(*Access, S.Rng);
  else if (!Access->isAtomic() && S.Rng.chance(0.5))
    setAlignment(*Access, Old == 1 || (Old < 16 && S.Rng.chance(0.2))
                              ? Align(2 * Old.value())
                              : Align(1ULL << S.Rng.below(Log2(Old))));
  else if (auto *Load = dyn_cast<LoadInst>(Access))
    Load->setVolatile(!Load->isVolatile());
  else
    cast<StoreInst>(Access)->setVolatile(!Access->isVolatile());
  return true;
}

} // namespace iselfuzz::iredit
