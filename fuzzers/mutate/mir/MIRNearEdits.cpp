// The smallest edits, for the mutants of a test.

#include "fuzzers/mutate/Neighbours.h"
#include "fuzzers/mutate/Siblings.h"
#include "fuzzers/mutate/mir/MIRSpecimen.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace iselfuzz::miredit {

using namespace TargetOpcode;

/// The G_CONSTANT or G_FCONSTANT that is in each lane of \p Reg, or null.
static const MachineInstr *constantIn(const MIRSpecimen &S, Register Reg) {
  const MachineInstr *MI = getDefIgnoringCopies(Reg, S.MRI);
  if (MI && MI->getOpcode() == G_BUILD_VECTOR && all_equal(sourcesOf(*MI)))
    MI = getDefIgnoringCopies(MI->getOperand(1).getReg(), S.MRI);
  return MI && isConstant(*MI) ? MI : nullptr;
}

/// What \p Operand must stay below, if it is a shift amount or a lane's number.
static std::optional<unsigned> boundOf(const MIRSpecimen &S,
                                       const MachineOperand &Operand) {
  using enum TypeRule;
  const MachineInstr &MI = *Operand.getParent();
  if (Operand.getOperandNo() + 1 != MI.getNumExplicitOperands() ||
      !is_contained({Shift, ExtractElement, InsertElement}, ruleOf(MI)))
    return std::nullopt;
  LLT Ty = S.typeOf(MI.getOperand(1).getReg());
  return ruleOf(MI) == Shift ? widthOf(Ty) : lanesOf(Ty);
}

static bool changeWidth(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction([&](MachineInstr &MI) {
    return MI.getOpcode() == G_SEXT_INREG && S.mayChange(MI);
  });
  if (!MI)
    return false;
  MachineOperand &Width = MI->getOperand(2);
  APInt New = neighbourOf(APInt(32, Width.getImm()), S.Rng.next());
  if (New.isZero() || New.uge(widthOf(S.typeOf(MI->getOperand(0).getReg()))))
    return false;
  Width.setImm(New.getZExtValue());
  return true;
}

bool neighbour(MIRSpecimen &S) {
  if (S.Rng.chance(0.4) && changeWidth(S))
    return true;
  MachineOperand *Old = S.pickOperand([&](MachineOperand &Operand) {
    const MachineInstr &MI = *Operand.getParent();
    return S.isNumber(Operand.getReg()) && constantIn(S, Operand.getReg()) &&
           (S.isFree(Operand) ||
            (S.mayChange(MI) &&
             (boundOf(S, Operand) || ruleOf(MI) == TypeRule::Divide)));
  });
  if (!Old)
    return false;
  LLT Ty = S.typeOf(Old->getReg());
  const MachineOperand &Lane = constantIn(S, Old->getReg())->getOperand(1);
  if (Lane.isFPImm()) {
    APFloat New = neighbourOf(Lane.getFPImm()->getValue(), S.Rng.next());
    Old->setReg(S.B.buildFConstant(Ty, New).getReg(0));
    return S.commit();
  }
  APInt New = neighbourOf(Lane.getCImm()->getValue(), S.Rng.next());
  if (std::optional<unsigned> Bound = boundOf(S, *Old);
      New == Lane.getCImm()->getValue() || New.getBitWidth() != widthOf(Ty) ||
      (Bound && New.uge(*Bound)) || (!S.isFree(*Old) && !Bound && New.isZero()))
    return false;
  Old->setReg(S.B.buildConstant(Ty, New).getReg(0));
  return S.commit();
}

bool lane(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction([&](MachineInstr &MI) {
    return MI.getOpcode() == G_SHUFFLE_VECTOR && S.mayChange(MI);
  });
  if (!MI)
    return false;
  Register Second = MI->getOperand(2).getReg();
  SmallVector<int> Mask(MI->getOperand(3).getShuffleMask());
  if (!nudgeMask(Mask, lanesOf(S.typeOf(Second)),
                 getOpcodeDef(G_IMPLICIT_DEF, Second, S.MRI) ? 1 : 2, S.Rng))
    return false;
  setShuffleMask(*MI, Mask);
  return true;
}

static std::vector<unsigned> siblingOpcodes(MIRSpecimen &S,
                                            const MachineInstr &MI) {
  std::vector<unsigned> Opcodes;
  if (!S.mayChange(MI) ||
      is_contained({TypeRule::None, TypeRule::Assert}, ruleOf(MI)))
    return Opcodes;
  for (const std::string &Name : siblingsOf(opcodeNames()[MI.getOpcode()]))
    if (const Operation &Row = operationNamed(Name);
        Row.Rule == ruleOf(MI) && Row.Since <= std::max(S.LLVMVersion, 16U) &&
        S.B.getTII().get(Row.Generic).getNumOperands() ==
            MI.getDesc().getNumOperands())
      Opcodes.push_back(Row.Generic);
  return Opcodes;
}

bool sibling(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction(
      [&](MachineInstr &MI) { return !siblingOpcodes(S, MI).empty(); });
  if (!MI)
    return false;
  MI->setDesc(S.B.getTII().get(S.Rng.pick(siblingOpcodes(S, *MI))));
  MI->setFlags(0);
  return S.commit();
}

bool predicate(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction(
      [&](MachineInstr &MI) { return isa<GAnyCmp>(MI) && S.mayChange(MI); });
  if (!MI)
    return false;
  MI->getOperand(1).setPredicate(
      MI->getOpcode() == G_ICMP
          ? S.Rng.between(CmpInst::ICMP_EQ, CmpInst::ICMP_SLE)
          : S.Rng.between(CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE));
  return true;
}

bool swap(MIRSpecimen &S) {
  auto NextTo = [](MachineOperand &Operand) { return std::next(&Operand); };
  MachineOperand *First = S.pickOperand([&](MachineOperand &Operand) {
    if (Operand.getOperandNo() + 1 >=
        Operand.getParent()->getNumExplicitOperands())
      return false;
    MachineOperand &Next = *NextTo(Operand);
    return Next.isReg() && Next.getReg() != Operand.getReg() &&
           S.typeOf(Next.getReg()) == S.typeOf(Operand.getReg()) &&
           S.isFree(Operand) && S.isFree(Next);
  });
  if (!First)
    return false;
  Register Old = First->getReg();
  First->setReg(NextTo(*First)->getReg());
  NextTo(*First)->setReg(Old);
  return S.commit();
}

/// A case may have no pointer to store through, so the value joins a result.
bool secondUse(MIRSpecimen &S) {
  MachineOperand *Result = S.pickOperand([&](MachineOperand &Operand) {
    const MachineInstr &MI = *Operand.getParent();
    return (copiesOut(MI) || MI.getOpcode() == G_STORE) && S.isFree(Operand);
  });
  if (!Result)
    return false;
  Register Old = Result->getReg();
  SmallVector<Register> Inner = S.knownNumbers();
  erase_if(Inner, [&](Register Reg) {
    return Reg == Old || !S.MRI.hasOneUse(Reg) ||
           S.MRI.getVRegDef(Reg)->isCopy() ||
           S.MRI.getVRegDef(Reg)->getOpcode() == G_IMPLICIT_DEF;
  });
  if (Inner.empty())
    return false;
  LLT Ty = S.typeOf(Old);
  Result->setReg(
      S.B.buildXor(Ty, Old, S.coerce(S.Rng.pick(Inner), Ty)).getReg(0));
  return S.commit();
}

/// Only ever claims less of an access.
bool access(MIRSpecimen &S) {
  MachineInstr *MI = S.pickInstruction([](MachineInstr &MI) {
    return isa<GLoadStore>(MI) && MI.hasOneMemOperand() &&
           !MI.memoperands()[0]->isAtomic() &&
           !MI.memoperands()[0]->isInvariant();
  });
  if (!MI)
    return false;
  MachineMemOperand &Memory = *MI->memoperands()[0];
  if (Memory.getAlign() == 1 || S.Rng.chance(0.5))
    toggleVolatile(*MI);
  else
    Memory = *S.MF.getMachineMemOperand(
        Memory.getPointerInfo(), Memory.getFlags(), Memory.getMemoryType(),
        Align(1ULL << S.Rng.below(Log2(Memory.getAlign()))));
  return true;
}

} // namespace iselfuzz::miredit
