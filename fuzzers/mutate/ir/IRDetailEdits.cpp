// Edits of one detail of one instruction.

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Guards.h"
#include "fuzzers/ir/NearMiss.h"
#include "fuzzers/mutate/ir/IRSpecimen.h"

namespace iselfuzz::iredit {

using namespace irgen;

using Change = bool (*)(Draft &, Instruction &);

static bool computes(Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return !I.isTerminator() && !isa<PHINode, AllocaInst>(I) &&
         (Call ? Call->arg_size() : I.getNumOperands()) != 0;
}

/// Whether the result of \p I is no guard, address or counter.
static bool mayChange(Instruction &I) {
  return computes(I) && !I.getType()->isPtrOrPtrVectorTy() &&
         (!Numbers.admits(I.getType()) ||
          all_of(I.uses(), [](const Use &Result) {
            return isa<PHINode>(Result.getUser()) || isFreeOperand(Result);
          }));
}

/// Makes one of \p Changes to some instruction, and keeps that defined.
static bool changeOne(IRSpecimen &S, ArrayRef<Change> Changes,
                      bool ConstantsOnly) {
  constexpr unsigned Tries = 12;
  return S.draft([&](Draft &D) {
    for (unsigned Try = 0; Try != Tries; ++Try) {
      Instruction *Target = S.pickInstruction(mayChange);
      if (!Target)
        return false;
      D.commit();
      for (Instruction &Earlier :
           make_range(Target->getParent()->getFirstNonPHIIt(),
                      std::next(Target->getIterator())))
        D.adopt(Earlier);
      if (S.Rng.pick(Changes)(D, *Target)) {
        guard(D, *D.recent().back(), ConstantsOnly);
        return true;
      }
    }
    return false;
  });
}

/// A constant that has nothing to do with what was there.
static bool drawConstant(Draft &D, Instruction &Target) {
  Use &Operand = Target.getOperandUse(D.Rng.below(Target.getNumOperands()));
  bool IsGuarded = Target.isShift() || Target.isIntDivRem();
  // An operation on constants alone is folded before any selector sees it.
  bool KeepsVariable = any_of(Target.operands(), [&](const Use &Other) {
    return &Other != &Operand && !isa<Constant>(Other);
  });
  if (!KeepsVariable || (!IsGuarded && !isFreeOperand(Operand)) ||
      !Numbers.admits(Operand->getType()) ||
      (!isa<Constant>(Operand) && D.Rng.chance(0.7)))
    return false;
  Operand = D.wholeConstant(Operand->getType());
  return true;
}

bool constant(IRSpecimen &S) {
  return changeOne(S, {changeConstant, drawConstant, changeShuffleLane},
                   /*ConstantsOnly=*/true);
}

static bool drawBinaryOpcode(Draft &D, Instruction &Target) {
  using I = Instruction;
  if (!isa<BinaryOperator>(Target))
    return false;
  I::BinaryOps Opcode = Target.getType()->isFPOrFPVectorTy()
                            ? D.Rng.pick({I::FAdd, I::FSub, I::FMul, I::FDiv})
                            : D.Rng.pick({I::Add, I::Sub, I::Mul, I::And, I::Or,
                                          I::Xor, I::Shl, I::LShr, I::AShr});
  if (Opcode == Target.getOpcode())
    return false;
  D.replace(Target, BinaryOperator::Create(Opcode, Target.getOperand(0),
                                           Target.getOperand(1)));
  return true;
}

bool opcode(IRSpecimen &S) {
  return changeOne(
      S, {changeOpcode, drawBinaryOpcode, changeIntrinsic, changePredicate},
      /*ConstantsOnly=*/false);
}

bool operand(IRSpecimen &S) {
  return changeOne(S,
                   {changeOperand, changeOperand, swapOperands, loseHighBits},
                   /*ConstantsOnly=*/false);
}

/// Only ever claims less of an access.
template <typename Access> static bool changeAccess(Access &Made, Random &Rng) {
  if (Made.isAtomic() || Made.getAlign() == 1 || Rng.chance(0.3))
    Made.setVolatile(!Made.isVolatile());
  else
    Made.setAlignment(Align(1ULL << Rng.below(Log2(Made.getAlign()))));
  return true;
}

static bool changeExtension(Function &F, Random &Rng) {
  if (F.arg_empty())
    return false;
  Argument &Parameter = *F.getArg(Rng.below(F.arg_size()));
  if (!Ints.scalars().widths(1, 63).admits(Parameter.getType()))
    return false;
  Parameter.removeAttr(Attribute::SExt);
  Parameter.removeAttr(Attribute::ZExt);
  if (Rng.chance(0.8))
    Parameter.addAttr(Rng.pick({Attribute::SExt, Attribute::ZExt}));
  return true;
}

static bool changeGoal(Function &F, Random &Rng) {
  if (F.hasOptNone())
    return false;
  if (!F.hasOptSize()) {
    F.addFnAttr(Rng.pick({Attribute::OptimizeForSize, Attribute::MinSize}));
    return true;
  }
  F.removeFnAttr(Attribute::OptimizeForSize);
  F.removeFnAttr(Attribute::MinSize);
  return true;
}

bool flag(IRSpecimen &S) {
  if (S.Rng.chance(0.15))
    return S.Rng.pick({changeExtension, changeExtension, changeGoal})(*S.F,
                                                                      S.Rng);
  // Dropping comes first, or flags would pile up until all is poison.
  if (Instruction *Flagged = S.pickInstruction(
          [](Instruction &I) { return I.hasPoisonGeneratingFlags(); });
      Flagged && !isa<GetElementPtrInst>(Flagged) && S.Rng.chance(0.6)) {
    Flagged->dropPoisonGeneratingFlags();
    return true;
  }
  Instruction *Target = S.pickInstruction(mayChange);
  if (auto *Load = dyn_cast_or_null<LoadInst>(Target))
    return changeAccess(*Load, S.Rng);
  if (auto *Store = dyn_cast_or_null<StoreInst>(Target))
    return changeAccess(*Store, S.Rng);
  return Target && addPoisonFlags(*Target, S.Rng);
}

} // namespace iselfuzz::iredit
