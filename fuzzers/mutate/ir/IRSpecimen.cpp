#include "fuzzers/mutate/ir/IRSpecimen.h"

#include "fuzzers/ir/FunctionSignature.h"
#include "target/arch/Architecture.h"
#include "target/edit/IREdits.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

namespace iselfuzz {

using namespace irgen;

/// In bits, up to 1024. 0 if \p F has no vector, or has an odd one.
static uint64_t widestNativeVector(const Function &F) {
  uint64_t Widest = 0;
  for (const Instruction &I : instructions(F)) {
    if (!isa<FixedVectorType>(I.getType()))
      continue;
    if (!isNative(I.getType()))
      return 0;
    Widest = std::max<uint64_t>(Widest, I.getType()->getPrimitiveSizeInBits());
  }
  return std::min<uint64_t>(Widest, 1024);
}

IRSpecimen::IRSpecimen(Module &M, Function *Donor, const MutationTask &Task,
                       Random &Rng)
    : M(M), F(M.getFunction("f")), Donor(Donor),
      Semantics(Task.Target.Semantics), Constants(Task.Constants), Rng(Rng) {
  Knobs.aimAt(Task.Target, Task.LLVMVersion);
  for (const Instruction &I : instructions(*F)) {
    if (I.getType()->isScalableTy())
      Knobs.Scalable = 0.9;
    if (isa<VPIntrinsic>(I))
      Knobs.Predicated = 0.6;
  }
  Knobs.Chain = 1;
  Knobs.Reuse = 0.15;
  // Risks add up over the generations.
  Knobs.Unguarded = Knobs.Promise = Knobs.PoisonLane = 0;
  Knobs.LoadedOperand = 0.1;
  // Most instructions of a machine come in several sizes.
  uint64_t Widest = widestNativeVector(*F);
  if (Widest && Rng.chance(0.75)) {
    Knobs.NativeProgram = 1;
    Knobs.VectorBits = {std::max<unsigned>(Widest / 8, 16),
                        std::clamp<unsigned>(2 * Widest, 128, 1024)};
    Knobs.Masked = Knobs.SplatOperand = 0.25;
  }
}

bool IRSpecimen::draft(function_ref<bool(Draft &)> Change) {
  constexpr unsigned MaxParameters = 16;
  {
    // Not tiny, so that it takes few risks.
    Draft D(*F, Semantics, Knobs, Rng, /*Size=*/6);
    if (!Change(D))
      return false;
    if (!D.parameters().empty())
      F = appendParameters(D);
  }
  eraseUnused(M, [&](Value &Unused) {
    auto *I = dyn_cast<Instruction>(&Unused);
    return I ? I->getFunction() != F : &Unused == F;
  });
  if (F->arg_size() > MaxParameters)
    changeSignature(F->getReturnType(), /*DropsUnused=*/true);
  return true;
}

static bool isPlain(const Instruction &I) {
  return !I.isEHPad() && none_of(I.operand_values(), [](const Value *Operand) {
    const auto *Fixed = dyn_cast<Constant>(Operand);
    return Fixed && Numbers.fixed().admits(Fixed->getType()) &&
           (isa<ConstantExpr>(Fixed) || Fixed->containsConstantExpression());
  });
}

Instruction *
IRSpecimen::pickInstruction(function_ref<bool(Instruction &)> Wanted) {
  SmallVector<Instruction *, 32> Choices;
  for (Instruction &I : instructions(*F))
    if (isPlain(I) && Wanted(I))
      Choices.push_back(&I);
  return Choices.empty() ? nullptr : Rng.pick(Choices);
}

/// Whether \p Operand matters to an address, a divisor, a shift amount, a lane
/// index or the end of a loop, within \p Depth steps.
static bool isConstrained(const Use &Operand, unsigned Depth) {
  const auto &User = *cast<Instruction>(Operand.getUser());
  unsigned Index = Operand.getOperandNo();
  if (isa<GetElementPtrInst, AllocaInst, IntToPtrInst, MemIntrinsic>(User) ||
      ((User.isShift() || User.isIntDivRem()) && Index == 1) ||
      (isa<ExtractElementInst, InsertElementInst>(User) &&
       Index == User.getNumOperands() - 1))
    return true;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&User))
    if (Call->mayReadOrWriteMemory() && !isa<ConstrainedFPIntrinsic>(Call) &&
        Index != 0)
      return true;
  if (const auto *Call = dyn_cast<VPIntrinsic>(&User))
    if (Operand == Call->getVectorLengthParam())
      return true;
  // A counter, which is compared and goes round.
  if (const auto *Phi = dyn_cast<PHINode>(Operand.get()))
    if (isa<ICmpInst>(User) && any_of(Phi->operand_values(), [&](auto *Next) {
          return is_contained(Phi->users(), Next);
        }))
      return true;
  // A mask makes good whatever it is given.
  if (Depth == 0 || (Index == 0 && User.getOpcode() == Instruction::And))
    return false;
  return any_of(User.uses(), [&](const Use &Next) {
    return isConstrained(Next, Depth - 1);
  });
}

bool isFreeOperand(const Use &Operand) {
  const auto *User = cast<Instruction>(Operand.getUser());
  return Numbers.admits(Operand->getType()) && !isa<PHINode>(User) &&
         !isa<UndefValue>(Operand) && !User->isEHPad() &&
         canReplaceOperandWithVariable(User, Operand.getOperandNo()) &&
         !isImmediate(Operand) && !isConstrained(Operand, /*Depth=*/2);
}

Use *IRSpecimen::pickOperand(Type *Preferred) {
  SmallVector<Use *, 32> Any, Fitting;
  for (Instruction &I : instructions(*F))
    for (Use &Operand : I.operands())
      if (isFreeOperand(Operand) &&
          (!isa<Constant>(Operand) || Rng.chance(0.3)))
        (Operand->getType() == Preferred ? Fitting : Any).push_back(&Operand);
  if (Fitting.empty())
    return Any.empty() ? nullptr : Rng.pick(Any);
  return Rng.pick(Fitting);
}

void IRSpecimen::changeSignature(Type *Result, bool DropsUnused) {
  SmallVector<Value *, 16> Kept(make_pointer_range(F->args()));
  erase_if(Kept, [&](Value *Each) { return DropsUnused && Each->use_empty(); });
  F = replaceFunction(*F, Result, Kept);
}

/// \p Number in as many lanes as \p Shape has.
static Value *withLanesOf(Draft &D, Value *Number, Type *Shape) {
  Type *Ty = Number->getType();
  if (!Shape->isVectorTy())
    return Ty->isVectorTy()
               ? D.B.CreateExtractElement(Number, D.Rng.below(laneCount(Ty)))
               : Number;
  ElementCount Count = cast<VectorType>(Shape)->getElementCount();
  if (!Ty->isVectorTy())
    return D.B.CreateVectorSplat(Count, Number);
  if (cast<VectorType>(Ty)->getElementCount() == Count)
    return Number;
  if (Ty->isScalableTy() || Shape->isScalableTy())
    return D.B.CreateVectorSplat(
        Count, D.B.CreateExtractElement(Number, D.Rng.below(laneCount(Ty))));
  SmallVector<int, 16> Mask;
  for (unsigned Lane : seq(laneCount(Shape)))
    Mask.push_back(Lane % laneCount(Ty));
  return D.B.CreateShuffleVector(Number, Mask);
}

Value *coerce(Draft &D, Value *Number, Type *Ty) {
  Draft::Scaffolding Hidden(D);
  if (CastInst::isBitCastable(Number->getType(), Ty))
    return D.B.CreateBitCast(Number, Ty);
  Number = withLanesOf(D, Number, Ty);
  Type *From = Number->getType();
  if (CastInst::isBitCastable(From, Ty))
    return D.B.CreateBitCast(Number, Ty);
  bool IsSigned = D.Rng.chance(0.5);
  if (Ty->isFPOrFPVectorTy())
    return D.B.CreateCast(
        CastInst::getCastOpcode(Number, IsSigned, Ty, IsSigned), Number, Ty);
  // Converting a real number could give poison.
  Number = D.B.CreateBitCast(
      Number, From->getWithNewType(D.B.getIntNTy(From->getScalarSizeInBits())));
  return D.B.CreateIntCast(Number, Ty, IsSigned);
}

} // namespace iselfuzz
