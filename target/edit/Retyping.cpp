#include "target/edit/Retyping.h"

#include "support/compat/IR.h"
#include "support/compat/Overloads.h"
#include "target/edit/IREdits.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz {

APInt analogousInteger(const APInt &Old, unsigned Width) {
  unsigned Before = Old.getBitWidth();
  if (Width == Before)
    return Old;
  if (Old.isMinSignedValue())
    return APInt::getSignedMinValue(Width);
  if (Old.isMaxSignedValue())
    return APInt::getSignedMaxValue(Width);
  if (Old == Before - 1)
    return APInt(Width, Width - 1);
  // It may be a shift amount, which must stay in range.
  if (Old.uge(Width) && Old.ult(Before))
    return APInt(Width, Old.getZExtValue() * Width / Before);
  return Old.sextOrTrunc(Width);
}

Type *Retyping::convert(Type *Ty) const {
  if (auto *Vector = dyn_cast<VectorType>(Ty)) {
    Type *Element = convert(Vector->getElementType());
    ElementCount Lanes = Vector->getElementCount();
    if (Lanes == ElementCount::get(OldLanes, IsOfScalable))
      Lanes = ElementCount::get(NewLanes, IsOfScalable);
    return Lanes.isZero() ? Element : VectorType::get(Element, Lanes);
  }
  if (auto *Struct = dyn_cast<StructType>(Ty); Struct && Struct->isLiteral()) {
    SmallVector<Type *> Fields;
    for (Type *Field : Struct->elements())
      Fields.push_back(convert(Field));
    return StructType::get(Ty->getContext(), Fields, Struct->isPacked());
  }
  return Ty == OldScalar ? NewScalar : Ty;
}

APInt Retyping::convert(const APInt &Bits) const {
  if (OldScalar->isIntegerTy())
    return analogousInteger(Bits, NewScalar->getIntegerBitWidth());
  APFloat Number(OldScalar->getFltSemantics(), Bits);
  if (Number.isSignaling())
    return APFloat::getSNaN(NewScalar->getFltSemantics()).bitcastToAPInt();
  bool Inexact = false;
  Number.convert(NewScalar->getFltSemantics(), APFloat::rmNearestTiesToEven,
                 &Inexact);
  return Number.bitcastToAPInt();
}

SmallVector<unsigned> Retyping::sourceLanes(unsigned Count) const {
  if (Count != OldLanes)
    return to_vector(seq(Count));
  SmallVector<unsigned> Lanes;
  for (unsigned Lane : seq(std::max(NewLanes, 1U)))
    Lanes.push_back((FirstLane + Lane) % Count);
  return Lanes;
}

Constant *Retyping::convert(Constant *Old) const {
  Type *Ty = convert(Old->getType());
  if (Ty == Old->getType())
    return Old;
  if (isa<UndefValue>(Old))
    return isa<PoisonValue>(Old) ? PoisonValue::get(Ty) : UndefValue::get(Ty);
  if (auto *Vector = dyn_cast<FixedVectorType>(Old->getType());
      Vector && !isa<ConstantExpr>(Old)) {
    SmallVector<Constant *> Lanes;
    for (unsigned Lane : sourceLanes(Vector->getNumElements()))
      Lanes.push_back(convert(Old->getAggregateElement(Lane)));
    return Ty->isVectorTy() ? ConstantVector::get(Lanes) : Lanes[0];
  }
  if (auto *Vector = dyn_cast<ScalableVectorType>(Ty);
      Vector && Old->getSplatValue())
    return ConstantVector::getSplat(Vector->getElementCount(),
                                    convert(Old->getSplatValue()));
  if (auto *Integer = dyn_cast<ConstantInt>(Old))
    return ConstantInt::get(Ty, convert(Integer->getValue()));
  if (auto *Real = dyn_cast<ConstantFP>(Old))
    return ConstantFP::get(Ty,
                           APFloat(Ty->getFltSemantics(),
                                   convert(Real->getValue().bitcastToAPInt())));
  return Constant::getNullValue(Ty);
}

/// Whether \p Operand is a constant whose type is not ours to choose.
static bool hasFixedType(const Use &Operand) {
  const User *Owner = Operand.getUser();
  if (const auto *Call = dyn_cast<CallBase>(Owner))
    return Call->isArgOperand(&Operand) &&
           Call->paramHasAttr(Operand.getOperandNo(), Attribute::ImmArg);
  if (isa<ExtractElementInst, InsertElementInst>(Owner))
    return Operand.getOperandNo() == Owner->getNumOperands() - 1;
  return isa<GetElementPtrInst, AllocaInst>(Owner) &&
         !Operand->getType()->isVectorTy();
}

void Retyping::convertOperands(Instruction &I) const {
  for (Use &Operand : I.operands())
    if (auto *Old = dyn_cast<Constant>(Operand); Old && !hasFixedType(Operand))
      Operand.set(convert(Old));
}

Value *Retyping::mendShuffle(ShuffleVectorInst &Shuffle) const {
  IRBuilder<> B(&Shuffle);
  Value *First = Shuffle.getOperand(0);
  auto *Source = dyn_cast<FixedVectorType>(First->getType());
  ArrayRef<int> Old = Shuffle.getShuffleMask();
  // It may have become a scalar, on which the shuffle's own getType() asserts.
  bool GivesVector = Shuffle.Value::getType()->isVectorTy();
  if (!Source)
    return GivesVector ? B.CreateVectorSplat(Old.size(), First) : First;
  if (!GivesVector)
    return B.CreateExtractElement(First, uint64_t{0});
  // The operands' old length is gone, so one that may have changed is assumed
  // to.
  int Now = Source->getNumElements();
  int Before = Source->getNumElements() == NewLanes ? OldLanes : Now;
  SmallVector<int> Mask;
  for (unsigned Lane : sourceLanes(Old.size())) {
    int From = Old[Lane];
    Mask.push_back(From < 0 ? From
                            : (From < Before ? 0 : Now) + From % Before % Now);
  }
  return B.CreateShuffleVector(First, Shuffle.getOperand(1), Mask);
}

static void mendCall(CallBase &Call) {
  SmallVector<Type *> Parameters, Overloads;
  for (const Value *Argument : Call.args())
    Parameters.push_back(Argument->getType());
  auto *Signature = FunctionType::get(Call.getType(), Parameters, false);
  if (Call.getFunctionType()->isVarArg() || Signature == Call.getFunctionType())
    return;
  Intrinsic::ID ID = Call.getIntrinsicID();
  Call.mutateFunctionType(Signature);
  if (ID && findOverloads(ID, Signature, Overloads))
    Call.setCalledFunction(
        Intrinsic::getOrInsertDeclaration(Call.getModule(), ID, Overloads));
}

/// Repairs \p I, whose types have changed. Returns its replacement, or null.
Value *Retyping::mend(Instruction &I) const {
  IRBuilder<> B(&I);
  Value *First = I.getNumOperands() ? I.getOperand(0) : nullptr;
  if (auto *Call = dyn_cast<CallBase>(&I))
    mendCall(*Call);
  if (isa<CastInst>(I) && First->getType() == I.getType())
    return First;
  if (isa<TruncInst, ZExtInst, SExtInst>(I) && OldScalar &&
      !CastInst::castIsValid(cast<CastInst>(I).getOpcode(), First, I.getType()))
    return B.CreateIntCast(First, I.getType(), isa<SExtInst>(I));
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I);
      Shuffle && OldLanes && I.getType()->isScalableTy() == IsOfScalable)
    return IsOfScalable ? B.CreateShuffleVector(
                              First, SmallVector<int>(Shuffle->getType()
                                                          ->getElementCount()
                                                          .getKnownMinValue()))
                        : mendShuffle(*Shuffle);
  if (!isa<ExtractElementInst, InsertElementInst>(I) || !OldLanes)
    return nullptr;
  if (!First->getType()->isVectorTy())
    return I.getOperand(I.getNumOperands() - 2);
  Use &Index = I.getOperandUse(I.getNumOperands() - 1);
  auto *Vector = dyn_cast<FixedVectorType>(First->getType());
  if (auto *Known = dyn_cast<ConstantInt>(Index); Known && Vector)
    Index.set(ConstantInt::get(
        Known->getType(), Known->getValue().urem(Vector->getNumElements())));
  return nullptr;
}

void Retyping::applyToBody(Function &F) const {
  auto Body = to_vector(make_pointer_range(instructions(F)));
  for (Argument &Parameter : F.args())
    Parameter.mutateType(convert(Parameter.getType()));
  for (Instruction *I : Body) {
    I->mutateType(convert(I->getType()));
    convertOperands(*I);
  }
  for (Instruction *I : Body)
    if (Value *Other = mend(*I))
      replaceInstruction(*I, Other);
}

SetVector<Type *> typesOf(const Function &F) {
  SetVector<Type *> Types;
  for (const Argument &Parameter : F.args())
    Types.insert(Parameter.getType());
  for (const Instruction &I : instructions(F)) {
    Types.insert(I.getType());
    if (isa<StoreInst, CastInst>(I))
      Types.insert(I.getOperand(0)->getType());
  }
  return Types;
}

} // namespace iselfuzz
