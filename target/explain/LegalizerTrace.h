// Follows GlobalISel's legalizer step by step, and stops it when it loops.

#pragma once

#include "target/explain/Blame.h"
#include "target/explain/Hooked.h"

#include "llvm/CodeGen/GlobalISel/GISelChangeObserver.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"

#include <deque>

namespace iselfuzz {

/// What the legalizer did to one instruction, once.
struct LegalizerStep {
  /// The step that made the instruction, or that last rewrote it.
  const LegalizerStep *Parent = nullptr;
  unsigned Opcode = 0;
  /// What the rules chose. None if the artifact combiner made the step.
  std::optional<LegalizeActionStep> Rule;
  /// The sizes of the instruction's types and memory accesses, added up.
  uint64_t Bits = 0;
  /// How many times its ancestors took this step, on types that were no larger.
  unsigned Repeats = 0;

  /// Whether both do the same to the same opcode, whatever the types.
  bool resembles(const LegalizerStep &Other) const;
};

using StepChain = std::vector<const LegalizerStep *>;

/// \p Last and its ancestors, oldest first.
template <typename Step> std::vector<const Step *> chainTo(const Step *Last) {
  std::vector<const Step *> Chain;
  for (; Last; Last = Last->Parent)
    Chain.push_back(Last);
  std::ranges::reverse(Chain);
  return Chain;
}

/// The types of generic instruction \p MI, by type index.
SmallVector<LLT, 4> queryTypes(const MachineInstr &MI);

/// What \p Rules choose for generic instruction \p MI.
LegalizeActionStep ruleFor(const MachineInstr &MI, const LegalizerInfo &Rules);

/// Free of types, and the same from wherever the cycle is entered.
std::vector<BlamedStep> blameCycle(ArrayRef<const LegalizerStep *> Cycle,
                                   const MCInstrInfo &Opcodes);

/// Shows the function between each two steps that change it, in each
/// legalization that is traced on this thread for as long as it lives.
class StepWatch : public Hooked<StepWatch> {
public:
  /// \p Done is the latest step.
  using Viewer =
      function_ref<void(const BlamedStep &Done, const MachineFunction &MF)>;

  explicit StepWatch(Viewer View) : View(View) {}

  /// Shows the step that is not yet shown, if any. Call it after the pass.
  void flush(const MachineFunction &MF);

private:
  friend class LegalizerTrace;
  Viewer View;
  std::optional<BlamedStep> Unshown;
};

/// Sees each legalization on this thread for as long as it lives.
class LegalizerTrace final : GISelChangeObserver,
                             public Hooked<LegalizerTrace> {
public:
  struct Listener {
    virtual ~Listener() = default;
    /// Called before a step, while its instruction still exists.
    virtual void noteStep(const LegalizerStep &Step,
                          const MachineInstr &MI) = 0;
    /// Called before the legalizer gives up on whatever it meets next.
    virtual void noteLoop(const StepChain &) {}
  };

  explicit LegalizerTrace(Listener *Audience = nullptr) : Audience(Audience) {}

  /// The steps that repeat without end, in order. Empty if there is no loop.
  const StepChain &cycle() const { return Cycle; }

  /// Call between two functions. It frees the steps.
  void reset();

  /// For the hooks: records the step that \p Perform takes on \p MI, or leaves
  /// it out once there is a loop.
  void follow(MachineInstr &MI, std::optional<LegalizeActionStep> Rule,
              GISelObserverWrapper &Changes, function_ref<void()> Perform);

private:
  void createdInstr(MachineInstr &MI) override;
  void erasingInstr(MachineInstr &) override { Changed = true; }
  void changingInstr(MachineInstr &) override {}
  void changedInstr(MachineInstr &) override { Changed = true; }

  Listener *Audience;
  std::deque<LegalizerStep> Steps;
  DenseMap<const MachineInstr *, const LegalizerStep *> MadeBy;
  StepChain Cycle;
  /// How many virtual registers there were at first, and after the last rule.
  unsigned FirstRegisters = 0, RuledRegisters = 0;
  /// Whether the step under way has done anything.
  bool Changed = false;
};

} // namespace iselfuzz
