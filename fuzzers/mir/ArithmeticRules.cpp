// The rules of integer and floating-point operations.

#include "fuzzers/mir/Rules.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

namespace iselfuzz::rules {

using namespace TargetOpcode;

static bool hasTwoBits(LLT Ty) { return isInteger(Ty) && widthOf(Ty) > 1; }
static bool isFloatVector(LLT Ty) { return Ty.isVector() && canBeFloat(Ty); }
static LLT booleanFor(LLT Ty) { return withWidth(Ty, 1); }

/// The builder asserts that a G_UADDE is scalar, which the verifier does not
/// ask.
static MachineInstrBuilder build(Body &Out, unsigned Opcode,
                                 ArrayRef<DstOp> Results,
                                 ArrayRef<SrcOp> Operands,
                                 std::optional<unsigned> Flags = std::nullopt) {
  auto Built = Out.B.buildInstr(Opcode == G_UADDE ? G_USUBE : Opcode, Results,
                                Operands, Flags);
  Built->setDesc(Out.B.getTII().get(Opcode));
  return Built;
}

static void emit(Body &Out, unsigned Opcode, ArrayRef<DstOp> Results,
                 ArrayRef<SrcOp> Operands, unsigned Flags = 0) {
  auto Instr = build(Out, Opcode, Results, Operands, Flags);
  for (const MachineOperand &Result : Instr->defs())
    Out.result(Result.getReg());
}

/// Now and then, a promise that makes poison where it does not hold.
static unsigned drawFlags(Body &Out, unsigned Opcode) {
  if (!Out.varies(0.1))
    return 0;
  if (is_contained({G_ADD, G_SUB, G_MUL, G_SHL}, Opcode))
    return Out.Rng.pick({MachineInstr::NoSWrap, MachineInstr::NoUWrap});
  if (is_contained({G_LSHR, G_ASHR, G_SDIV, G_UDIV}, Opcode))
    return MachineInstr::IsExact;
  if (Opcode == G_OR && Out.LLVMVersion >= 19)
    return MachineInstr::Disjoint;
  if (is_contained({G_FADD, G_FSUB, G_FMUL, G_FMINNUM, G_FMAXNUM}, Opcode))
    return Out.Rng.pick({MachineInstr::FmNoNans, MachineInstr::FmNoInfs});
  return 0;
}

/// For the opcodes whose operands and results all have one type.
static void emitUniform(Body &Out, const Shape &I) {
  const MCInstrDesc &Form = Out.B.getTII().get(I.Opcode);
  SmallVector<DstOp, 2> Results(Form.getNumDefs(), I.Main);
  SmallVector<SrcOp, 3> Operands;
  for (unsigned N = Results.size(); N < Form.getNumOperands(); ++N)
    Operands.push_back(Out.operand(I.Main));
  emit(Out, I.Opcode, Results, Operands, drawFlags(Out, I.Opcode));
}

const Rule Integer = {isInteger, nullptr, emitUniform};
const Rule ByteSwap = {
    [](LLT Ty) { return isInteger(Ty) && widthOf(Ty) % 16 == 0; }, nullptr,
    emitUniform};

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

const Rule Divide = {hasTwoBits, nullptr, [](Body &Out, const Shape &I) {
                       SmallVector<DstOp, 2> Results(
                           Out.B.getTII().get(I.Opcode).getNumDefs(), I.Main);
                       std::array<SrcOp, 2> Operands = {Out.operand(I.Main),
                                                        divisor(Out, I.Main)};
                       emit(Out, I.Opcode, Results, Operands,
                            drawFlags(Out, I.Opcode));
                     }};

/// The types that can count the bits of \p Ty.
static TypeList countTypes(const MIRTarget &Target, LLT Ty) {
  if (Ty.isVector())
    return {Ty};
  return atWidths(Ty, {widthOf(Ty), bitsOf(Target.Word), 32, 8},
                  bit_width(widthOf(Ty)));
}

const Rule Shift = {
    isInteger, countTypes, [](Body &Out, const Shape &I) {
      std::array<SrcOp, 2> Operands = {
          Out.operand(I.Main),
          Out.varies(0.04) ? Out.operand(I.Other)
                           : Out.operandBelow(I.Other, widthOf(I.Main))};
      emit(Out, I.Opcode, {I.Main}, Operands, drawFlags(Out, I.Opcode));
    }};

/// The amount is taken modulo the width, so any will do.
const Rule Rotate = {isInteger, countTypes, [](Body &Out, const Shape &I) {
                       SmallVector<SrcOp, 3> Operands = {Out.operand(I.Main)};
                       if (I.Opcode == G_FSHL || I.Opcode == G_FSHR)
                         Operands.push_back(Out.operand(I.Main));
                       Operands.push_back(
                           Out.varies(0.4)
                               ? Out.operandBelow(I.Other, widthOf(I.Main))
                               : Out.operand(I.Other));
                       emit(Out, I.Opcode, {I.Main}, Operands);
                     }};

const Rule Count = {isInteger, countTypes, emitConversion};

/// An opcode that takes a carry often comes in a chain.
const Rule Overflow = {
    isInteger, nullptr, [](Body &Out, const Shape &I) {
      LLT Flag = booleanFor(I.Main);
      SmallVector<SrcOp, 3> Operands = {Out.operand(I.Main),
                                        Out.operand(I.Main)};
      if (!is_contained({G_UADDE, G_USUBE, G_SADDE, G_SSUBE}, I.Opcode)) {
        emit(Out, I.Opcode, {I.Main, Flag}, Operands);
        return;
      }
      bool Adds = I.Opcode == G_UADDE || I.Opcode == G_SADDE;
      Register Carry;
      for (unsigned Links = 0; Links < 3 && Out.varies(0.5); ++Links) {
        auto Link = build(Out,
                          Carry ? (Adds ? G_UADDE : G_USUBE)
                                : (Adds ? G_UADDO : G_USUBO),
                          {I.Main, Flag}, Operands);
        Out.result(Link.getReg(0));
        Carry = Link.getReg(1);
        Operands = {Out.operand(I.Main), Out.operand(I.Main), Carry};
      }
      if (!Carry)
        Operands.push_back(Out.operand(Flag));
      emit(Out, I.Opcode, {I.Main, Flag}, Operands);
    }};

const Rule FixedPoint = {
    hasTwoBits, nullptr, [](Body &Out, const Shape &I) {
      bool Divides = is_contained(
          {G_SDIVFIX, G_UDIVFIX, G_SDIVFIXSAT, G_UDIVFIXSAT}, I.Opcode);
      emit(Out, I.Opcode, {I.Main},
           {Out.operand(I.Main),
            Divides ? divisor(Out, I.Main) : Out.operand(I.Main),
            Out.Rng.between(0, widthOf(I.Main) - 1)});
    }};

/// A width below that of \p Ty.
static int64_t drawNarrowerWidth(Body &Out, LLT Ty) {
  unsigned Usual = Out.Rng.pick({1, 8, 16, 32, 64});
  return Usual < widthOf(Ty) && Out.varies(0.5)
             ? Usual
             : Out.Rng.between(1, widthOf(Ty) - 1);
}

const Rule SignExtendInReg = {
    hasTwoBits, nullptr, [](Body &Out, const Shape &I) {
      emit(Out, I.Opcode, {I.Main},
           {Out.operand(I.Main), drawNarrowerWidth(Out, I.Main)});
    }};

/// 0 <= position < position + length <= width.
const Rule BitField = {
    [](LLT Ty) { return Ty.isScalar() && hasTwoBits(Ty); }, countTypes,
    [](Body &Out, const Shape &I) {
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
    }};

/// Makes the assertion true first.
const Rule Assert = {hasTwoBits, nullptr, [](Body &Out, const Shape &I) {
                       Register Any = Out.operand(I.Main);
                       int64_t Width = drawNarrowerWidth(Out, I.Main);
                       auto Extended =
                           I.Opcode == G_ASSERT_SEXT
                               ? Out.B.buildSExtInReg(I.Main, Any, Width)
                               : Out.B.buildZExtInReg(I.Main, Any, Width);
                       emit(Out, I.Opcode, {I.Main}, {Extended, Width});
                     }};

/// Booleans are one bit wide: what a wider one holds is up to the target.
template <CmpInst::Predicate First, CmpInst::Predicate Last>
static void emitCompare(Body &Out, const Shape &I) {
  auto Predicate = CmpInst::Predicate(Out.Rng.between(First, Last));
  emit(Out, I.Opcode, {booleanFor(I.Main)},
       {Predicate, Out.operand(I.Main), Out.operand(I.Main)});
}

const Rule Compare = {anyType, nullptr,
                      emitCompare<CmpInst::ICMP_EQ, CmpInst::ICMP_SLE>};

const Rule ThreeWay = {isInteger,
                       [](const MIRTarget &, LLT Ty) {
                         return atWidths(Ty, {32, 8, widthOf(Ty), 2, 64}, 2);
                       },
                       [](Body &Out, const Shape &I) {
                         emit(Out, I.Opcode, {I.Other},
                              {Out.operand(I.Main), Out.operand(I.Main)});
                       }};

const Rule Select = {anyType,
                     [](const MIRTarget &, LLT Ty) {
                       return TypeList{booleanFor(Ty), LLT::scalar(1)};
                     },
                     [](Body &Out, const Shape &I) {
                       Register IfTrue = Out.operand(I.Main);
                       emit(
                           Out, I.Opcode, {I.Main},
                           {Out.operand(I.Other), IfTrue, Out.operand(I.Main)});
                     }};

static void emitReduction(Body &Out, const Shape &I) {
  emit(Out, I.Opcode, {I.Main.getScalarType()}, {Out.operand(I.Main)});
}

const Rule Reduce = {[](LLT Ty) { return Ty.isVector() && isInteger(Ty); },
                     nullptr, emitReduction};

const Rule Float = {canBeFloat, nullptr, emitUniform};
const Rule FloatCompare = {canBeFloat, nullptr,
                           emitCompare<CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE>};

const Rule FloatClass = {
    canBeFloat, nullptr, [](Body &Out, const Shape &I) {
      int64_t Classes = Out.Rng.between(1, fcAllFlags - 1);
      if (Out.varies(0.5))
        Classes = Out.Rng.pick({fcNan, fcInf, fcFinite, fcZero, fcSubnormal,
                                fcNormal, fcNegative});
      emit(Out, I.Opcode, {booleanFor(I.Main)}, {Out.operand(I.Main), Classes});
    }};

static constexpr unsigned FloatWidths[] = {32, 64, 16, 128};

const Rule FloatExtend = {canBeFloat,
                          [](const MIRTarget &, LLT Ty) {
                            return atWidths(Ty, FloatWidths, widthOf(Ty) + 1);
                          },
                          emitConversion};

const Rule FloatTruncate = {canBeFloat,
                            [](const MIRTarget &, LLT Ty) {
                              return atWidths(Ty, FloatWidths, 1,
                                              widthOf(Ty) - 1);
                            },
                            emitConversion};

const Rule FloatToInteger = {canBeFloat,
                             [](const MIRTarget &, LLT Ty) {
                               return atWidths(
                                   Ty, {32, 64, 24, 8, 16, 48, 128, 96, 33, 1});
                             },
                             emitConversion};

/// These become C functions, which return a long.
const Rule FloatToLong = {
    canBeFloat,
    [](const MIRTarget &, LLT Ty) { return TypeList{withWidth(Ty, 64)}; },
    emitConversion};

const Rule IntegerToFloat = {
    isInteger,
    [](const MIRTarget &, LLT Ty) { return atWidths(Ty, FloatWidths); },
    emitConversion};

static void emitWithOtherOperand(Body &Out, const Shape &I) {
  emit(Out, I.Opcode, {I.Main}, {Out.operand(I.Main), Out.operand(I.Other)});
}

const Rule CopySign = {canBeFloat,
                       [](const MIRTarget &, LLT Ty) {
                         return atWidths(Ty, {widthOf(Ty), 32, 64, 16});
                       },
                       emitWithOtherOperand};

static TypeList exponentTypes(const MIRTarget &, LLT Ty) {
  return {withWidth(Ty, 32)};
}

const Rule FloatScale = {
    canBeFloat, exponentTypes, [](Body &Out, const Shape &I) {
      LLT Exponent = I.Opcode == G_FPOWI ? I.Other.getScalarType() : I.Other;
      emitWithOtherOperand(Out, {I.Opcode, I.Main, Exponent});
    }};

const Rule FloatSplit = {
    canBeFloat, exponentTypes, [](Body &Out, const Shape &I) {
      emit(Out, I.Opcode, {I.Main, I.Other}, {Out.operand(I.Main)});
    }};

const Rule FloatReduce = {isFloatVector, nullptr, emitReduction};

const Rule OrderedReduce = {isFloatVector, nullptr,
                            [](Body &Out, const Shape &I) {
                              LLT Element = I.Main.getScalarType();
                              emit(Out, I.Opcode, {Element},
                                   {Out.operand(Element), Out.operand(I.Main)});
                            }};

} // namespace iselfuzz::rules
