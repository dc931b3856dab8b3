#include "fuzzers/ir/FunctionSignature.h"

#include "fuzzers/ir/Annotations.h"
#include "target/edit/IREdits.h"

namespace iselfuzz::irgen {

/// Several results travel as an array if they can, or as a struct.
static Value *bundle(Draft &D, ArrayRef<Value *> Results) {
  if (Results.size() == 1 && !D.Rng.chance(0.02))
    return Results.front();
  SmallVector<Type *> Members;
  for (Value *Result : Results)
    Members.push_back(Result->getType());
  Type *Ty = StructType::get(D.B.getContext(), Members);
  if (all_equal(Members) && !Ty->isScalableTy() && D.Rng.chance(0.4))
    Ty = ArrayType::get(Members.front(), Members.size());
  Value *Bundle = PoisonValue::get(Ty);
  for (auto [Index, Result] : enumerate(Results))
    Bundle = D.B.CreateInsertValue(Bundle, Result, Index);
  return Bundle;
}

static Type *emitReturn(Draft &D) {
  SmallVector<Value *> Results = D.closeScope(0), Returned;
  size_t MaxReturned = D.Rng.pick({1, 1, 2, 4});
  for (Value *Result : reverse(Results)) {
    // A structure's members are all scalable, or none is.
    bool Fits = Returned.empty() || Returned[0]->getType()->isScalableTy() ==
                                        Result->getType()->isScalableTy();
    if (D.Knobs.UsesMemory && (!Fits || Returned.size() >= MaxReturned ||
                               D.Rng.chance(D.Knobs.StoredResult)))
      D.observe(Result);
    else if (Fits)
      append_range(Returned, D.takeApart(Result));
  }
  if (Returned.empty())
    return D.B.CreateRetVoid()->getType();
  Value *Result = bundle(D, Returned);
  D.B.CreateRet(Result);
  return Result->getType();
}

static std::optional<Attribute::AttrKind> pickExtension(Draft &D, Type *Ty) {
  if (!Ints.scalars().widths(1, 63).admits(Ty) ||
      !D.Rng.chance(D.Knobs.Extension))
    return std::nullopt;
  return D.Rng.pick({Attribute::SExt, Attribute::ZExt});
}

Function *finishFunction(Draft &D) {
  Type *ResultTy = emitReturn(D);
  SmallVector<Value *, 16> Parameters;
  for (const unique_value &Parameter : D.parameters())
    if (!Parameter->use_empty())
      Parameters.push_back(Parameter.get());
  if (!Parameters.empty() && D.Rng.chance(D.Knobs.StackParameters)) {
    Type *Filler = D.Rng.pick(Parameters)->getType();
    if (Filler->isPtrOrPtrVectorTy() || !isNative(Filler))
      Filler = D.B.getInt64Ty();
    for (unsigned Count = D.Rng.between(5, 9); Count != 0; --Count)
      Parameters.insert(Parameters.begin(), D.addParameter(Filler));
  }

  Function *F = replaceFunction(D.function(), ResultTy, Parameters);
  for (Argument &Parameter : F->args()) {
    if (auto Extension = pickExtension(D, Parameter.getType()))
      Parameter.addAttr(*Extension);
    addPromise(D, Parameter);
  }
  if (auto Extension = pickExtension(D, ResultTy))
    F->addRetAttr(*Extension);
  if (D.Rng.chance(D.Knobs.OptimizeForSize)) {
    F->addFnAttr(Attribute::OptimizeForSize);
    if (D.Rng.chance(0.5))
      F->addFnAttr(Attribute::MinSize);
  }
  return F;
}

Function *appendParameters(Draft &D) {
  Function &Old = D.function();
  SmallVector<Value *, 16> Parameters(make_pointer_range(Old.args()));
  for (const unique_value &Parameter : D.parameters())
    Parameters.push_back(Parameter.get());
  Function *F = replaceFunction(Old, Old.getReturnType(), Parameters);
  F->removeFnAttr(Attribute::Memory);
  return F;
}

} // namespace iselfuzz::irgen
