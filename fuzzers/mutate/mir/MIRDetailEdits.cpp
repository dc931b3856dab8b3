// Edits of one detail of one instruction.

#include "fuzzers/ir/Constants.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"

#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace iselfuzz::miredit {

using namespace TargetOpcode;

static Register drawConstant(MIRSpecimen &S, const MachineOperand &For) {
  const MachineInstr &MI = *For.getParent();
  TypeRule Typing = ruleOf(MI);
  LLT Ty = S.typeOf(For.getReg());
  if (is_contained({TypeRule::Float, TypeRule::FloatCompare}, Typing) &&
      canBeFloat(Ty)) {
    const fltSemantics &Format = getFltSemanticForLLT(Ty.getScalarType());
    return S.B.buildFConstant(Ty, irgen::pickFloat(Format, S.Rng)).getReg(0);
  }
  APInt Lane = irgen::pickInteger(widthOf(Ty), S.Rng);
  if (positionOf(For) == 1 && Typing == TypeRule::Shift) {
    LLT Shifted = S.typeOf(MI.getOperand(1).getReg());
    Lane = APInt(64, irgen::pickShiftAmount(widthOf(Shifted), S.Rng))
               .zextOrTrunc(widthOf(Ty));
  } else if (Typing == TypeRule::Divide && Lane.isZero()) {
    Lane = 1;
  }
  return S.B.buildConstant(Ty, Lane).getReg(0);
}

/// The width of a sign extension, or a lane of a shuffle.
static bool changeImmediate(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction([&](MachineInstr &MI) {
    return is_contained({G_SEXT_INREG, G_SHUFFLE_VECTOR}, MI.getOpcode()) &&
           S.mayChange(MI) && S.areNumbers(sourcesOf(MI));
  });
  if (!MI)
    return false;
  LLT Ty = S.typeOf(MI->getOperand(1).getReg());
  if (MI->getOpcode() == G_SEXT_INREG) {
    MI->getOperand(2).setImm(irgen::pickShiftAmount(widthOf(Ty), S.Rng));
    return true;
  }
  SmallVector<int> Mask(MI->getOperand(3).getShuffleMask());
  Mask[S.Rng.below(Mask.size())] = S.Rng.below(2 * lanesOf(Ty));
  setShuffleMask(*MI, Mask);
  return true;
}

bool constant(MIRSpecimen &S) {
  if (S.Rng.chance(0.4) && changeImmediate(S))
    return true;
  bool ReplacesVariable = S.Rng.chance(0.25);
  MachineOperand *Old = S.pickOperand([&](MachineOperand &Operand) {
    const MachineInstr &MI = *Operand.getParent();
    if (!S.mayChange(MI))
      return false;
    if (positionOf(Operand) == 1 &&
        is_contained({TypeRule::Shift, TypeRule::Divide}, ruleOf(MI)))
      return S.areNumbers(sourcesOf(MI));
    return S.isFree(Operand) &&
           (isConstant(*S.MRI.getVRegDef(Operand.getReg())) ||
            (ReplacesVariable && positionOf(Operand) != 0));
  });
  if (!Old)
    return false;
  Old->setReg(drawConstant(S, *Old));
  return S.commit();
}

/// The other opcodes that take the same operands by the same rule.
static std::vector<Operation> siblingsOf(MIRSpecimen &S,
                                         const MachineInstr &MI) {
  TypeRule Typing = ruleOf(MI);
  std::vector<Operation> Siblings;
  for (const Operation &Row : genericOperations())
    if (const MCInstrDesc &Form = S.B.getTII().get(Row.Generic);
        Row.Rule == Typing && Row.Generic != MI.getOpcode() &&
        Form.getNumDefs() == MI.getDesc().getNumDefs() &&
        Form.getNumOperands() == MI.getDesc().getNumOperands() &&
        Row.Since <= std::max(S.LLVMVersion, 16U))
      Siblings.push_back(Row);
  return Siblings;
}

bool opcode(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction([&](MachineInstr &MI) {
    return S.mayChange(MI) && ruleOf(MI) != TypeRule::None &&
           ruleOf(MI) != TypeRule::Assert &&
           (!isArtifact(MI) || ruleOf(MI) == TypeRule::Extend);
  });
  if (!MI)
    return false;
  if (MI->getOpcode() == G_ICMP)
    MI->getOperand(1).setPredicate(
        S.Rng.between(CmpInst::ICMP_EQ, CmpInst::ICMP_SLE));
  else if (MI->getOpcode() == G_FCMP)
    MI->getOperand(1).setPredicate(
        S.Rng.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE));
  else if (std::vector<Operation> Siblings = siblingsOf(S, *MI);
           !Siblings.empty())
    MI->setDesc(S.B.getTII().get(S.Rng.pickWeighted(Siblings).Generic));
  else
    return false;
  MI->setFlags(0);
  return S.commit();
}

bool operand(MIRSpecimen &S) {
  MachineOperand *Old = S.pickFreeOperand();
  if (!Old)
    return false;
  SmallVector<Register> Others = S.knownNumbers(S.typeOf(Old->getReg()));
  llvm::erase(Others, Old->getReg());
  if (Others.empty())
    return false;
  Old->setReg(S.Rng.pick(Others));
  return S.commit();
}

bool flag(MIRSpecimen &S) {
  bool OfAccess = S.Rng.chance(0.15);
  MachineInstr *MI = S.pickInstruction([&](MachineInstr &MI) {
    return OfAccess
               ? MI.hasOneMemOperand() && !MI.memoperands()[0]->isAtomic() &&
                     is_contained({MachineMemOperand::MOLoad,
                                   MachineMemOperand::MOStore},
                                  MI.memoperands()[0]->getFlags())
               : S.mayChange(MI) &&
                     !flagsFor(MI.getOpcode(), S.LLVMVersion).empty();
  });
  if (MI && OfAccess)
    toggleVolatile(*MI);
  else if (MI)
    MI->setFlags(MI->getFlags()
                     ? 0
                     : S.Rng.pick(flagsFor(MI->getOpcode(), S.LLVMVersion)));
  return MI;
}

} // namespace iselfuzz::miredit
