#include "fuzzers/mir/Rules.h"

#include "support/compat/CodeGen.h"
#include "target/versions/Meanings.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"

namespace iselfuzz {

using namespace rules;
using namespace TargetOpcode;

static const Rule &ruleOf(const Operation &Op) {
  for (auto *Table :
       {arithmeticRules, artifactRules, controlRules, memoryRules})
    for (const Rule &Row : Table())
      if (Row.Name == Op.Rule)
        return Row;
  report_fatal_error(Op.name() + " has no rule for MIR");
}

bool acceptsType(const Operation &Op, LLT Main) {
  return ruleOf(Op).Accepts(Main);
}

TypeList secondTypes(const Operation &Op, const MIRTarget &Target, LLT Main) {
  const Rule &Its = ruleOf(Op);
  TypeList Types;
  bool IsScalarOnly =
      (Op.Generic == G_LROUND || Op.Generic == G_LLROUND) &&
      !roundsVectorsInMIR(std::min<unsigned>(Target.Spec.Semantics.LLVMVersion,
                                             LLVM_VERSION_MAJOR));
  if (!Its.Accepts(Main) || (IsScalarOnly && Main.isVector()))
    return Types;
  for (LLT Ty : Its.Others ? Its.Others(Target, Main) : TypeList{LLT()})
    if ((!Ty.isValid() ||
         (bitsOf(Ty) <= MaxTypeBits && lanesOf(Ty) <= MaxLanes)) &&
        !is_contained(Types, Ty) && Target.Allowed.has(Op.Generic, Main, Ty))
      Types.push_back(Ty);
  return Types;
}

void emitInstruction(Body &Out, const TypedOpcode &I) {
  ruleOf(operationOf(I.Opcode)).Emit(Out, I);
}

SmallVector<uint32_t, 2> flagsFor(unsigned Opcode, unsigned LLVMVersion) {
  if (is_contained({G_ADD, G_SUB, G_MUL, G_SHL}, Opcode))
    return {MachineInstr::NoSWrap, MachineInstr::NoUWrap};
  if (is_contained({G_LSHR, G_ASHR, G_SDIV, G_UDIV}, Opcode))
    return {MachineInstr::IsExact};
  if (is_contained({G_FADD, G_FSUB, G_FMUL, G_FMINNUM, G_FMAXNUM, G_FCMP},
                   Opcode))
    return {MachineInstr::FmNoNans, MachineInstr::FmNoInfs};
  if (Opcode == G_OR && LLVMVersion >= 19)
    return {MachineInstr::Disjoint};
  if ((Opcode == G_ZEXT || Opcode == G_UITOFP) && LLVMVersion >= 19)
    return {MachineInstr::NonNeg};
  if (Opcode == G_ICMP && LLVMVersion >= 22)
    return {SameSignFlag};
  return {};
}

TypeList rules::atWidths(LLT Ty, ArrayRef<unsigned> Widths, unsigned Least,
                         unsigned Most) {
  TypeList Types;
  for (unsigned Width : Widths)
    if (Width >= Least && Width <= Most)
      Types.push_back(withWidth(Ty, Width));
  return Types;
}

/// The builder asserts that a G_UADDE is scalar, which the verifier does not
/// ask.
MachineInstrBuilder rules::build(Body &Out, unsigned Opcode,
                                 ArrayRef<DstOp> Results,
                                 ArrayRef<SrcOp> Operands, unsigned Flags) {
  auto Built = Out.B.buildInstr(Opcode == G_UADDE ? G_USUBE : Opcode, Results,
                                Operands, Flags);
  Built->setDesc(Out.B.getTII().get(Opcode));
  return Built;
}

MachineInstrBuilder rules::emit(Body &Out, unsigned Opcode,
                                ArrayRef<DstOp> Results,
                                ArrayRef<SrcOp> Operands, unsigned Flags) {
  auto Built = build(Out, Opcode, Results, Operands, Flags);
  for (const MachineOperand &Result : Built->defs())
    Out.result(Result.getReg());
  return Built;
}

LLT rules::typeFor(Role Which, const TypedOpcode &I) {
  if (Which == Role::Lane)
    return I.Main.getScalarType();
  if (Which == Role::Boolean)
    return withWidth(I.Main, 1);
  return Which == Role::Other ? I.Other : I.Main;
}

Register rules::operandFor(Role Which, Body &Out, const TypedOpcode &I) {
  if (Which == Role::Piece)
    return Out.piece(I.Main);
  if (Which != Role::LaneIndex)
    return Out.operand(typeFor(Which, I));
  MVT Index = Out.B.getMF().getSubtarget().getTargetLowering()->getVectorIdxTy(
      Out.Target.Layout);
  return Out.operandBelow(LLT::scalar(Index.getSizeInBits()), lanesOf(I.Main));
}

} // namespace iselfuzz
