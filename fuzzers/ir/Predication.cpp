#include "fuzzers/ir/Predication.h"

#include "fuzzers/ir/Scalable.h"
#include "support/compat/IR.h"
#include "target/ops/Operation.h"

namespace iselfuzz::irgen {

void Predicate::merge(Draft &D, Value *Result, Value *Rest) const {
  D.B.CreateIntrinsic(Result->getType(), Intrinsic::vp_merge,
                      {Mask, Result, Rest, Length});
}

Predicate drawPredicate(Draft &D, Type *Vector) {
  Draft::Scaffolding Hidden(D);
  Type *MaskTy = CmpInst::makeCmpResultType(Vector),
       *Counter = D.B.getInt32Ty();
  Value *Mask = D.Rng.chance(0.5) ? Constant::getAllOnesValue(MaskTy)
                                  : D.sharedParameter(MaskTy);
  if (D.Rng.chance(0.15))
    return {Mask, D.B.getInt32(D.Rng.between(0, laneCount(Vector)))};
  if (D.Rng.chance(0.1))
    return {Mask, countLanes(D, Vector, Counter)};
  Value *Wanted = D.sharedParameter(Counter);
  return {Mask, D.B.CreateBinaryIntrinsic(Intrinsic::umin, Wanted,
                                          countLanes(D, Vector, Counter))};
}

/// Not for accesses, whose predicated forms have recipes of their own.
static Intrinsic::ID predicatedForm(const Instruction &I) {
  if (I.mayReadOrWriteMemory() || !I.getNumOperands() ||
      (isa<SelectInst>(I) && !I.getOperand(0)->getType()->isVectorTy()))
    return Intrinsic::not_intrinsic;
  StringRef Name = IROpcode(I).name();
  if (Name == "llvm.vector.reverse")
    return Intrinsic::experimental_vp_reverse;
  // The predicated trunc is the instruction's.
  if (Name == "llvm.trunc")
    Name = "roundtozero";
  Name.consume_front("llvm.");
  Name.consume_front("vector.");
  std::string Full = "llvm.vp." + Name.str();
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Full);
  return ID && Intrinsic::getBaseName(ID) == Full ? ID
                                                  : Intrinsic::not_intrinsic;
}

static SmallVector<Value *> operandsOf(Draft &D, Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  SmallVector<Value *> Operands(Call ? Call->args() : I.operands());
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    Operands.push_back(MetadataAsValue::get(
        I.getContext(),
        MDString::get(I.getContext(),
                      CmpInst::getPredicateName(Compare->getPredicate()))));
  // Each reduction takes a value to start from.
  if (!I.getType()->isVectorTy() && Operands.size() == 1)
    Operands.insert(Operands.begin(), D.parameter(I.getType()));
  return Operands;
}

static bool isTrivialComparison(const Instruction &I) {
  const auto *Compare = dyn_cast<FCmpInst>(&I);
  return Compare && is_contained({CmpInst::FCMP_FALSE, CmpInst::FCMP_TRUE},
                                 Compare->getPredicate());
}

void predicateRecent(Draft &D) {
  std::optional<Predicate> Enabled;
  Instruction *Last = nullptr;
  for (Instruction *Plain : to_vector(D.recent())) {
    Intrinsic::ID ID = predicatedForm(*Plain);
    auto Vector = find_if(Plain->operands(), [](const Use &Operand) {
      return Numbers.vectors().admits(Operand->getType());
    });
    if (!ID || Vector == Plain->op_end() || isTrivialComparison(*Plain))
      continue;
    Draft::Scaffolding Hidden(D);
    IRBuilderBase::InsertPointGuard Resume(D.B);
    D.B.SetInsertPoint(Plain);
    Type *Ty = Vector->get()->getType();
    if (!Enabled)
      Enabled = drawPredicate(D, Ty);
    else if (Enabled->Mask->getType() != CmpInst::makeCmpResultType(Ty))
      continue;
    SmallVector<Value *> Operands = operandsOf(D, *Plain);
    if (!isa<SelectInst>(Plain))
      Operands.push_back(Enabled->Mask);
    Operands.push_back(Enabled->Length);
    Last =
        cast<Instruction>(D.B.CreateIntrinsic(Plain->getType(), ID, Operands));
    if (isa<FPMathOperator>(Plain) && isa<FPMathOperator>(Last))
      Last->copyFastMathFlags(Plain);
    D.B.ClearInsertionPoint();
    Last->removeFromParent();
    D.replace(*Plain, Last);
  }
  // Otherwise the lanes that are off stay poison, and spoil what follows.
  if (Enabled && Last->use_empty() && Last->getType()->isVectorTy() &&
      D.Rng.chance(0.7))
    Enabled->merge(D, Last, D.operand(Last->getType()));
}

} // namespace iselfuzz::irgen
