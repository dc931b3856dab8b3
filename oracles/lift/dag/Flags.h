// The condition flags that x86 and AArch64 share.

#pragma once

#include "oracles/lift/dag/NodeLifter.h"

namespace iselfuzz {

/// Each is an i1. The DAG passes them as one integer, in a layout of ours.
struct Flags {
  Value *Overflow, *Carry, *Zero, *Sign, *Parity;

  static Flags of(NodeLifter &L, unsigned Index) {
    Value *Packed = L.integer(Index);
    auto Bit = [&](unsigned Number) {
      return L.B.extractBits(Packed, Number, L.B.getInt1Ty());
    };
    return {Bit(0), Bit(1), Bit(2), Bit(3), Bit(4)};
  }

  /// As a logical operation leaves them.
  static Flags ofResult(BitBuilder &B, Value *Result) {
    Value *Ones =
        B.intrinsic(Intrinsic::ctpop, {B.zeroExtend(Result, B.getInt8Ty())});
    return {B.getFalse(), B.getFalse(), B.CreateIsNull(Result),
            B.CreateIsNeg(Result),
            B.CreateNot(B.CreateTrunc(Ones, B.getInt1Ty()))};
  }

  static Flags unknown(BitBuilder &B) {
    Value *Open = B.unknown(B.getInt1Ty());
    return {Open, Open, Open, Open, Open};
  }

  /// Adds or subtracts, also \p CarryIn, which may be null. The carry of a
  /// subtraction is its borrow.
  static std::pair<Value *, Flags> ofSum(BitBuilder &B,
                                         Instruction::BinaryOps Op, Value *Left,
                                         Value *Right, Value *CarryIn) {
    auto Apply = [&](Type *Ty, bool Signed) {
      Value *First = B.CreateIntCast(Left, Ty, Signed);
      Value *Sum = B.CreateBinOp(Op, First, B.CreateIntCast(Right, Ty, Signed));
      return CarryIn ? B.CreateBinOp(Op, Sum, B.CreateZExt(CarryIn, Ty)) : Sum;
    };
    Type *Wide = B.getIntNTy(B.sizeOf(Left) + 2);
    Value *Result = Apply(Left->getType(), false);
    Flags Set = ofResult(B, Result);
    Set.Carry = B.CreateICmpNE(Apply(Wide, false), B.CreateZExt(Result, Wide));
    Set.Overflow =
        B.CreateICmpNE(Apply(Wide, true), B.CreateSExt(Result, Wide));
    return {Result, Set};
  }

  /// Its low four bits are AArch64's NZCV.
  Value *packed(BitBuilder &B) const {
    return B.zeroExtend(
        B.concatenate({Overflow, Carry, Zero, Sign, Parity}, B.getIntNTy(5)),
        B.getInt32Ty());
  }
};

} // namespace iselfuzz
