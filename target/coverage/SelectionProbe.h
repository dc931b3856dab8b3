// Records what the selectors chose. Both match by interpreting a table, so
// their basic blocks look the same whichever pattern matches.

#pragma once

#include "target/coverage/MarkedRules.h"
#include "target/explain/LegalizerTrace.h"

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class SDValue;
class SelectionDAG;
} // namespace llvm

namespace iselfuzz {

/// Sees SelectionDAG's work on this thread for as long as it lives, and that of
/// GlobalISel through a LegalizerTrace and notePass.
class SelectionProbe final : public LegalizerTrace::Listener,
                             public Hooked<SelectionProbe> {
public:
  /// Call after each machine pass, up to selection.
  void notePass(StringRef Pass, const MachineFunction &MF);
  void noteStep(const LegalizerStep &Step, const MachineInstr &MI) override;

  /// For the hooks.
  void noteTypeActions(const SelectionDAG &DAG);
  void noteOperationActions(const SelectionDAG &DAG);
  void noteMatch(uint64_t Source, unsigned Opcode);
  void notePattern(uint32_t Offset);
  void noteReplacement(SDValue Old, SDValue New);
  bool IsCombining = false;

  Coverage reached() const;

private:
  void noteSources(const MachineFunction &MF);
  void noteSelected(const MachineFunction &MF);

  DenseSet<Feature> Reached;
  RuleWatch Rules;
  /// The generic operation that defines each register or makes each access.
  /// Both outlive the instruction that is selected.
  DenseMap<Register, uint64_t> SourceOfRegister;
  DenseMap<const MachineMemOperand *, uint64_t> SourceOfAccess;
};

} // namespace iselfuzz
