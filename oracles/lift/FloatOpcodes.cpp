// What the generic floating-point opcodes mean.

#include "oracles/lift/Lifter.h"
#include "support/compat/IR.h"

namespace iselfuzz {

template <Instruction::BinaryOps Op> static Value *binary(Lifter &L) {
  Value *Left = L.real(1), *Right = L.real(2);
  return L.B.CreateBinOp(Op, Left, Right);
}

/// Every operand has the result's type.
template <Intrinsic::ID ID> static Value *call(Lifter &L) {
  SmallVector<Value *, 3> Arguments;
  for (unsigned I = 1; I != L.MI->getNumExplicitOperands(); ++I)
    Arguments.push_back(L.real(I));
  return L.B.intrinsic(ID, Arguments);
}

template <Intrinsic::ID ID> static Value *withExponent(Lifter &L) {
  return L.B.intrinsic(ID, {L.real(1), L.integer(2)});
}

template <Intrinsic::ID ID> static Value *twoResults(Lifter &L) {
  SmallVector<Type *, 2> Overloads = {L.realType(0)};
  if (ID == Intrinsic::frexp)
    Overloads.push_back(L.type(1));
  Value *Both = L.B.CreateIntrinsic(ID, Overloads, {L.real(2)});
  L.set(1, L.B.CreateExtractValue(Both, 1));
  return L.B.CreateExtractValue(Both, 0);
}

static Value *multiplyThenAdd(Lifter &L) {
  Value *Product = binary<Instruction::FMul>(L);
  return L.B.CreateFAdd(Product, L.real(3));
}

/// The sign may come from a number of another width.
static Value *copySign(Lifter &L) {
  BitBuilder &B = L.B;
  if (L.type(1) == L.type(2))
    return call<Intrinsic::copysign>(L);
  if (B.getFastMathFlags().any() && L.isSource())
    return L.failOn("of two types with flags");
  Value *Negative = B.CreateIsNeg(L.integer(2));
  Value *Size = B.intrinsic(Intrinsic::fabs, {L.real(1)});
  return B.CreateSelect(Negative, B.CreateFNeg(Size), Size);
}

/// As minimum and maximum, except that a number wins over a quiet NaN.
template <Intrinsic::ID ID> static Value *extremeOf2008(Lifter &L) {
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

static Value *classify(Lifter &L) {
  return L.boolean(L.B.createIsFPClass(L.real(1), L.immediate(2)), 0, true);
}

static Value *changePrecision(Lifter &L) {
  return L.B.CreateFPCast(L.real(1), L.realType(0));
}

template <Instruction::CastOps Op> static Value *fromInteger(Lifter &L) {
  return L.flagged(L.B.CreateCast(Op, L.integer(1), L.realType(0)));
}

template <Instruction::CastOps Op> static Value *toInteger(Lifter &L) {
  return L.mayBePoison(L.B.CreateCast(Op, L.real(1), L.type(0)));
}

template <Intrinsic::ID ID> static Value *roundToInteger(Lifter &L) {
  return L.B.CreateIntrinsic(L.type(0), ID, {L.real(1)});
}

template <Intrinsic::ID ID> static Value *reduce(Lifter &L) {
  return L.B.CreateUnaryIntrinsic(ID, L.B.asVector(L.real(1)));
}

template <Intrinsic::ID ID> static Value *reduceInOrder(Lifter &L) {
  return L.B.intrinsic(ID, {L.real(1), L.B.asVector(L.real(2))});
}

template <Intrinsic::ID ID> static Value *reduceInAnyOrder(Lifter &L) {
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
      {G_FCONSTANT, constant},
      {G_FADD, binary<I::FAdd>},
      {G_FSUB, binary<I::FSub>},
      {G_FMUL, binary<I::FMul>},
      {G_FDIV, binary<I::FDiv>},
      {G_FREM, binary<I::FRem>},
      {G_FMA, call<In::fma>},
      {G_FMAD, multiplyThenAdd},
      {G_FNEG, [](Lifter &L) { return L.B.CreateFNeg(L.real(1)); }},
      {G_FABS, call<In::fabs>},
      {G_FCOPYSIGN, copySign},
      // Nothing that is lifted can change or read the default environment.
      {G_STRICT_FADD, binary<I::FAdd>},
      {G_STRICT_FSUB, binary<I::FSub>},
      {G_STRICT_FMUL, binary<I::FMul>},
      {G_STRICT_FDIV, binary<I::FDiv>},
      {G_STRICT_FREM, binary<I::FRem>},
      {G_STRICT_FMA, call<In::fma>},
      {G_STRICT_FSQRT, call<In::sqrt>},
      {G_STRICT_FLDEXP, withExponent<In::ldexp>},
      {G_FCANONICALIZE, call<In::canonicalize>},
      {G_FSQRT, call<In::sqrt>},
      {G_FMINNUM, call<In::minnum>},
      {G_FMAXNUM, call<In::maxnum>},
      {G_FMINNUM_IEEE, extremeOf2008<In::minimum>},
      {G_FMAXNUM_IEEE, extremeOf2008<In::maximum>},
      {G_FMINIMUM, call<In::minimum>},
      {G_FMAXIMUM, call<In::maximum>},
      {G_FCEIL, call<In::ceil>},
      {G_FFLOOR, call<In::floor>},
      {G_FRINT, call<In::rint>},
      {G_FNEARBYINT, call<In::nearbyint>},
      {G_INTRINSIC_TRUNC, call<In::trunc>},
      {G_INTRINSIC_ROUND, call<In::round>},
      {G_INTRINSIC_ROUNDEVEN, call<In::roundeven>},
      {G_FPOW, call<In::pow>},
      {G_FEXP, call<In::exp>},
      {G_FEXP2, call<In::exp2>},
      {G_FEXP10, call<In::exp10>},
      {G_FLOG, call<In::log>},
      {G_FLOG2, call<In::log2>},
      {G_FLOG10, call<In::log10>},
      {G_FSIN, call<In::sin>},
      {G_FCOS, call<In::cos>},
      {G_FTAN, call<In::tan>},
      {G_FASIN, call<In::asin>},
      {G_FACOS, call<In::acos>},
      {G_FATAN, call<In::atan>},
      {G_FSINH, call<In::sinh>},
      {G_FCOSH, call<In::cosh>},
      {G_FTANH, call<In::tanh>},
      {G_FPOWI, withExponent<In::powi>},
      {G_FLDEXP, withExponent<In::ldexp>},
      {G_FFREXP, twoResults<In::frexp>},
      {G_FCMP, compare},
      {G_IS_FPCLASS, classify},
      {G_FPEXT, changePrecision},
      {G_FPTRUNC, changePrecision},
      {G_SITOFP, fromInteger<I::SIToFP>},
      {G_UITOFP, fromInteger<I::UIToFP>},
      {G_FPTOSI, toInteger<I::FPToSI>},
      {G_FPTOUI, toInteger<I::FPToUI>},
      {G_LROUND, roundToInteger<In::lround>},
      {G_LLROUND, roundToInteger<In::llround>},
      {G_INTRINSIC_LRINT, roundToInteger<In::lrint>},
      {G_INTRINSIC_LLRINT, roundToInteger<In::llrint>},
      {G_VECREDUCE_FMAX, reduce<In::vector_reduce_fmax>},
      {G_VECREDUCE_FMIN, reduce<In::vector_reduce_fmin>},
      {G_VECREDUCE_FMAXIMUM, reduce<In::vector_reduce_fmaximum>},
      {G_VECREDUCE_FMINIMUM, reduce<In::vector_reduce_fminimum>},
      {G_VECREDUCE_SEQ_FADD, reduceInOrder<In::vector_reduce_fadd>},
      {G_VECREDUCE_SEQ_FMUL, reduceInOrder<In::vector_reduce_fmul>},
      {G_VECREDUCE_FADD, reduceInAnyOrder<In::vector_reduce_fadd>},
      {G_VECREDUCE_FMUL, reduceInAnyOrder<In::vector_reduce_fmul>},
#if LLVM_VERSION_MAJOR >= 22
      {G_FMINIMUMNUM, call<In::minimumnum>},
      {G_FMAXIMUMNUM, call<In::maximumnum>},
      {G_FATAN2, call<In::atan2>},
      {G_FMODF, twoResults<In::modf>},
      {G_FSINCOS, twoResults<In::sincos>},
      {G_FPTOSI_SAT, roundToInteger<In::fptosi_sat>},
      {G_FPTOUI_SAT, roundToInteger<In::fptoui_sat>},
#endif
  };
  return Rows;
}

} // namespace iselfuzz
