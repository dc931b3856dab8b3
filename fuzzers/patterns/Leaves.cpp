// The leaves of a pattern. Only the backend's code knows what a complex pattern
// takes, so these are the forms that machines commonly fold.

#include "fuzzers/ir/Constants.h"
#include "fuzzers/patterns/Composer.h"

namespace iselfuzz::patterns {

using namespace irgen;

bool hasRange(const TreeNode &Node, const Workshop &Shop) {
  return (Node.is(ISD::Constant) || Node.is(ISD::TargetConstant)) &&
         Shop.Table.Choices[Node.Choices].size() > 1;
}

std::optional<int64_t> Composer::choiceFor(const TreeNode &Node) {
  if (Node.What == TreeNode::Integer)
    return Node.Value;
  ArrayRef<int64_t> Accepted = Shop.Table.Choices[Node.Choices];
  if (Accepted.empty())
    return std::nullopt;
  // The ends of a range are where mistakes are.
  if (End != RangeEnd::Any && hasRange(Node, Shop))
    return End == RangeEnd::Lowest ? Accepted.front() : Accepted.back();
  return Rng.chance(0.3) ? Rng.pick({Accepted.front(), Accepted.back()})
                         : Rng.pick(Accepted);
}

Constant *Composer::constant(const TreeNode &Node, Type *Ty) {
  std::optional<int64_t> Choice = choiceFor(Node);
  if (Ty->isFPOrFPVectorTy())
    return Choice && Node.is(ISD::ConstantFP)
               ? ConstantFP::get(Ty, bit_cast<double>(*Choice))
               : ConstantFP::get(
                     Ty,
                     pickFloat(Ty->getScalarType()->getFltSemantics(), Rng));
  unsigned Width = Ty->getScalarSizeInBits();
  if (!Choice && Rng.chance(0.6))
    Choice = Rng.chance(0.75) ? Rng.between(1, std::min(Width, 15U))
                              : -Rng.between(1, 16);
  return ConstantInt::get(Ty, Choice ? APInt(64, *Choice).sextOrTrunc(Width)
                                     : pickInteger(Width, Rng));
}

Value *Composer::complexOperand(Type *Ty) {
  if (auto *Vector = dyn_cast<VectorType>(Ty); Vector && Rng.chance(0.9))
    return Rng.chance(0.5)
               ? constant({}, Ty)
               : B.CreateVectorSplat(Vector->getElementCount(),
                                     D.addParameter(Ty->getScalarType()));
  unsigned Width = Ty->getScalarSizeInBits();
  if (Ty->isFPOrFPVectorTy() && Rng.chance(0.3))
    return ConstantFP::get(Ty, 1U << Rng.between(1, 8));
  if (!Ty->isIntOrIntVectorTy() || Width < 16 || Rng.chance(0.5))
    return D.addParameter(Ty);
  Value *Inner = D.addParameter(Ty);
  bool IsExtended = Rng.chance(0.5);
  if (IsExtended)
    Inner = B.CreateIntCast(
        B.CreateTrunc(Inner, Ty->getWithNewBitWidth(
                                 std::max(Width >> Rng.between(1, 3), 8U))),
        Ty, Rng.chance(0.5));
  if (IsExtended && Rng.chance(0.4))
    return Inner;
  return B.CreateBinOp(
      IsExtended
          ? Instruction::Shl
          : Rng.pick({Instruction::Shl, Instruction::LShr, Instruction::AShr}),
      Inner, ConstantInt::get(Ty, Rng.between(1, IsExtended ? 3 : Width - 1)));
}

Value *Composer::leaf(const TreeNode &Node, Type *Ty) {
  if (!Numbers.admits(Ty))
    return nullptr;
  switch (Node.What) {
  case TreeNode::AllOnes:
    return Constant::getAllOnesValue(Ty);
  case TreeNode::AllZeros:
    return Constant::getNullValue(Ty);
  case TreeNode::Open:
    if (Node.Choices && Rng.chance(0.8))
      return constant(Node, Ty);
    return Node.IsComplex ? complexOperand(Ty) : D.addParameter(Ty);
  default:
    return constant(Node, Ty);
  }
}

/// Each is aligned for the lanes of \p Accessed, and a plain one for all of it.
Value *Composer::anyAddress(Type *Accessed) {
  Value *Base = D.addParameter(B.getPtrTy());
  if (!Accessed || !isByteSized(Accessed) || Rng.chance(0.25))
    return Base;
  Type *Step = Accessed->isScalableTy() && Rng.chance(0.6)
                   ? Accessed->getScalarType()
                   : Accessed;
  if (Step->isScalableTy() || Rng.chance(0.35))
    return B.CreateGEP(
        Step, Base, ConstantInt::getSigned(Shop.Word, Rng.pick({1, 2, 3, -1})));
  // The shift keeps it small, and leaves the extension to be done.
  bool IsSigned = Rng.chance(0.5);
  IntegerType *IndexTy = Rng.chance(0.5) && Shop.Word->getBitWidth() > 32 &&
                                 !Accessed->isScalableTy()
                             ? B.getInt32Ty()
                             : Shop.Word;
  Value *Index = B.CreateBinOp(
      IsSigned ? Instruction::AShr : Instruction::LShr, D.addParameter(IndexTy),
      ConstantInt::get(IndexTy, IndexTy->getBitWidth() - 2));
  return B.CreateGEP(Step, Base, B.CreateIntCast(Index, Shop.Word, IsSigned));
}

Value *Composer::addressAt(uint16_t Index, Type *Accessed) {
  Index = Tree[Index].SameAs ? Tree[Index].SameAs : Index;
  const TreeNode &Node = Tree[Index];
  if (Built[Index])
    return Built[Index]->getType()->isPointerTy() ? Built[Index] : nullptr;
  if (Node.is(ISD::ADD) && Node.Operands.size() == 2 &&
      Tree[Node.Operands[1]].What == TreeNode::Integer) {
    Value *Base = addressAt(Node.Operands[0], Accessed);
    return Built[Index] =
               Base ? B.CreatePtrAdd(Base, build(Node.Operands[1], Shop.Word))
                    : nullptr;
  }
  return Built[Index] = Node.What == TreeNode::Open && !Node.IsComplex
                            ? D.addParameter(B.getPtrTy())
                            : anyAddress(Accessed);
}

Value *Composer::address(const Site &At, unsigned Number, Type *Accessed) {
  return Number < At.Operands.size() ? addressAt(At.Operands[Number], Accessed)
                                     : anyAddress(Accessed);
}

} // namespace iselfuzz::patterns
