// Passes that put something simpler in the place of a MIR value or type.

#include "target/edit/Retyping.h"
#include "triage/reduce/mir/MIRCase.h"
#include "triage/reduce/passes/Passes.h"
#include "triage/reduce/passes/SimplerTypes.h"

#include "llvm/ADT/SetVector.h"

namespace iselfuzz {

using namespace TargetOpcode;

void dropDecorations(MIRCase &Case, Picker &Pick) {
  for (MachineInstr *MI : instructionsOf(Case.MF)) {
    if (MI->getFlags() && Pick())
      MI->setFlags(0);
    if (!MI->memoperands_empty() && MI->memoperands()[0]->isVolatile() &&
        Pick())
      toggleVolatile(*MI);
  }
}

/// Makes a value of copies of one piece, so that the other pieces can go.
void repeatFirstPiece(MIRCase &Case, Picker &Pick) {
  for (MachineInstr *MI : instructionsOf(Case.MF))
    if (auto Pieces = sourcesOf(*MI);
        isArtifact(*MI) && !all_equal(Pieces) && Pick())
      for (MachineOperand &Piece : MI->all_uses())
        Piece.setReg(Pieces[0]);
}

void replaceByOperands(MIRCase &Case, Picker &Pick) {
  MachineRegisterInfo &MRI = Case.MRI;
  for (MachineInstr *MI : instructionsOf(Case.MF)) {
    // With the operands of its operands, a pair of casts can go at once.
    SmallVector<Register> Sources = sourcesOf(*MI);
    for (Register Operand : sourcesOf(*MI))
      if (Operand.isVirtual() && !MRI.def_empty(Operand))
        append_range(Sources, sourcesOf(*MRI.getVRegDef(Operand)));
    for (Register Result : resultsOf(*MI))
      // What a phi takes need not be there on every path.
      if (LLT Ty = MRI.getType(Result);
          Ty.isValid() && !MRI.use_empty(Result) && !MI->isPHI())
        for (Register Source : Sources)
          if (MRI.getType(Source) == Ty && Source != Result && Pick())
            return replaceUses(MRI, Result, Source);
  }
}

void replaceByConstants(MIRCase &Case, Picker &Pick) {
  for (MachineInstr *MI : instructionsOf(Case.MF))
    // A pointer that is a constant leads to no buffer.
    if (isPure(*MI) && !isConstant(*MI))
      if (LLT Ty = Case.MRI.getType(MI->getOperand(0).getReg());
          !Ty.isPointerOrPointerVector() && !Ty.isScalableVector() && Pick())
        return Case.makeConstant(*MI);
}

static const APInt &valueOf(const MachineInstr &Constant) {
  return Constant.getOperand(1).getCImm()->getValue();
}

static void setValue(MachineInstr &Constant, const APInt &Number) {
  MachineOperand &Operand = Constant.getOperand(1);
  Operand.setCImm(ConstantInt::get(Operand.getCImm()->getContext(), Number));
}

void simplifyConstants(MIRCase &Case, Picker &Pick) {
  for (MachineInstr *MI : instructionsOf(Case.MF))
    if (MI->getOpcode() == G_CONSTANT && valueOf(*MI).ugt(1) && Pick())
      setValue(*MI, APInt(valueOf(*MI).getBitWidth(), 1));
}

/// Fits the operands of \p MI to its new types.
static void mend(MachineInstr &MI, MachineRegisterInfo &MRI) {
  SmallVector<Register> Results = resultsOf(MI), Sources = sourcesOf(MI);
  if (MI.getOpcode() == G_CONSTANT)
    setValue(MI,
             analogousInteger(valueOf(MI), widthOf(MRI.getType(Results[0]))));
  if (Results.empty() || Sources.empty())
    return;
  LLT To = MRI.getType(Results[0]), From = MRI.getType(Sources[0]);
  if (MI.getOpcode() == G_BUILD_VECTOR) {
    while (MI.getNumOperands() > 1 + lanesOf(To))
      MI.removeOperand(MI.getNumOperands() - 1);
    while (MI.getNumOperands() < 1 + lanesOf(To))
      MI.addOperand(MachineOperand::CreateReg(Sources[0], /*isDef=*/false));
  } else if (MI.getOpcode() == G_UNMERGE_VALUES && From.getScalarType() == To) {
    for (; Results.size() > lanesOf(From); Results.pop_back()) {
      replaceUses(MRI, Results.back(), Results[0]);
      MI.removeOperand(Results.size() - 1);
    }
  } else if (MI.getOpcode() == G_SHUFFLE_VECTOR) {
    ArrayRef<int> Old = MI.getOperand(3).getShuffleMask();
    SmallVector<int> Mask;
    for (unsigned Lane : seq(lanesOf(To)))
      Mask.push_back(Old[Lane % Old.size()] % int(2 * lanesOf(From)));
    setShuffleMask(MI, Mask);
  }
  // A cast that no longer changes the type.
  if (isArtifact(MI) && MI.getNumOperands() == 2 && From == To)
    replaceUses(MRI, Results[0], Sources[0]);
}

/// Changes the types of all registers and accesses. See retyped.
static void retype(MIRCase &Case, LLT Old, LLT New) {
  for (MachineInstr *MI : instructionsOf(Case.MF)) {
    for (Register Result : resultsOf(*MI))
      Case.MRI.setType(Result, retyped(Case.MRI.getType(Result), Old, New));
    for (MachineMemOperand *Memory : MI->memoperands())
      if (LLT Ty = Memory->getMemoryType(); Ty.isValid())
        Memory->setType(retyped(Ty, Old, New));
  }
  for (MachineInstr *MI : instructionsOf(Case.MF))
    mend(*MI, Case.MRI);
}

/// What \p Aspect says of each type that may change, without repeats.
static SetVector<unsigned> survey(MIRCase &Case, unsigned Aspect(LLT)) {
  SetVector<unsigned> Found;
  if (Case.isOpen())
    for (const MachineInstr *MI : instructionsOf(Case.MF))
      for (Register Result : resultsOf(*MI))
        Found.insert(Aspect(Case.MRI.getType(Result)));
  return Found;
}

void simplifyScalarTypes(MIRCase &Case, Picker &Pick) {
  auto Width = [](LLT Ty) {
    return Ty.isPointerOrPointerVector() ? 1 : widthOf(Ty);
  };
  for (unsigned Old : survey(Case, Width))
    for (unsigned New : simplerWidths(Old))
      if (Pick())
        return retype(Case, LLT::scalar(Old), LLT::scalar(New));
}

void dropLanes(MIRCase &Case, Picker &Pick) {
  const LLT Any = LLT::scalar(8);
  for (unsigned Old : survey(Case, lanesOf))
    for (unsigned New : simplerLaneCounts(Old))
      if (Old > 1 && Pick())
        return retype(Case, vectorOf(Old, Any),
                      vectorOf(std::max(New, 1U), Any));
}

} // namespace iselfuzz
