// Passes that put something simpler in the place of an IR value.

#include "target/edit/IREdits.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/passes/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace iselfuzz {

/// Last to first: the later the value, the more goes with it.
void replaceByParameters(IRCase &Case, Picker &Pick) {
  std::vector<Instruction *> All = Case.instructions();
  for (Instruction *I : reverse(All))
    if (Case.canReplace(*I, InputRoute::Parameter) && Pick())
      return Case.replaceByInput(*I, InputRoute::Parameter);
}

/// Whether \p I is as near to the parameters as an indirect input would be.
static bool isIndirectInput(const Instruction &I) {
  return isa<LoadInst, TruncInst, ZExtInst, SExtInst>(I) &&
         isa<Argument>(I.getOperand(0));
}

void replaceByIndirectInputs(IRCase &Case, Picker &Pick) {
  std::vector<Instruction *> All = Case.instructions();
  for (Instruction *I : reverse(All))
    for (InputRoute Way : {InputRoute::CastFromI64, InputRoute::Load})
      if (Case.canReplace(*I, Way) && !isIndirectInput(*I) &&
          !I->getType()->isPointerTy() &&
          // One instruction for another gains nothing, unless it computes.
          !isa<LoadInst>(I) && Pick())
        return Case.replaceByInput(*I, Way);
}

/// The operands of \p I and theirs, so that a pair of casts can go at once.
static SmallSetVector<Value *, 8> sourcesOf(Instruction &I) {
  SmallSetVector<Value *, 8> Sources(I.value_op_begin(), I.value_op_end());
  for (Value *Operand : I.operand_values())
    if (auto *Inner = dyn_cast<Instruction>(Operand))
      for (Value *Source : Inner->operand_values())
        if (!isa<Constant>(Source))
          Sources.insert(Source);
  return Sources;
}

void replaceByOperands(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions())
    for (Value *Source : sourcesOf(*I))
      if (Source != I && Source->getType() == I->getType() &&
          !I->isTerminator() && !isa<UndefValue, Function>(Source) && Pick())
        return replaceInstruction(*I, Source);
}

static bool isNumeric(const Type *Ty) {
  return Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy();
}

static Constant *one(Type *Ty) {
  return Ty->isFPOrFPVectorTy() ? ConstantFP::get(Ty, 1)
                                : ConstantInt::get(Ty, 1);
}

/// \p Given, which is numeric, as a constant.
static Constant *constantOf(const RefValue &Given) {
  Type *Scalar = Given.Ty->getScalarType();
  SmallVector<Constant *> Lanes;
  for (const Lane &Each : Given.Lanes)
    Lanes.push_back(
        Scalar->isIntegerTy()
            ? ConstantInt::get(Scalar, Each.Bits)
            : ConstantFP::get(Scalar,
                              APFloat(Scalar->getFltSemantics(), Each.Bits)));
  return Given.Ty->isVectorTy() ? ConstantVector::get(Lanes) : Lanes[0];
}

void replaceByConstants(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions()) {
    Type *Ty = I->getType();
    if (I->use_empty() || I->isTerminator() ||
        !(isNumeric(Ty) || Ty->isAggregateType()))
      continue;
    if (Case.Input && isNumeric(Ty) && !Ty->isScalableTy() &&
        Case.canReplace(*I, InputRoute::Parameter)) {
      if (Pick())
        return replaceInstruction(*I, constantOf(Case.valueOf(*I)));
    } else if (Pick()) {
      return replaceInstruction(*I, isNumeric(Ty) ? one(Ty)
                                                  : Constant::getNullValue(Ty));
    }
  }
}

/// The constants that are simpler than \p Now, the simplest first.
static SmallVector<Constant *> simplerThan(Constant *Now) {
  Type *Ty = Now->getType();
  SmallVector<Constant *> Simpler{Constant::getNullValue(Ty), one(Ty)};
  if (Ty->isIntOrIntVectorTy())
    Simpler.push_back(Constant::getAllOnesValue(Ty));
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    for (unsigned Index : {0U, Vector->getNumElements() - 1})
      if (Constant *Lane = Now->getAggregateElement(Index);
          Lane && !isa<UndefValue>(Lane))
        Simpler.push_back(
            ConstantVector::getSplat(Vector->getElementCount(), Lane));
  Simpler.erase(find(Simpler, Now), Simpler.end());
  return Simpler;
}

void simplifyConstants(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions()) {
    // An index into a struct decides the type of what follows.
    if (isa<GetElementPtrInst, AllocaInst, SwitchInst>(I))
      continue;
    for (Use &Operand : I->operands()) {
      auto *Now = dyn_cast<Constant>(Operand);
      if (!Now || !isNumeric(Now->getType()) ||
          (isa<PoisonValue>(Now) &&
           isa<ShuffleVectorInst, InsertElementInst>(I)))
        continue;
      for (Constant *Simpler : simplerThan(Now))
        // Those with a zero on the right are pointless or undefined.
        if (!(Simpler->isNullValue() && Operand.getOperandNo() == 1 &&
              (I->isIntDivRem() || I->isShift())) &&
            Pick())
          return Operand.set(Simpler);
    }
  }
}

template <typename Access> static void makePlain(Instruction &I, Picker &Pick) {
  if (auto *Its = dyn_cast<Access>(&I); Its && !Its->isSimple() && Pick()) {
    Its->setVolatile(false);
    Its->setAtomic(AtomicOrdering::NotAtomic);
  }
}

/// The LangRef wants strictfp on a function with a constrained operation, and
/// on each of its calls.
static bool isNeededIn(const Function &F, Attribute Each) {
  return Each.hasAttribute(Attribute::StrictFP) &&
         any_of(instructions(F), [](const Instruction &I) {
           return isa<ConstrainedFPIntrinsic>(I);
         });
}

static void dropDecorations(Instruction &I, Picker &Pick) {
  if (isa<FPMathOperator>(I) && I.getFastMathFlags().any()) {
    if (Pick())
      I.copyFastMathFlags(FastMathFlags());
  } else if (I.hasPoisonGeneratingFlags() && Pick()) {
    I.dropPoisonGeneratingFlags();
  }
  if (I.hasMetadata() && Pick())
    I.dropUnknownNonDebugMetadata();
  makePlain<LoadInst>(I, Pick);
  makePlain<StoreInst>(I, Pick);
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    eraseAttributesIf(*Call, [&](Attribute Each) {
      return !isNeededIn(*I.getFunction(), Each) && Pick();
    });
    if (Call->isTailCall() && Pick())
      Call->setTailCall(false);
  }
}

/// Flags, attributes and metadata.
void dropDecorations(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions())
    dropDecorations(*I, Pick);
  for (Function &F : *Case.M)
    if (!F.isIntrinsic())
      eraseAttributesIf(
          F, [&](Attribute Each) { return !isNeededIn(F, Each) && Pick(); });
  if (Case.Entry->getCallingConv() != CallingConv::C && Pick())
    Case.Entry->setCallingConv(CallingConv::C);
  for (NamedMDNode &Node : make_early_inc_range(Case.M->named_metadata()))
    if (Pick())
      Node.eraseFromParent();
}

} // namespace iselfuzz
