#include "triage/reduce/mir/MIRCase.h"

#include "support/compat/CodeGen.h"
#include "triage/reduce/mir/MIRProbe.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"

namespace iselfuzz {

bool readsStackArgument(const MachineInstr &MI) {
  if (const auto *Load = dyn_cast<GAnyLoad>(&MI)) {
    const MachineInstr *Address =
        MI.getMF()->getRegInfo().getVRegDef(Load->getPointerReg());
    return Address && !Address->mayLoad() && readsStackArgument(*Address);
  }
  return MI.getOpcode() == TargetOpcode::G_FRAME_INDEX &&
         MI.getOperand(1).getIndex() < 0;
}

static std::pair<unsigned, unsigned> weightOf(MachineFunction &MF) {
  std::pair<unsigned, unsigned> Weight;
  for (const MachineInstr *MI : instructionsOf(MF))
    if (!readsStackArgument(*MI)) {
      Weight.first += !isArtifact(*MI);
      Weight.second += !MI->isCopy();
    }
  return Weight;
}

MIRCase::MIRCase(const MIRSource &Source, EditableMIR Parsed)
    : Source(Source), Code(std::move(Parsed)), MF(Code.MF),
      MRI(MF.getRegInfo()), B(MF), OldWeight(weightOf(MF)) {
  Open = takeOffConvention();
}

bool MIRCase::canCut(const MachineInstr &MI) const {
  return Open && MI.getNumExplicitDefs() && MI.getOpcode() != Parameter;
}

void MIRCase::cut(MachineInstr &MI) {
  SmallVector<Register> Results = resultsOf(MI);
  MI.eraseFromParent();
  B.setInsertPt(MF.front(), find_if(MF.front(), [](const MachineInstr &Each) {
                  return Each.getOpcode() != Parameter;
                }));
  for (Register Result : Results) {
    MRI.setRegClassOrRegBank(Result, nullptr);
    B.buildInstr(Parameter).addDef(Result);
  }
}

void MIRCase::makeConstant(MachineInstr &MI) {
  MachineBasicBlock &Block = *MI.getParent();
  B.setInsertPt(Block, Block.SkipPHIsAndLabels(MI));
  for (Register Result : resultsOf(MI)) {
    LLT Ty = MRI.getType(Result);
    SmallVector<APInt, 1> Had = probe(Source).Registers.lookup(Result);
    Had.resize(lanesOf(Ty), APInt(widthOf(Ty), 1));
    SmallVector<Register> Lanes;
    for (const APInt &Lane : Had) {
      // A clone keeps the bank.
      Lanes.push_back(Ty.isVector() ? MRI.cloneVirtualRegister(Result)
                                    : Result);
      MRI.setType(Lanes.back(), Ty.getScalarType());
      B.buildConstant(Lanes.back(), Lane);
    }
    if (Ty.isVector())
      B.buildBuildVector(Result, Lanes);
  }
  MI.eraseFromParent();
}

void MIRCase::addReturn(MachineBasicBlock &Block, ArrayRef<Register> Results) {
  B.setMBB(Block);
  MachineInstrBuilder Last = B.buildInstr(Return);
  for (Register Result : Results)
    Last.addUse(Result);
}

EditedMIR MIRCase::finish() {
  eraseDeadCode(MF);
  EditedMIR Edited;
  std::optional<EditableMIR> Whole =
      Open ? withConvention(Edited) : std::move(Code);
  if (!Whole || !passesMachineVerifier(Whole->MF))
    return {};
  NewWeight = weightOf(Whole->MF);
  Edited.Text = Whole->print();
  // Printing puts back a bitcast between i32 and f32, though in another place.
  if (NewWeight < OldWeight && weightOf(Whole->MF) == OldWeight)
    return {};
  return Edited;
}

} // namespace iselfuzz
