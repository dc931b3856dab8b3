#include "target/explain/Explainer.h"

#include "support/compat/CodeGen.h"
#include "support/compat/Hooks.h"
#include "target/explain/Guard.h"
#include "target/explain/Wording.h"
#include "target/explain/dag/NearestPatterns.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

Explainer::Explainer(Module &M, MachineModuleInfo &MMI)
    : M(M), MMI(MMI), Case(M, MMI),
      Matches([this](const MatchAttempt &Begun, function_ref<void()> Match) {
        SaveAndRestore Outer(Attempt, std::optional(Begun));
        Match();
      }),
      Slots(&M) {}

std::string Explainer::textOf(const MachineInstr &MI) {
  const Function &F = MI.getMF()->getFunction();
  if (Slots.getCurrentFunction() != &F)
    LastNote.clear();
  Slots.incorporateFunction(F);
  return instructionText(MI, Slots);
}

/// Constants and arguments have no location, so theirs is that of a user.
StringRef Explainer::originOf(const MachineInstr &MI) const {
  if (StringRef Own = Case.at(MI.getDebugLoc()); !Own.empty())
    return Own;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  for (const MachineOperand &Def : MI.all_defs())
    if (Def.getReg().isVirtual())
      for (const MachineInstr &User : MRI.use_instructions(Def.getReg()))
        if (StringRef Origin = Case.at(User.getDebugLoc()); !Origin.empty())
          return Origin;
  return {};
}

void Explainer::noteStep(const LegalizerStep &Step, const MachineInstr &MI) {
  const Note &Added = Notes.emplace_back(
      Note{NoteOfStep.lookup(Step.Parent), textOf(MI),
           Step.Rule ? ruleText(MI, *Step.Rule)
                     : "the artifact combiner folds it with its source",
           originOf(MI), Step.Rule ? exchangedText(MI, *Step.Rule) : ""});
  NoteOfStep[&Step] = &Added;
  if (Step.Rule)
    LastNote[{&MI, MI.getOpcode()}] = &Added;
}

void Explainer::writeOrigin(StringRef Origin) {
  CaseLine = Origin;
  if (!Origin.empty())
    OS << "In the case: " << Origin << '\n';
}

void Explainer::writeSteps(ArrayRef<const Note *> Chain) {
  for (auto [Index, Step] : enumerate(Chain))
    OS << formatv("{0,3}. {1}\n     {2}\n", Index + 1, Step->Instruction,
                  Step->Decision);
}

void Explainer::writeHistory(ArrayRef<const Note *> Chain) {
  writeOrigin(Chain.front()->Origin);
  OS << "The legalizer's steps:\n";
  writeSteps(Chain);
}

void Explainer::writeExchanged(ArrayRef<const Note *> Chain) {
  for (auto [Index, Step] : enumerate(Chain))
    if (!Step->Exchanged.empty()) {
      OS << formatv(
          "Step {0} may have its rules on the wrong type index: {1}\n",
          Index + 1, Step->Exchanged);
      return;
    }
}

void Explainer::noteLoop(const StepChain &Cycle) {
  if (!Text.empty())
    return;
  StepChain Steps = chainTo(Cycle.back());
  size_t Period = Cycle.size(), Start = Steps.size() - Period;
  while (Start > 0 && Steps[Start - 1]->resembles(*Steps[Start - 1 + Period]))
    --Start;
  // The second turn shows whether the types come back or grow.
  std::vector<const Note *> Chain = chainTo(NoteOfStep.lookup(Cycle.back()));
  Chain.resize(std::min(Chain.size(), Start + 2 * Period));
  writeHistory(Chain);
  if (Period == 1)
    OS << formatv("Step {0} repeats without end", Start + 1);
  else
    OS << formatv("Steps {0} to {1} repeat without end", Start + 1,
                  Start + Period);
  bool Grows = Cycle.back()->Bits > Steps.end()[-1 - Period]->Bits;
  OS << (Grows ? ", on ever larger types.\n" : ".\n");
  writeExchanged(Chain);
}

static LegalizeActionStep ruleFor(const MachineInstr &MI) {
  return ruleFor(MI, *MI.getMF()->getSubtarget().getLegalizerInfo());
}

void Explainer::writeLegalizerOpinion(const MachineInstr &MI) {
  if (!isPreISelGenericOpcode(MI.getOpcode())) {
    OS << "It is not generic, so the legalizer has no say in it.\n";
    return;
  }
  LegalizeActionStep Rule = ruleFor(MI);
  if (Rule.Action == LegalizeActions::Legal ||
      Rule.Action == LegalizeActions::Custom)
    OS << "The legalizer accepted what this pass cannot handle:\n";
  else
    OS << "It is not legal, so a pass after the legalizer made it, or the "
          "legalizer never saw it:\n";
  OS << "  " << ruleText(MI, Rule) << '\n';
  if (const Note *Last = LastNote.lookup({&MI, MI.getOpcode()});
      Last && Last->Parent) {
    OS << "The legalizer's steps that made it:\n";
    writeSteps(chainTo(Last->Parent));
  }
}

void Explainer::explainInstruction(const MachineInstr &MI) {
  if (!Text.empty())
    return;
  std::string Instruction = textOf(MI);
  const Note *Last = LastNote.lookup({&MI, MI.getOpcode()});
  if (Last && !hasProperty(*MI.getMF(), MachineProperty::Legalized)) {
    writeHistory(chainTo(Last));
    OS << refusalText(MI, ruleFor(MI)) << '\n';
    return writeExchanged(chainTo(Last));
  }
  writeOrigin(originOf(MI));
  OS << "The instruction is " << Instruction << '\n' << operandsText(MI);
  for (const MachineOperand &Operand : MI.operands())
    if (std::string Refusal =
            Operand.isReg()
                ? Refusals.refusalText(*MI.getMF(), Operand.getReg())
                : "";
        !Refusal.empty()) {
      OS << Refusal;
      return;
    }
  writeLegalizerOpinion(MI);
}

/// Only the IRTranslator fails without naming a machine instruction.
void Explainer::explainRemark(const DiagnosticInfoOptimizationBase &Remark) {
  if (!Text.empty() || !Remark.getPassName().contains("irtranslator"))
    return;
  const Function &F = Remark.getFunction();

  if (StringRef(Remark.getMsg()).starts_with("unable to lower")) {
    writeOrigin(
        formatv("the signature of @{0}, {1}", F.getName(), *F.getFunctionType())
            .str());
    OS << "The target's CallLowering cannot take this signature.\n";
    return;
  }
  writeOrigin(Case.atLine(Remark.getLocation().getLine()));
  OS << "The IRTranslator, or the target's CallLowering for a call or a "
        "return, has no generic MIR for this. The legalizer never ran.\n";
}

void Explainer::explainNode(const SDNode &Node, const SelectionDAG &DAG) {
  if (!Text.empty())
    return;
  StringRef Origin = Case.at(Node.getDebugLoc());
  for (const SDNode *User : usersOf(Node))
    if (Origin.empty())
      Origin = Case.at(User->getDebugLoc());
  writeOrigin(Origin);
  OS << nodeText(Node, DAG);
  // A complex pattern may have replaced the node that the match began with.
  if (Attempt)
    Attempt->Node = const_cast<SDNode *>(&Node);
}

void Explainer::writeNearestPatterns() {
  if (!Attempt) {
    OS << "No pattern can be shown: the backend gave up without asking its "
          "matcher table.\n";
    return;
  }
  OS << guarded([&] { return nearestPatternsText(*Attempt); })
            .value_or("No pattern can be shown: the backend crashed when asked "
                      "about them.\n");
}

void Explainer::explainClassless(const MachineFunction &MF) {
  constexpr size_t InstructionsShown = 4;
  Register Reg = Refusals.findClassless(MF);
  if (!Text.empty() || !Reg)
    return;
  SmallSetVector<const MachineInstr *, 8> Around;
  for (const MachineInstr &MI : MF.getRegInfo().reg_nodbg_instructions(Reg))
    Around.insert(&MI);
  writeOrigin(originOf(*Around.front()));
  OS << Refusals.causeText(MF, Reg) << "It is an operand of:\n";
  for (const MachineInstr *MI :
       Around.getArrayRef().take_front(InstructionsShown))
    OS << "  " << textOf(*MI) << '\n';
}

void Explainer::explainDeath(StringRef Message) {
  bool IsUnmatched = Message.starts_with("Cannot select: ");
  // SelectionDAG prints no node for an intrinsic, only its name without types.
  if (Text.empty() && Message.consume_front("Cannot select: intrinsic %")) {
    writeOrigin(Case.containing(("@" + Message.trim()).str()));
    OS << "No pattern matches this intrinsic with these types and features.\n";
  }
  if (IsUnmatched)
    return writeNearestPatterns();
  for (const Function &F : M)
    if (const MachineFunction *MF = MMI.getMachineFunction(F);
        MF && hasProperty(*MF, MachineProperty::RegBankSelected))
      explainClassless(*MF);
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

using ReportHook = void(MachineFunction &,
                        IF_REPORT_TAKES_CONFIG(const TargetPassConfig &)
                            MachineOptimizationRemarkEmitter &,
                        const char *, StringRef, const MachineInstr &);
ReportHook realReportFailure asm("__real_" REPORT_FAILURE);
ReportHook hookReportFailure asm("__wrap_" REPORT_FAILURE);

void hookReportFailure(MachineFunction &MF,
                       IF_REPORT_TAKES_CONFIG(const TargetPassConfig &Config)
                           MachineOptimizationRemarkEmitter &Remarks,
                       const char *Pass, StringRef Message,
                       const MachineInstr &MI) {
  // Only with assertions does InstructionSelect check its own registers.
  Explainer *Witness = Explainer::active();
  if (Witness && Message.contains("no regclass"))
    Witness->explainClassless(*MI.getMF());
  else if (Witness)
    Witness->explainInstruction(MI);
  realReportFailure(MF, IF_REPORT_TAKES_CONFIG(Config) Remarks, Pass, Message,
                    MI);
}

// SelectionDAG calls this only to word "Cannot select".
using PrintHook = void(const SDNode &, raw_ostream &, const SelectionDAG *);
PrintHook realPrintNode asm("__real_" PRINT_NODE);
PrintHook hookPrintNode asm("__wrap_" PRINT_NODE);

void hookPrintNode(const SDNode &Node, raw_ostream &OS,
                   const SelectionDAG *DAG) {
  if (Explainer *Witness = Explainer::active(); Witness && DAG)
    Witness->explainNode(Node, *DAG);
  realPrintNode(Node, OS, DAG);
}

} // namespace iselfuzz
