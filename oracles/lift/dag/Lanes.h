// What the rows of several targets do with lanes.

#pragma once

#include "oracles/lift/dag/NodeLifter.h"

namespace iselfuzz {

/// 0, 1, 2 and so on, as a vector of type \p Ty.
inline Constant *laneNumbers(Type *Ty) {
  SmallVector<Constant *> Numbers;
  for (unsigned I : seq(BitBuilder::laneCount(Ty)))
    Numbers.push_back(ConstantInt::get(
        Ty->getContext(), APInt(32, I).zextOrTrunc(Ty->getScalarSizeInBits())));
  return ConstantVector::get(Numbers);
}

/// For each lane of operand \p Like, whether its number is below \p Count.
inline Value *lanesBelow(NodeLifter &L, Value *Count, unsigned Like = 0) {
  Count =
      L.B.zeroExtend(Count, L.B.getIntNTy(std::max(L.B.sizeOf(Count), 32U)));
  Value *Limit = L.B.CreateVectorSplat(L.lanes(Like), Count);
  return L.B.CreateICmpULT(laneNumbers(Limit->getType()), Limit);
}

/// As many lanes of \p V as the result has, and zeros where \p V has too few.
inline Value *lowLanes(NodeLifter &L, Value *V) {
  unsigned Limit = L.B.laneCount(V->getType());
  return L.pickLanes(0, V, nullptr, [&](unsigned I) {
    return I < Limit ? int(I) : NodeLifter::Zero;
  });
}

/// The lanes of \p Table that \p Indices name, and zero for one that it lacks.
inline Value *lookUp(NodeLifter &L, Value *Table, Value *Indices) {
  BitBuilder &B = L.B;
  Type *Lane = Table->getType()->getScalarType();
  Value *Result = PoisonValue::get(FixedVectorType::get(Lane, L.lanes(0)));
  for (unsigned I : seq(L.lanes(0))) {
    Value *Index =
        B.zeroExtend(B.CreateExtractElement(Indices, I), B.getInt64Ty());
    Value *Exists =
        B.CreateICmpULT(Index, B.getInt64(B.laneCount(Table->getType())));
    // An index with open bits may or may not give poison.
    Value *Found = B.CreateFreeze(B.CreateExtractElement(Table, Index));
    Result = B.CreateInsertElement(
        Result, B.CreateSelect(Exists, Found, Constant::getNullValue(Lane)), I);
  }
  return Result;
}

/// The number of the first lane of operand \p Index that is on, or else how
/// many lanes it has.
template <unsigned Index> Value *firstActive(NodeLifter &L) {
  if (L.width(Index) != 1)
    return L.failOn("of wide lanes");
  Value *Bits =
      L.B.reinterpret(L.integer(Index), L.B.getIntNTy(L.lanes(Index)));
  return L.B.zeroExtend(L.B.intrinsic(Intrinsic::cttz, {Bits, L.B.getFalse()}),
                        L.type(0));
}

/// A shift that gives zeros, or copies of the sign, when it goes too far.
inline Value *shiftFully(BitBuilder &B, Instruction::BinaryOps Op, Value *V,
                         Value *Amount) {
  Value *Most = B.constant(Amount, V->getType()->getScalarSizeInBits() - 1);
  Value *Shifted = B.CreateBinOp(
      Op, V,
      B.zeroExtend(B.intrinsic(Intrinsic::umin, {Amount, Most}), V->getType()));
  return Op == Instruction::AShr ? Shifted
                                 : B.CreateSelect(B.CreateICmpULE(Amount, Most),
                                                  Shifted, B.constant(V, 0));
}

/// The opcode of ISD that a target's predicated node is named after, or 0.
unsigned opcodeNamed(StringRef Name);

/// A fused multiply-add of three operands, with its product or its addend
/// negated.
inline Value *fusedMultiplyAdd(NodeLifter &L, bool NegatesProduct,
                               bool NegatesAddend) {
  BitBuilder &B = L.B;
  Value *Left = B.CreateFPCast(L.real(1), L.realType(0)),
        *Right = B.CreateFPCast(L.real(2), L.realType(0));
  Value *Addend = NegatesAddend ? B.CreateFNeg(L.real(3)) : L.real(3);
  return B.intrinsic(
      Intrinsic::fma,
      {NegatesProduct ? B.CreateFNeg(Left) : Left, Right, Addend});
}

} // namespace iselfuzz
