// The rules of integer and floating-point operations.

#include "fuzzers/mir/Rules.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

namespace iselfuzz::rules {

using namespace TargetOpcode;

static bool hasTwoBits(LLT Ty) { return isInteger(Ty) && widthOf(Ty) > 1; }
static bool isFloatVector(LLT Ty) { return Ty.isVector() && canBeFloat(Ty); }
static LLT booleanFor(LLT Ty) { return withWidth(Ty, 1); }

/// Now and then, a promise that makes poison where it does not hold.
static unsigned drawFlags(Body &Out, unsigned Opcode) {
  SmallVector<uint32_t, 2> Flags = flagsFor(Opcode, Out.LLVMVersion);
  if (!Out.varies(0.1) || Flags.empty())
    return 0;
  return Flags.size() == 1 ? Flags.front() : Out.Rng.pick(Flags);
}

/// For the opcodes whose operands and results all have one type.
static void emitUniform(Body &Out, const TypedOpcode &I) {
  const MCInstrDesc &Form = Out.B.getTII().get(I.Opcode);
  SmallVector<DstOp, 2> Results(Form.getNumDefs(), I.Main);
  SmallVector<SrcOp, 3> Operands;
  for (unsigned N = Results.size(); N < Form.getNumOperands(); ++N)
    Operands.push_back(Out.operand(I.Main));
  emit(Out, I.Opcode, Results, Operands, drawFlags(Out, I.Opcode));
}

/// Neither 0 nor -1, in a type of two bits or more.
static Register divisor(Body &Out, LLT Ty) {
  if (Out.varies(0.45)) {
    APInt Value = Out.drawInteger(widthOf(Ty));
    if (!Value.isZero() && !Value.isAllOnes())
      return Out.B.buildConstant(Ty, Value).getReg(0);
  }
  unsigned Set = Out.varies(0.5) ? Out.Rng.below(widthOf(Ty) - 1) : 0;
  APInt Bit = APInt::getOneBitSet(widthOf(Ty), Set);
  Register Any = Out.operand(Ty);
  auto NotAllOnes =
      Out.B.buildAnd(Ty, Any, Out.B.buildConstant(Ty, ~(Bit << 1)));
  return Out.B.buildOr(Ty, NotAllOnes, Out.B.buildConstant(Ty, Bit)).getReg(0);
}

static void emitDivide(Body &Out, const TypedOpcode &I) {
  SmallVector<DstOp, 2> Results(Out.B.getTII().get(I.Opcode).getNumDefs(),
                                I.Main);
  std::array<SrcOp, 2> Operands = {Out.operand(I.Main), divisor(Out, I.Main)};
  emit(Out, I.Opcode, Results, Operands, drawFlags(Out, I.Opcode));
}

/// The types that can count the bits of \p Ty.
static TypeList countTypes(const MIRTarget &Target, LLT Ty) {
  if (Ty.isVector())
    return {Ty};
  return atWidths(Ty, {widthOf(Ty), bitsOf(Target.Word), 32, 8},
                  bit_width(widthOf(Ty)));
}

static void emitShift(Body &Out, const TypedOpcode &I) {
  std::array<SrcOp, 2> Operands = {
      Out.operand(I.Main), Out.varies(0.04)
                               ? Out.operand(I.Other)
                               : Out.operandBelow(I.Other, widthOf(I.Main))};
  emit(Out, I.Opcode, {I.Main}, Operands, drawFlags(Out, I.Opcode));
}

/// The amount is taken modulo the width, so any will do.
static void emitRotate(Body &Out, const TypedOpcode &I) {
  SmallVector<SrcOp, 3> Operands = {Out.operand(I.Main)};
  if (I.Opcode == G_FSHL || I.Opcode == G_FSHR)
    Operands.push_back(Out.operand(I.Main));
  Operands.push_back(Out.varies(0.4)
                         ? Out.operandBelow(I.Other, widthOf(I.Main))
                         : Out.operand(I.Other));
  emit(Out, I.Opcode, {I.Main}, Operands);
}

/// An opcode that takes a carry often comes in a chain.
static void emitOverflow(Body &Out, const TypedOpcode &I) {
  LLT Flag = booleanFor(I.Main);
  SmallVector<SrcOp, 3> Operands = {Out.operand(I.Main), Out.operand(I.Main)};
  if (!operationOf(I.Opcode).isIn(Family::CarryIn)) {
    emit(Out, I.Opcode, {I.Main, Flag}, Operands);
    return;
  }
  bool Adds = I.Opcode == G_UADDE || I.Opcode == G_SADDE;
  Register Carry;
  for (unsigned Links = 0; Links < 3 && Out.varies(0.5); ++Links) {
    auto Link = build(
        Out, Carry ? (Adds ? G_UADDE : G_USUBE) : (Adds ? G_UADDO : G_USUBO),
        {I.Main, Flag}, Operands);
    Out.result(Link.getReg(0));
    Carry = Link.getReg(1);
    Operands = {Out.operand(I.Main), Out.operand(I.Main), Carry};
  }
  if (!Carry)
    Operands.push_back(Out.operand(Flag));
  emit(Out, I.Opcode, {I.Main, Flag}, Operands);
}

static void emitFixedPoint(Body &Out, const TypedOpcode &I) {
  bool Divides = operationOf(I.Opcode).isIn(Family::Division);
  emit(Out, I.Opcode, {I.Main},
       {Out.operand(I.Main),
        Divides ? divisor(Out, I.Main) : Out.operand(I.Main),
        Out.Rng.between(0, widthOf(I.Main) - 1)});
}

/// A width below that of \p Ty.
static int64_t drawNarrowerWidth(Body &Out, LLT Ty) {
  unsigned Usual = Out.Rng.pick({1, 8, 16, 32, 64});
  return Usual < widthOf(Ty) && Out.varies(0.5)
             ? Usual
             : Out.Rng.between(1, widthOf(Ty) - 1);
}

static void emitSignExtendInReg(Body &Out, const TypedOpcode &I) {
  emit(Out, I.Opcode, {I.Main},
       {Out.operand(I.Main), drawNarrowerWidth(Out, I.Main)});
}

/// 0 <= position < position + length <= width.
static void emitBitField(Body &Out, const TypedOpcode &I) {
  Register Source = Out.operand(I.Main);
  unsigned Length = Out.Rng.between(1, widthOf(I.Main));
  unsigned Positions = widthOf(I.Main) - Length + 1;
  Register Position = Out.varies(0.25)
                          ? Out.operandBelow(I.Other, Positions)
                          : Out.constant(I.Other, Out.Rng.below(Positions));
  Register Size = Out.constant(I.Other, Length);
  if (Out.varies(0.15)) {
    Register Less = Out.operandBelow(I.Other, Length);
    Size = Out.B.buildSub(I.Other, Size, Less).getReg(0);
  }
  emit(Out, I.Opcode, {I.Main}, {Source, Position, Size});
}

/// Makes the assertion true first.
static void emitAssert(Body &Out, const TypedOpcode &I) {
  Register Any = Out.operand(I.Main);
  int64_t Width = drawNarrowerWidth(Out, I.Main);
  auto Extended = I.Opcode == G_ASSERT_SEXT
                      ? Out.B.buildSExtInReg(I.Main, Any, Width)
                      : Out.B.buildZExtInReg(I.Main, Any, Width);
  emit(Out, I.Opcode, {I.Main}, {Extended, Width});
}

template <CmpInst::Predicate First, CmpInst::Predicate Last>
static void emitCompare(Body &Out, const TypedOpcode &I) {
  auto Predicate = CmpInst::Predicate(Out.Rng.between(First, Last));
  emit(Out, I.Opcode, {booleanFor(I.Main)},
       {Predicate, Out.operand(I.Main), Out.operand(I.Main)});
}

static TypeList orderTypes(const MIRTarget &, LLT Ty) {
  return atWidths(Ty, {32, 8, widthOf(Ty), 2, 64}, 2);
}

static TypeList conditionTypes(const MIRTarget &, LLT Ty) {
  return TypeList{booleanFor(Ty), LLT::scalar(1)};
}

static void emitSelect(Body &Out, const TypedOpcode &I) {
  Register IfTrue = Out.operand(I.Main);
  emit(Out, I.Opcode, {I.Main},
       {Out.operand(I.Other), IfTrue, Out.operand(I.Main)});
}

static void emitFloatClass(Body &Out, const TypedOpcode &I) {
  int64_t Classes = Out.Rng.between(1, fcAllFlags - 1);
  if (Out.varies(0.5))
    Classes = Out.Rng.pick(
        {fcNan, fcInf, fcFinite, fcZero, fcSubnormal, fcNormal, fcNegative});
  emit(Out, I.Opcode, {booleanFor(I.Main)}, {Out.operand(I.Main), Classes});
}

static constexpr unsigned FloatWidths[] = {32, 64, 16, 128};

static TypeList widerFloats(const MIRTarget &, LLT Ty) {
  return atWidths(Ty, FloatWidths, widthOf(Ty) + 1);
}

static TypeList narrowerFloats(const MIRTarget &, LLT Ty) {
  return atWidths(Ty, FloatWidths, 1, widthOf(Ty) - 1);
}

static TypeList convertedIntegers(const MIRTarget &, LLT Ty) {
  return atWidths(Ty, {32, 64, 24, 8, 16, 48, 128, 96, 33, 1});
}

/// These become C functions, which return a long.
static TypeList longTypes(const MIRTarget &, LLT Ty) {
  return TypeList{withWidth(Ty, 64)};
}

static TypeList floatTypes(const MIRTarget &, LLT Ty) {
  return atWidths(Ty, FloatWidths);
}

static TypeList signTypes(const MIRTarget &, LLT Ty) {
  return atWidths(Ty, {widthOf(Ty), 32, 64, 16});
}

static TypeList exponentTypes(const MIRTarget &, LLT Ty) {
  return {withWidth(Ty, 32)};
}

static void emitFloatScale(Body &Out, const TypedOpcode &I) {
  LLT Exponent = I.Opcode == G_FPOWI ? I.Other.getScalarType() : I.Other;
  emit(Out, I.Opcode, {I.Main}, {Out.operand(I.Main), Out.operand(Exponent)});
}

static void emitFloatSplit(Body &Out, const TypedOpcode &I) {
  emit(Out, I.Opcode, {I.Main, I.Other}, {Out.operand(I.Main)});
}

ArrayRef<Rule> arithmeticRules() {
  using enum TypeRule;
  using enum Role;
  static constexpr Rule Table[] = {
      {Integer, isInteger, nullptr, emitUniform},
      {ByteSwap, [](LLT Ty) { return isInteger(Ty) && widthOf(Ty) % 16 == 0; },
       nullptr, emitUniform},
      {Divide, hasTwoBits, nullptr, emitDivide},
      {Shift, isInteger, countTypes, emitShift},
      {Rotate, isInteger, countTypes, emitRotate},
      {Count, isInteger, countTypes, plain<Other, Main>},
      {Overflow, isInteger, nullptr, emitOverflow},
      {FixedPoint, hasTwoBits, nullptr, emitFixedPoint},
      {SignExtendInReg, hasTwoBits, nullptr, emitSignExtendInReg},
      {BitField, [](LLT Ty) { return Ty.isScalar() && hasTwoBits(Ty); },
       countTypes, emitBitField},
      {Assert, hasTwoBits, nullptr, emitAssert},
      {Compare, anyType, nullptr,
       emitCompare<CmpInst::ICMP_EQ, CmpInst::ICMP_SLE>},
      {ThreeWay, isInteger, orderTypes, plain<Other, Main, Main>},
      {Select, anyType, conditionTypes, emitSelect},
      {Reduce, [](LLT Ty) { return Ty.isVector() && isInteger(Ty); }, nullptr,
       plain<Lane, Main>},
      {Float, canBeFloat, nullptr, emitUniform},
      {FloatCompare, canBeFloat, nullptr,
       emitCompare<CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE>},
      {FloatClass, canBeFloat, nullptr, emitFloatClass},
      {FloatExtend, canBeFloat, widerFloats, plain<Other, Main>},
      {FloatTruncate, canBeFloat, narrowerFloats, plain<Other, Main>},
      {FloatToInteger, canBeFloat, convertedIntegers, plain<Other, Main>},
      {FloatToLong, canBeFloat, longTypes, plain<Other, Main>},
      {IntegerToFloat, isInteger, floatTypes, plain<Other, Main>},
      {CopySign, canBeFloat, signTypes, plain<Main, Main, Other>},
      {FloatScale, canBeFloat, exponentTypes, emitFloatScale},
      {FloatSplit, canBeFloat, exponentTypes, emitFloatSplit},
      {FloatReduce, isFloatVector, nullptr, plain<Lane, Main>},
      {OrderedReduce, isFloatVector, nullptr, plain<Lane, Lane, Main>},
  };
  return Table;
}

} // namespace iselfuzz::rules
