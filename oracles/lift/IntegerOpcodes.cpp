// What the generic integer opcodes mean.

#include "oracles/lift/Lifter.h"

#include "llvm/IR/PatternMatch.h"

namespace iselfuzz {

using BinaryOp = Instruction::BinaryOps;

static unsigned widthOf(Value *V) {
  return V->getType()->getScalarSizeInBits();
}

static Value *widen(Lifter &L, Value *V, unsigned Width, bool Signed) {
  return L.B.CreateIntCast(V, V->getType()->getWithNewBitWidth(Width), Signed);
}

template <BinaryOp Op> static Value *binary(Lifter &L) {
  Value *Left = L.integer(1), *Right = L.integer(2);
  return L.flagged(L.B.CreateBinOp(Op, Left, Right));
}

template <Intrinsic::ID ID> static Value *unaryCall(Lifter &L) {
  return L.B.intrinsic(ID, {L.integer(1)});
}

template <Intrinsic::ID ID> static Value *binaryCall(Lifter &L) {
  return L.B.intrinsic(ID, {L.integer(1), L.integer(2)});
}

/// Divides operand \p First by the next.
static Value *divide(Lifter &L, BinaryOp Op, unsigned First) {
  BitBuilder &B = L.B;
  Value *Left = L.integer(First), *Right = L.integer(First + 1);
  if (L.isSource())
    return L.flagged(B.CreateBinOp(Op, Left, Right));
  Type *Ty = Left->getType();
  Value *Valid = B.CreateIsNotNull(Right);
  if (Op == Instruction::SDiv || Op == Instruction::SRem) {
    Value *NotLeast = B.CreateICmpNE(
        Left, ConstantInt::get(Ty, APInt::getSignedMinValue(widthOf(Left))));
    Value *NotMinusOne = B.CreateICmpNE(Right, Constant::getAllOnesValue(Ty));
    Valid = B.CreateAnd(Valid, B.CreateOr(NotLeast, NotMinusOne));
  }
  Value *Safe = B.CreateSelect(Valid, Right, B.constant(Right, 1));
  return L.onlyIf(Valid, L.flagged(B.CreateBinOp(Op, Left, Safe)));
}

template <BinaryOp Op> static Value *division(Lifter &L) {
  return divide(L, Op, 1);
}

template <BinaryOp Quotient, BinaryOp Remainder>
static Value *divisionWithRemainder(Lifter &L) {
  L.set(1, divide(L, Remainder, 2));
  return divide(L, Quotient, 2);
}

/// An amount has a type of its own. This gives it as many lanes as \p Subject,
/// and enough bits to hold the width of one.
static Value *amountFor(Lifter &L, unsigned Index, Value *Subject) {
  Value *Amount = L.integer(Index);
  // The legalizer computes other amounts in this type, as if it held them all.
  if (L.isSource() && widthOf(Amount) < Log2_32_Ceil(widthOf(Subject)))
    L.failOn("whose amount's type is too narrow");
  if (Subject->getType()->isVectorTy() && !Amount->getType()->isVectorTy())
    Amount = L.B.CreateVectorSplat(L.B.laneCount(Subject->getType()), Amount);
  return widthOf(Amount) < widthOf(Subject)
             ? L.B.zeroExtend(Amount, Subject->getType())
             : Amount;
}

static Value *shiftWith(Lifter &L,
                        function_ref<Value *(Value *, Value *)> Shift) {
  using namespace PatternMatch;
  BitBuilder &B = L.B;
  Value *Subject = L.integer(1), *Amount = amountFor(L, 2, Subject);
  Type *Ty = Subject->getType();
  unsigned Width = widthOf(Subject);
  const APInt *Known = nullptr;
  if ((match(Amount, m_APInt(Known)) && Known->ult(Width)) ||
      (L.isSource() && Amount->getType() == Ty))
    return Shift(Subject, B.zeroExtend(Amount, Ty));
  // Passes do shift too far where every machine gets it right, as in 0 << 64.
  // So a concrete result is the one that machines give.
  if (!L.Options.HonoursFlags && isPowerOf2_32(Width))
    return Shift(Subject, B.CreateAnd(B.zeroExtend(Amount, Ty), Width - 1));
  Value *Result = Shift(Subject, B.zeroExtend(Amount, Ty));
  return L.unclearUnless(B.CreateICmpULT(Amount, B.constant(Amount, Width)),
                         Result);
}

template <BinaryOp Op> static Value *shift(Lifter &L) {
  return shiftWith(L, [&](Value *Subject, Value *Amount) {
    return L.flagged(L.B.CreateBinOp(Op, Subject, Amount));
  });
}

template <Intrinsic::ID ID> static Value *saturatingShift(Lifter &L) {
  return shiftWith(L, [&](Value *Subject, Value *Amount) {
    return L.B.intrinsic(ID, {Subject, Amount});
  });
}

/// A rotation has \p Low the same operand as the high half.
template <Intrinsic::ID ID, unsigned Low> static Value *funnel(Lifter &L) {
  Value *High = L.integer(1), *Amount = amountFor(L, Low + 1, High);
  if (widthOf(Amount) > widthOf(High) && !isPowerOf2_32(widthOf(High)))
    Amount = L.B.CreateURem(Amount, L.B.constant(Amount, widthOf(High)));
  return L.B.intrinsic(
      ID, {High, L.integer(Low), L.B.zeroExtend(Amount, High->getType())});
}

template <BinaryOp ShiftDown> static Value *bitField(Lifter &L) {
  BitBuilder &B = L.B;
  Value *Subject = L.integer(1);
  Type *Ty = Subject->getType();
  Value *Low = amountFor(L, 2, Subject), *Length = amountFor(L, 3, Subject);
  Value *Width = B.constant(Low, widthOf(Subject));
  Value *Room = B.intrinsic(Intrinsic::usub_sat, {Width, Low});
  Value *Valid =
      B.CreateICmpULT(B.CreateSub(Length, B.constant(Length, 1)), Room);
  Value *Above = B.zeroExtend(B.CreateSub(Room, Length), Ty);
  Value *Others = B.zeroExtend(B.CreateSub(Width, Length), Ty);
  Value *Field = B.CreateBinOp(ShiftDown, B.CreateShl(Subject, Above), Others);
  // Combines make fields that pass the top, and count on the target for those.
  return L.unclearUnless(Valid, Field);
}

template <Intrinsic::ID ID, bool ZeroIsDefined>
static Value *countZeros(Lifter &L) {
  Value *Subject = L.integer(1);
  bool MakesPoison = !ZeroIsDefined && L.isSource();
  Value *Count = L.B.zeroExtend(
      L.B.intrinsic(ID, {Subject, L.B.getInt1(MakesPoison)}), L.type(0));
  if (ZeroIsDefined || MakesPoison)
    return Count;
  return L.onlyIf(L.B.CreateIsNotNull(Subject), Count);
}

static Value *countOnes(Lifter &L) {
  return L.B.zeroExtend(unaryCall<Intrinsic::ctpop>(L), L.type(0));
}

static Value *absolute(Lifter &L) {
  return L.B.intrinsic(Intrinsic::abs, {L.integer(1), L.B.getFalse()});
}

template <Intrinsic::ID Larger, Intrinsic::ID Smaller>
static Value *distance(Lifter &L) {
  Value *High = binaryCall<Larger>(L), *Low = binaryCall<Smaller>(L);
  return L.B.CreateSub(High, Low);
}

template <bool Signed, bool RoundsUp> static Value *average(Lifter &L) {
  unsigned Width = L.type(0)->getScalarSizeInBits() + 1;
  Value *Left = widen(L, L.integer(1), Width, Signed);
  Value *Sum = L.B.CreateAdd(Left, widen(L, L.integer(2), Width, Signed));
  if (RoundsUp)
    Sum = L.B.CreateAdd(Sum, L.B.constant(Sum, 1));
  return L.B.CreateTrunc(L.B.CreateLShr(Sum, 1), L.type(0));
}

template <bool Signed> static Value *multiplyHigh(Lifter &L) {
  unsigned Width = L.type(0)->getScalarSizeInBits();
  Value *Left = widen(L, L.integer(1), 2 * Width, Signed);
  Value *Product =
      L.B.CreateMul(Left, widen(L, L.integer(2), 2 * Width, Signed));
  return L.B.CreateTrunc(L.B.CreateLShr(Product, Width), L.type(0));
}

/// The result, and whether it overflowed.
static std::pair<Value *, Value *> checked(Lifter &L, Intrinsic::ID ID,
                                           Value *Left, Value *Right) {
  Value *Both = L.B.CreateIntrinsic(ID, {Left->getType()}, {Left, Right});
  return {L.B.CreateExtractValue(Both, 0), L.B.CreateExtractValue(Both, 1)};
}

template <Intrinsic::ID ID> static Value *withOverflow(Lifter &L) {
  Value *Left = L.integer(2);
  auto [Result, Overflow] = checked(L, ID, Left, L.integer(3));
  L.set(1, L.boolean(Overflow, 1));
  return Result;
}

template <BinaryOp Op, bool Signed> static Value *withCarry(Lifter &L) {
  BitBuilder &B = L.B;
  unsigned Width = L.type(0)->getScalarSizeInBits();
  Value *Exact = widen(L, L.integer(2), Width + 2, Signed);
  Exact = B.CreateBinOp(Op, Exact, widen(L, L.integer(3), Width + 2, Signed));
  Exact = B.CreateBinOp(Op, Exact, widen(L, L.condition(4), Width + 2, false));
  Value *Result = B.CreateTrunc(Exact, L.type(0));
  Value *Overflow = B.CreateICmpNE(widen(L, Result, Width + 2, Signed), Exact);
  L.set(1, L.boolean(Overflow, 1));
  return Result;
}

template <Intrinsic::ID ID> static Value *fixedPoint(Lifter &L) {
  return L.mayBePoison(L.B.intrinsic(
      ID, {L.integer(1), L.integer(2), L.B.getInt32(L.immediate(3))}));
}

static Value *compare(Lifter &L) {
  auto Predicate = CmpInst::Predicate(L.MI->getOperand(1).getPredicate());
  Value *Left = L.typed(2);
  return L.boolean(L.flagged(L.B.CreateICmp(Predicate, Left, L.typed(3))), 0);
}

template <Intrinsic::ID ID> static Value *compareThreeWays(Lifter &L) {
  return L.B.CreateIntrinsic(L.type(0), ID, {L.integer(1), L.integer(2)});
}

template <Instruction::CastOps Op> static Value *convert(Lifter &L) {
  return L.flagged(L.B.CreateCast(Op, L.integer(1), L.type(0)));
}

static Value *truncate(Lifter &L) {
  // Only without flags may it undo an extension and leave no instruction.
  return L.MI->getFlags() ? convert<Instruction::Trunc>(L)
                          : L.B.zeroExtend(L.integer(1), L.type(0));
}

template <bool FromSigned, bool ToSigned>
static Value *truncateSaturating(Lifter &L) {
  Value *V = L.integer(1);
  unsigned From = widthOf(V), To = L.type(0)->getScalarSizeInBits();
  APInt Most = APInt::getLowBitsSet(From, To - ToSigned);
  APInt Least = ToSigned ? ~Most : APInt::getZero(From);
  if (FromSigned)
    V = L.B.intrinsic(Intrinsic::smax,
                      {V, ConstantInt::get(V->getType(), Least)});
  V = L.B.intrinsic(FromSigned ? Intrinsic::smin : Intrinsic::umin,
                    {V, ConstantInt::get(V->getType(), Most)});
  return L.B.CreateTrunc(V, L.type(0));
}

template <bool Signed> static Value *assertExtended(Lifter &L) {
  if (!L.Options.HonoursFlags)
    return L.bits(1);
  Value *V = L.integer(1);
  Value *Narrow = L.B.truncateExactly(
      V, V->getType()->getWithNewBitWidth(L.immediate(2)), Signed);
  return L.B.CreateIntCast(Narrow, V->getType(), Signed);
}

template <Intrinsic::ID ID> static Value *reduce(Lifter &L) {
  Value *Lanes = L.B.asVector(L.integer(1));
  return L.B.anyExtend(L.B.CreateUnaryIntrinsic(ID, Lanes), L.type(0));
}

ArrayRef<OpcodeMeaning> integerOpcodes() {
  using namespace TargetOpcode;
  using I = Instruction;
  namespace In = Intrinsic;
  static const OpcodeMeaning Rows[] = {
      {G_ADD, binary<I::Add>},
      {G_SUB, binary<I::Sub>},
      {G_MUL, binary<I::Mul>},
      {G_AND, binary<I::And>},
      {G_OR, binary<I::Or>},
      {G_XOR, binary<I::Xor>},
      {G_SDIV, division<I::SDiv>},
      {G_UDIV, division<I::UDiv>},
      {G_SREM, division<I::SRem>},
      {G_UREM, division<I::URem>},
      {G_SDIVREM, divisionWithRemainder<I::SDiv, I::SRem>},
      {G_UDIVREM, divisionWithRemainder<I::UDiv, I::URem>},
      {G_SHL, shift<I::Shl>},
      {G_LSHR, shift<I::LShr>},
      {G_ASHR, shift<I::AShr>},
      {G_SSHLSAT, saturatingShift<In::sshl_sat>},
      {G_USHLSAT, saturatingShift<In::ushl_sat>},
      {G_FSHL, funnel<In::fshl, 2>},
      {G_FSHR, funnel<In::fshr, 2>},
      {G_ROTL, funnel<In::fshl, 1>},
      {G_ROTR, funnel<In::fshr, 1>},
      {G_SBFX, bitField<I::AShr>},
      {G_UBFX, bitField<I::LShr>},
      {G_CTLZ, countZeros<In::ctlz, true>},
      {G_CTTZ, countZeros<In::cttz, true>},
      {G_CTLZ_ZERO_UNDEF, countZeros<In::ctlz, false>},
      {G_CTTZ_ZERO_UNDEF, countZeros<In::cttz, false>},
      {G_CTPOP, countOnes},
      {G_BSWAP, unaryCall<In::bswap>},
      {G_BITREVERSE, unaryCall<In::bitreverse>},
      {G_ABS, absolute},
      {G_SMIN, binaryCall<In::smin>},
      {G_SMAX, binaryCall<In::smax>},
      {G_UMIN, binaryCall<In::umin>},
      {G_UMAX, binaryCall<In::umax>},
      {G_SMULH, multiplyHigh<true>},
      {G_UMULH, multiplyHigh<false>},
      {G_SADDSAT, binaryCall<In::sadd_sat>},
      {G_UADDSAT, binaryCall<In::uadd_sat>},
      {G_SSUBSAT, binaryCall<In::ssub_sat>},
      {G_USUBSAT, binaryCall<In::usub_sat>},
      {G_SADDO, withOverflow<In::sadd_with_overflow>},
      {G_UADDO, withOverflow<In::uadd_with_overflow>},
      {G_SSUBO, withOverflow<In::ssub_with_overflow>},
      {G_USUBO, withOverflow<In::usub_with_overflow>},
      {G_SMULO, withOverflow<In::smul_with_overflow>},
      {G_UMULO, withOverflow<In::umul_with_overflow>},
      {G_SADDE, withCarry<I::Add, true>},
      {G_UADDE, withCarry<I::Add, false>},
      {G_SSUBE, withCarry<I::Sub, true>},
      {G_USUBE, withCarry<I::Sub, false>},
      {G_SMULFIX, fixedPoint<In::smul_fix>},
      {G_UMULFIX, fixedPoint<In::umul_fix>},
      {G_SMULFIXSAT, fixedPoint<In::smul_fix_sat>},
      {G_UMULFIXSAT, fixedPoint<In::umul_fix_sat>},
      {G_SDIVFIX, fixedPoint<In::sdiv_fix>},
      {G_UDIVFIX, fixedPoint<In::udiv_fix>},
      {G_SDIVFIXSAT, fixedPoint<In::sdiv_fix_sat>},
      {G_UDIVFIXSAT, fixedPoint<In::udiv_fix_sat>},
      {G_ICMP, compare},
      {G_SCMP, compareThreeWays<In::scmp>},
      {G_UCMP, compareThreeWays<In::ucmp>},
      {G_SEXT, convert<I::SExt>},
      {G_ZEXT, convert<I::ZExt>},
      {G_ANYEXT,
       [](Lifter &L) { return L.B.anyExtend(L.integer(1), L.type(0)); }},
      {G_SEXT_INREG,
       [](Lifter &L) {
         return L.B.extendInPlace(L.integer(1), L.immediate(2), true);
       }},
      {G_TRUNC, truncate},
      {G_ASSERT_SEXT, assertExtended<true>},
      {G_ASSERT_ZEXT, assertExtended<false>},
      {G_VECREDUCE_ADD, reduce<In::vector_reduce_add>},
      {G_VECREDUCE_MUL, reduce<In::vector_reduce_mul>},
      {G_VECREDUCE_AND, reduce<In::vector_reduce_and>},
      {G_VECREDUCE_OR, reduce<In::vector_reduce_or>},
      {G_VECREDUCE_XOR, reduce<In::vector_reduce_xor>},
      {G_VECREDUCE_SMAX, reduce<In::vector_reduce_smax>},
      {G_VECREDUCE_SMIN, reduce<In::vector_reduce_smin>},
      {G_VECREDUCE_UMAX, reduce<In::vector_reduce_umax>},
      {G_VECREDUCE_UMIN, reduce<In::vector_reduce_umin>},
#if LLVM_VERSION_MAJOR >= 22
      {G_ABDS, distance<In::smax, In::smin>},
      {G_ABDU, distance<In::umax, In::umin>},
      {G_SAVGFLOOR, average<true, false>},
      {G_SAVGCEIL, average<true, true>},
      {G_UAVGFLOOR, average<false, false>},
      {G_UAVGCEIL, average<false, true>},
      {G_TRUNC_SSAT_S, truncateSaturating<true, true>},
      {G_TRUNC_SSAT_U, truncateSaturating<true, false>},
      {G_TRUNC_USAT_U, truncateSaturating<false, false>},
#endif
  };
  return Rows;
}

} // namespace iselfuzz
