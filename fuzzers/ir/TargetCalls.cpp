// Calls of a target's own intrinsics, after the models among the knobs.

#include "fuzzers/ir/Steps.h"
#include "oracles/interp/RefValue.h"
#include "support/compat/IR.h"
#include "target/arch/Architecture.h"

namespace iselfuzz::irgen {

static Type *fieldOf(Type *Tuple) {
  return cast<TargetExtType>(Tuple)->getTypeParameter(0);
}

static auto fieldsOf(Type *Tuple) {
  return seq(cast<TargetExtType>(Tuple)->getIntParameter(0));
}

static Value *makeTuple(Draft &D, Type *Ty) {
  Value *Tuple = PoisonValue::get(Ty);
  for (unsigned Index : fieldsOf(Ty)) {
    Value *Field = D.operand(fieldOf(Ty));
    Draft::Scaffolding Hidden(D);
    Tuple = D.B.CreateIntrinsic(
        Ty, Intrinsic::lookupIntrinsicID("llvm.riscv.tuple.insert"),
        {Tuple, Field, D.B.getInt32(Index)});
  }
  return Tuple;
}

/// Offers \p Result as an operand, or else each of its parts.
static void offerParts(Draft &D, Value *Result) {
  Type *Ty = Result->getType();
  if (auto *Members = dyn_cast<StructType>(Ty))
    for (unsigned Index : seq(Members->getNumElements()))
      offerParts(D, D.B.CreateExtractValue(Result, Index));
  else if (isVectorTuple(Ty))
    for (unsigned Index : fieldsOf(Ty))
      offerParts(D, D.B.CreateIntrinsic(fieldOf(Ty),
                                        Intrinsic::lookupIntrinsicID(
                                            "llvm.riscv.tuple.extract"),
                                        {Result, D.B.getInt32(Index)}));
  else
    D.adopt(*cast<Instruction>(Result));
}

static Value *drawOperand(Draft &D, const CallInst &Model, const Use &Like) {
  Type *Ty = Like->getType();
  if (isa<Constant>(Like))
    return Like;
  if (Ty->isPointerTy())
    return D.addParameter(Ty);
  const IntrinsicRules &Rules =
      architectureOf(Triple(D.module().getTargetTriple())).Intrinsics;
  if (Like.getOperandNo() == 0 && Rules.HasPassThrough(Model) &&
      D.Rng.chance(0.45))
    return PoisonValue::get(Ty);
  if (isVectorTuple(Ty))
    return makeTuple(D, Ty);
  // Masks and lengths.
  if (Ty->isIntOrIntVectorTy(1) && D.Rng.chance(0.3))
    return Constant::getAllOnesValue(Ty);
  bool MayBeShared = Ty->isIntOrIntVectorTy(1) || Ty->isIntegerTy();
  Value *Drawn = MayBeShared && D.Rng.chance(0.5)        ? D.sharedParameter(Ty)
                 : D.Rng.chance(D.Knobs.ConstantOperand) ? D.wholeConstant(Ty)
                                                         : D.variable(Ty);
  // What follows the pointer is a stride, an index or a length.
  bool FollowsPointer =
      any_of(make_range(Model.arg_begin(), &Like), [](const Use &Earlier) {
        return Earlier->getType()->isPointerTy();
      });
  if (!FollowsPointer || !MultiBit.admits(Ty))
    return Drawn;
  Draft::Scaffolding Hidden(D);
  return D.B.CreateAnd(Drawn, D.Rng.pick({7, 15, 24, 31}));
}

void emitTargetCall(Draft &D) {
  const CallInst &Model = *D.Rng.pick(D.Knobs.TargetCalls);
  // From the last on, or a pass-through would take the latest result.
  SmallVector<Value *> Operands(Model.arg_size());
  for (const Use &Like : reverse(Model.args()))
    Operands[Like.getOperandNo()] = drawOperand(D, Model, Like);
  FunctionCallee Callee = D.module().getOrInsertFunction(
      Model.getCalledFunction()->getName(), Model.getFunctionType());
  {
    Draft::Scaffolding Hidden(D);
    offerParts(D, D.B.CreateCall(Callee, Operands));
  }
  if (!D.recent().empty())
    followUp(D);
  D.commit();
}

} // namespace iselfuzz::irgen
