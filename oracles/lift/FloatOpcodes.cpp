// What the generic floating-point opcodes mean.

#include "oracles/lift/Lifter.h"

namespace iselfuzz {

/// Every operand has the result's type.
static Value *uniform(OperationLifter &L) {
  return L.B.operation(L.counterpart(), L.sources(&OperationLifter::real));
}

/// Nothing that is lifted can change or read the default environment.
template <auto Op> static Value *strict(OperationLifter &L) {
  return L.B.operation(Op, L.sources(&OperationLifter::real));
}

template <Intrinsic::ID ID> static Value *withExponent(OperationLifter &L) {
  return L.B.intrinsic(ID, {L.real(1), L.integer(2)});
}

static Value *twoResults(OperationLifter &L) {
  Intrinsic::ID ID = L.counterpart().IntrinsicID;
  SmallVector<Type *, 2> Overloads = {L.realType(0)};
  if (ID == Intrinsic::frexp)
    Overloads.push_back(L.type(1));
  Value *Both = L.B.CreateIntrinsic(ID, Overloads, {L.real(2)});
  L.set(1, L.B.CreateExtractValue(Both, 1));
  return L.B.CreateExtractValue(Both, 0);
}

static Value *multiplyThenAdd(OperationLifter &L) {
  Value *Product = L.B.operation(Instruction::FMul, {L.real(1), L.real(2)});
  return L.B.CreateFAdd(Product, L.real(3));
}

/// The sign may come from a number of another width.
static Value *copySign(OperationLifter &L) {
  BitBuilder &B = L.B;
  if (L.type(1) == L.type(2) && L.realType(1) == L.realType(2))
    return uniform(L);
  if (B.getFastMathFlags().any() && L.isSource())
    return L.failOn("of two types with flags");
  Value *Negative = B.CreateIsNeg(L.integer(2));
  Value *Size = B.intrinsic(Intrinsic::fabs, {L.real(1)});
  return B.CreateSelect(Negative, B.CreateFNeg(Size), Size);
}

/// As minimum and maximum, except that a number wins over a quiet NaN.
template <Intrinsic::ID ID> static Value *extremeOf2008(OperationLifter &L) {
  BitBuilder &B = L.B;
  Value *Left = L.real(1), *Right = L.real(2);
  auto Unless = [&](Value *Own, Value *Other) {
    return B.CreateSelect(B.createIsFPClass(Own, fcQNan), Other, Own);
  };
  Value *First = Unless(Left, Right);
  return B.intrinsic(ID, {First, Unless(Right, Left)});
}

static Value *compare(Lifter &L) {
  auto Predicate = CmpInst::Predicate(L.MI->getOperand(1).getPredicate());
  Value *Left = L.real(2);
  return L.boolean(L.B.CreateFCmp(Predicate, Left, L.real(3)), 0, true);
}

static Value *classify(OperationLifter &L) {
  return L.boolean(L.B.createIsFPClass(L.real(1), L.immediate(2)), 0, true);
}

static Value *changePrecision(OperationLifter &L) {
  return L.B.CreateFPCast(L.real(1), L.realType(0));
}

static Value *fromInteger(OperationLifter &L) {
  auto Op = Instruction::CastOps(L.counterpart().Opcode);
  return L.flagged(L.B.CreateCast(Op, L.integer(1), L.realType(0)));
}

static Value *toInteger(OperationLifter &L) {
  if (Intrinsic::ID ID = L.counterpart().IntrinsicID)
    return L.B.CreateIntrinsic(L.type(0), ID, {L.real(1)});
  auto Op = Instruction::CastOps(L.counterpart().Opcode);
  return L.mayBePoison(L.B.CreateCast(Op, L.real(1), L.type(0)));
}

static Value *reduce(OperationLifter &L) {
  return L.B.CreateUnaryIntrinsic(L.counterpart().IntrinsicID,
                                  L.B.asVector(L.real(1)));
}

static Value *reduceInOrder(OperationLifter &L) {
  return L.B.operation(L.counterpart(), {L.real(1), L.B.asVector(L.real(2))});
}

template <Intrinsic::ID ID> static Value *reduceInAnyOrder(OperationLifter &L) {
  Value *Lanes = L.B.asVector(L.real(1));
  Value *Neutral =
      ConstantFP::get(Lanes->getType()->getScalarType(),
                      ID == Intrinsic::vector_reduce_fadd ? -0.0 : 1.0);
  L.B.getFastMathFlags().setAllowReassoc();
  return L.B.intrinsic(ID, {Neutral, Lanes});
}

static Value *constant(Lifter &L) {
  return const_cast<ConstantFP *>(L.MI->getOperand(1).getFPImm());
}

ArrayRef<OpcodeMeaning> floatOpcodes() {
  using namespace TargetOpcode;
  using I = Instruction;
  namespace In = Intrinsic;
  static const OpcodeMeaning Rows[] = {
      {TypeRule::Float, uniform},
      {TypeRule::CopySign, copySign},
      {TypeRule::FloatSplit, twoResults},
      {TypeRule::FloatCompare, compare},
      {TypeRule::FloatClass, classify},
      {TypeRule::FloatExtend, changePrecision},
      {TypeRule::FloatTruncate, changePrecision},
      {TypeRule::IntegerToFloat, fromInteger},
      {TypeRule::FloatToInteger, toInteger},
      {TypeRule::FloatToLong, toInteger},
      {TypeRule::FloatReduce, reduce},
      {TypeRule::OrderedReduce, reduceInOrder},
      {G_FCONSTANT, constant},
      {G_FMAD, multiplyThenAdd},
      {G_STRICT_FADD, strict<I::FAdd>},
      {G_STRICT_FSUB, strict<I::FSub>},
      {G_STRICT_FMUL, strict<I::FMul>},
      {G_STRICT_FDIV, strict<I::FDiv>},
      {G_STRICT_FREM, strict<I::FRem>},
      {G_STRICT_FMA, strict<In::fma>},
      {G_STRICT_FSQRT, strict<In::sqrt>},
      {G_STRICT_FCMP, compare},
      {G_STRICT_FCMPS, compare},
      {G_STRICT_FLDEXP, withExponent<In::ldexp>},
      {G_FLDEXP, withExponent<In::ldexp>},
      {G_FPOWI, withExponent<In::powi>},
      {G_FMINNUM_IEEE, extremeOf2008<In::minimum>},
      {G_FMAXNUM_IEEE, extremeOf2008<In::maximum>},
      {G_VECREDUCE_FADD, reduceInAnyOrder<In::vector_reduce_fadd>},
      {G_VECREDUCE_FMUL, reduceInAnyOrder<In::vector_reduce_fmul>},
      {G_FMODF, twoResults},
      {G_FSINCOS, twoResults},
  };
  return Rows;
}

} // namespace iselfuzz
