// Watches one compile, and says how its first selection failure came about.

#pragma once

#include "target/explain/Classless.h"
#include "target/explain/LegalizerTrace.h"
#include "target/explain/Origins.h"
#include "target/explain/dag/MatchWatch.h"

#include "llvm/IR/ModuleSlotTracker.h"

namespace llvm {
class DiagnosticInfoOptimizationBase;
class SDNode;
class SelectionDAG;
} // namespace llvm

namespace iselfuzz {

/// It changes the module's debug locations, so it needs a compile of its own.
/// It sees this thread's failures for as long as it lives.
class Explainer final : public LegalizerTrace::Listener,
                        public Hooked<Explainer> {
public:
  Explainer(Module &M, MachineModuleInfo &MMI);

  void noteStep(const LegalizerStep &Step, const MachineInstr &MI) override;

  /// Of all these calls, only the first has an effect.
  /// @{
  void noteLoop(const StepChain &Cycle) override;
  void explainInstruction(const MachineInstr &MI);
  void explainClassless(const MachineFunction &MF);
  void explainRemark(const DiagnosticInfoOptimizationBase &Remark);
  void explainNode(const SDNode &Node, const SelectionDAG &DAG);
  /// @}

  /// Call when the compile has died: of a fatal error with \p Message, or else
  /// of a signal.
  void explainDeath(StringRef Message);

  /// Whole lines, or "" if nothing failed.
  const std::string &text() const { return Text; }
  /// The line of the case that the failure goes back to, if known.
  const std::string &origin() const { return CaseLine; }

private:
  /// A step in words, which outlive the step and its instruction.
  struct Note {
    const Note *Parent;
    std::string Instruction;
    std::string Decision;
    StringRef Origin;
    /// What the rules would answer with the type indices exchanged.
    std::string Exchanged;
  };

  void writeSteps(ArrayRef<const Note *> Chain);
  void writeExchanged(ArrayRef<const Note *> Chain);
  void writeOrigin(StringRef Origin);
  void writeHistory(ArrayRef<const Note *> Chain);
  void writeLegalizerOpinion(const MachineInstr &MI);
  void writeNearestPatterns();
  StringRef originOf(const MachineInstr &MI) const;
  std::string textOf(const MachineInstr &MI);

  const Module &M;
  MachineModuleInfo &MMI;
  Origins Case;
  ClassRefusals Refusals;
  MatchWatch Matches;
  /// The match that is under way.
  std::optional<MatchAttempt> Attempt;
  ModuleSlotTracker Slots;
  std::deque<Note> Notes;
  DenseMap<const LegalizerStep *, const Note *> NoteOfStep;
  /// Addresses are used again, so an instruction is known by its opcode too.
  DenseMap<std::pair<const MachineInstr *, unsigned>, const Note *> LastNote;
  std::string Text, CaseLine;
  raw_string_ostream OS{Text};
};

} // namespace iselfuzz
