// What the generic integer opcodes mean.

#include "oracles/lift/Lifter.h"

#include "llvm/IR/PatternMatch.h"

namespace iselfuzz {

using BinaryOp = Instruction::BinaryOps;

static unsigned widthOf(Value *V) {
  return V->getType()->getScalarSizeInBits();
}

static Value *widen(OperationLifter &L, Value *V, unsigned Width, bool Signed) {
  return L.B.CreateIntCast(V, V->getType()->getWithNewBitWidth(Width), Signed);
}

/// Every operand has one type, and means what it does in IR.
static Value *uniform(OperationLifter &L) {
  return L.flagged(
      L.B.operation(L.counterpart(), L.sources(&OperationLifter::integer)));
}

/// Divides operand \p First by the next.
static Value *divide(OperationLifter &L, BinaryOp Op, unsigned First) {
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

static Value *division(OperationLifter &L) {
  return divide(L, BinaryOp(L.counterpart().Opcode), 1);
}

template <BinaryOp Quotient, BinaryOp Remainder>
static Value *divisionWithRemainder(OperationLifter &L) {
  L.set(1, divide(L, Remainder, 2));
  return divide(L, Quotient, 2);
}

/// An amount has a type of its own. This gives it as many lanes as \p Subject,
/// and enough bits to hold the width of one.
static Value *amountFor(OperationLifter &L, unsigned Index, Value *Subject) {
  Value *Amount = L.integer(Index);
  // The legalizer computes other amounts in this type, as if it held them all.
  if (L.isSource() && widthOf(Amount) < Log2_32_Ceil(widthOf(Subject)))
    L.failOn("whose amount's type is too narrow");
  if (Subject->getType()->isVectorTy() && !Amount->getType()->isVectorTy())
    Amount = L.B.CreateVectorSplat(
        cast<VectorType>(Subject->getType())->getElementCount(), Amount);
  return widthOf(Amount) < widthOf(Subject)
             ? L.B.zeroExtend(Amount, Subject->getType())
             : Amount;
}

static Value *shift(OperationLifter &L) {
  using namespace PatternMatch;
  BitBuilder &B = L.B;
  Value *Subject = L.integer(1), *Amount = amountFor(L, 2, Subject);
  Type *Ty = Subject->getType();
  unsigned Width = widthOf(Subject);
  auto ShiftBy = [&](Value *Bits) {
    return L.flagged(B.operation(L.counterpart(), {Subject, Bits}));
  };
  const APInt *Known = nullptr;
  if ((match(Amount, m_APInt(Known)) && Known->ult(Width)) ||
      (L.isSource() && Amount->getType() == Ty))
    return ShiftBy(B.zeroExtend(Amount, Ty));
  // Passes do shift too far where every machine gets it right, as in 0 << 64.
  // So a concrete result is the one that machines give.
  if (!L.Options.HonoursFlags && isPowerOf2_32(Width) && L.knowsMachine())
    return ShiftBy(B.CreateAnd(B.zeroExtend(Amount, Ty), Width - 1));
  Value *Result = ShiftBy(B.zeroExtend(Amount, Ty));
  return L.unclearUnless(B.CreateICmpULT(Amount, B.constant(Amount, Width)),
                         Result);
}

/// A rotation has \p Low the same operand as the high half.
template <Intrinsic::ID ID, unsigned Low>
static Value *funnel(OperationLifter &L) {
  Value *High = L.integer(1), *Amount = amountFor(L, Low + 1, High);
  if (widthOf(Amount) > widthOf(High) && !isPowerOf2_32(widthOf(High)))
    Amount = L.B.CreateURem(Amount, L.B.constant(Amount, widthOf(High)));
  return L.B.intrinsic(
      ID, {High, L.integer(Low), L.B.zeroExtend(Amount, High->getType())});
}

template <BinaryOp ShiftDown> static Value *bitField(OperationLifter &L) {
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
static Value *countZeros(OperationLifter &L) {
  Value *Subject = L.integer(1);
  bool MakesPoison = !ZeroIsDefined && L.isSource();
  Value *Count = L.B.zeroExtend(
      L.B.intrinsic(ID, {Subject, L.B.getInt1(MakesPoison)}), L.type(0));
  if (ZeroIsDefined || MakesPoison)
    return Count;
  return L.onlyIf(L.B.CreateIsNotNull(Subject), Count);
}

/// Counts the bits after the sign that equal it.
static Value *countSignCopies(OperationLifter &L) {
  BitBuilder &B = L.B;
  Value *Subject = L.integer(1);
  Type *Ty = Subject->getType();
  Value *Cleared = B.CreateXor(
      Subject, B.CreateAShr(Subject, Ty->getScalarSizeInBits() - 1));
  Value *WithSign = B.intrinsic(Intrinsic::ctlz, {Cleared, B.getFalse()});
  return B.zeroExtend(B.CreateSub(WithSign, ConstantInt::get(Ty, 1)),
                      L.type(0));
}

static Value *countOnes(OperationLifter &L) {
  return L.B.zeroExtend(uniform(L), L.type(0));
}

static Value *absolute(OperationLifter &L) {
  return L.B.intrinsic(Intrinsic::abs, {L.integer(1), L.B.getFalse()});
}

template <Intrinsic::ID Larger, Intrinsic::ID Smaller>
static Value *distance(OperationLifter &L) {
  Value *High = L.B.intrinsic(Larger, L.sources(&OperationLifter::integer));
  Value *Low = L.B.intrinsic(Smaller, L.sources(&OperationLifter::integer));
  return L.B.CreateSub(High, Low);
}

template <bool Signed, bool RoundsUp>
static Value *average(OperationLifter &L) {
  unsigned Width = L.type(0)->getScalarSizeInBits() + 1;
  Value *Left = widen(L, L.integer(1), Width, Signed);
  Value *Sum = L.B.CreateAdd(Left, widen(L, L.integer(2), Width, Signed));
  if (RoundsUp)
    Sum = L.B.CreateAdd(Sum, L.B.constant(Sum, 1));
  return L.B.CreateTrunc(L.B.CreateLShr(Sum, 1), L.type(0));
}

template <bool Signed> static Value *multiplyHigh(OperationLifter &L) {
  unsigned Width = L.type(0)->getScalarSizeInBits();
  Value *Left = widen(L, L.integer(1), 2 * Width, Signed);
  Value *Product =
      L.B.CreateMul(Left, widen(L, L.integer(2), 2 * Width, Signed));
  return L.B.CreateTrunc(L.B.CreateLShr(Product, Width), L.type(0));
}

static Value *withOverflow(OperationLifter &L) {
  Value *Left = L.integer(2), *Right = L.integer(3);
  Value *Both = L.B.CreateIntrinsic(L.counterpart().IntrinsicID,
                                    {Left->getType()}, {Left, Right});
  Value *Result = L.B.CreateExtractValue(Both, 0);
  Value *Overflow = L.B.CreateExtractValue(Both, 1);
  L.set(1, L.boolean(Overflow, 1));
  return Result;
}

template <BinaryOp Op, bool Signed>
static Value *withCarry(OperationLifter &L) {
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

static Value *fixedPoint(OperationLifter &L) {
  Value *Scale = L.B.getInt32(L.immediate(3));
  return L.mayBePoison(
      L.B.operation(L.counterpart(), {L.integer(1), L.integer(2), Scale}));
}

static Value *compare(Lifter &L) {
  auto Predicate = CmpInst::Predicate(L.MI->getOperand(1).getPredicate());
  Value *Left = L.typed(2);
  return L.boolean(L.flagged(L.B.CreateICmp(Predicate, Left, L.typed(3))), 0);
}

static Value *compareThreeWays(OperationLifter &L) {
  return L.B.CreateIntrinsic(L.type(0), L.counterpart().IntrinsicID,
                             {L.integer(1), L.integer(2)});
}

static Value *convert(OperationLifter &L) {
  auto Op = Instruction::CastOps(L.counterpart().Opcode);
  return L.flagged(L.B.CreateCast(Op, L.integer(1), L.type(0)));
}

static Value *truncate(OperationLifter &L) {
  // Only without flags may it undo an extension and leave no instruction.
  return L.hasFlags() ? convert(L) : L.B.zeroExtend(L.integer(1), L.type(0));
}

template <bool FromSigned, bool ToSigned>
static Value *truncateSaturating(OperationLifter &L) {
  return L.B.saturate(L.integer(1), L.type(0), FromSigned, ToSigned);
}

template <bool Signed> static Value *assertExtended(OperationLifter &L) {
  if (!L.Options.HonoursFlags)
    return L.bits(1);
  Value *V = L.integer(1);
  Value *Narrow = L.B.truncateExactly(
      V, V->getType()->getWithNewBitWidth(L.immediate(2)), Signed);
  return L.B.CreateIntCast(Narrow, V->getType(), Signed);
}

static Value *reduce(OperationLifter &L) {
  Intrinsic::ID ID = L.counterpart().IntrinsicID;
  Value *Lanes = L.B.asVector(L.integer(1));
  return L.B.anyExtend(L.B.CreateUnaryIntrinsic(ID, Lanes), L.type(0));
}

ArrayRef<OpcodeMeaning> integerOpcodes() {
  using namespace TargetOpcode;
  using I = Instruction;
  namespace In = Intrinsic;
  static const OpcodeMeaning Rows[] = {
      {TypeRule::Integer, uniform},
      {TypeRule::ByteSwap, uniform},
      {TypeRule::Divide, division},
      {TypeRule::Shift, shift},
      {TypeRule::Overflow, withOverflow},
      {TypeRule::FixedPoint, fixedPoint},
      {TypeRule::Compare, compare},
      {TypeRule::ThreeWay, compareThreeWays},
      {TypeRule::Extend, convert},
      {TypeRule::Reduce, reduce},
      {G_SDIVREM, divisionWithRemainder<I::SDiv, I::SRem>},
      {G_UDIVREM, divisionWithRemainder<I::UDiv, I::URem>},
      {G_FSHL, funnel<In::fshl, 2>},
      {G_FSHR, funnel<In::fshr, 2>},
      {G_ROTL, funnel<In::fshl, 1>},
      {G_ROTR, funnel<In::fshr, 1>},
      {G_SBFX, bitField<I::AShr>},
      {G_UBFX, bitField<I::LShr>},
      {G_CTLZ, countZeros<In::ctlz, true>},
      {G_CTTZ, countZeros<In::cttz, true>},
      {G_CTLZ_ZERO_POISON, countZeros<In::ctlz, false>},
      {G_CTTZ_ZERO_POISON, countZeros<In::cttz, false>},
      {G_CTLS, countSignCopies},
      {G_CLMUL,
       [](OperationLifter &L) {
         return L.B.intrinsic(In::clmul, L.sources(&OperationLifter::integer));
       }},
      {G_CTPOP, countOnes},
      {G_ABS, absolute},
      {G_SMULH, multiplyHigh<true>},
      {G_UMULH, multiplyHigh<false>},
      {G_SADDE, withCarry<I::Add, true>},
      {G_UADDE, withCarry<I::Add, false>},
      {G_SSUBE, withCarry<I::Sub, true>},
      {G_USUBE, withCarry<I::Sub, false>},
      {G_ANYEXT,
       [](OperationLifter &L) {
         return L.B.anyExtend(L.integer(1), L.type(0));
       }},
      {G_SEXT_INREG,
       [](OperationLifter &L) {
         return L.B.extendInPlace(L.integer(1), L.immediate(2), true);
       }},
      {G_TRUNC, truncate},
      {G_ASSERT_SEXT, assertExtended<true>},
      {G_ASSERT_ZEXT, assertExtended<false>},
      {G_ABDS, distance<In::smax, In::smin>},
      {G_ABDU, distance<In::umax, In::umin>},
      {G_SAVGFLOOR, average<true, false>},
      {G_SAVGCEIL, average<true, true>},
      {G_UAVGFLOOR, average<false, false>},
      {G_UAVGCEIL, average<false, true>},
      {G_TRUNC_SSAT_S, truncateSaturating<true, true>},
      {G_TRUNC_SSAT_U, truncateSaturating<true, false>},
      {G_TRUNC_USAT_U, truncateSaturating<false, false>},
  };
  return Rows;
}

} // namespace iselfuzz
