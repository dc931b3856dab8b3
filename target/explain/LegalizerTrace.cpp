// Each step that changes anything descends from the step that made its
// instruction, and has finitely many children. So a legalization that never
// ends has an endless line of descent, in which some step recurs on types that
// do not shrink. A long legalization that ends is wide, not deep.

#include "target/explain/LegalizerTrace.h"

#include "support/compat/Hooks.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/LegalizerHelper.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

bool LegalizerStep::resembles(const LegalizerStep &Other) const {
  if (Opcode != Other.Opcode || Rule.has_value() != Other.Rule.has_value())
    return false;
  return !Rule || (Rule->Action == Other.Rule->Action &&
                   Rule->TypeIdx == Other.Rule->TypeIdx);
}

SmallVector<LLT, 4> queryTypes(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  SmallVector<LLT, 4> Types;
  for (auto [Index, Info] : enumerate(MI.getDesc().operands())) {
    if (!Info.isGenericType() || Info.getGenericTypeIndex() < Types.size())
      continue;
    // An unmerge's source comes after any number of results.
    unsigned Operand =
        isa<GUnmerge>(MI) && Index == 1 ? MI.getNumOperands() - 1 : Index;
    Types.resize(Info.getGenericTypeIndex());
    Types.push_back(MRI.getType(MI.getOperand(Operand).getReg()));
  }
  return Types;
}

LegalizeActionStep ruleFor(const MachineInstr &MI, const LegalizerInfo &Rules) {
  // An intrinsic goes to the target's code without a query.
  if (isa<GIntrinsic>(MI))
    return {LegalizeActions::Custom, 0, LLT()};
  return Rules.getAction(MI, MI.getMF()->getRegInfo());
}

static BlamedStep blameStep(const LegalizerStep &Step,
                            const MCInstrInfo &Opcodes) {
  return {.Opcode = Opcodes.getName(Step.Opcode).str(),
          .Action =
              Step.Rule ? formatv("{0}", Step.Rule->Action).str() : "Combine"};
}

std::vector<BlamedStep> blameCycle(ArrayRef<const LegalizerStep *> Cycle,
                                   const MCInstrInfo &Opcodes) {
  std::vector<BlamedStep> Steps;
  for (const LegalizerStep *Step : Cycle)
    Steps.push_back(blameStep(*Step, Opcodes));
  std::vector<BlamedStep> First = Steps;
  for (size_t Turn = 1; Turn < Steps.size(); ++Turn) {
    std::ranges::rotate(Steps, Steps.begin() + 1);
    First = std::min(First, Steps);
  }
  return First;
}

static uint64_t totalBits(const MachineInstr &MI) {
  uint64_t Bits = 0;
  for (LLT Type : queryTypes(MI))
    if (Type.isValid())
      Bits += Type.getSizeInBits().getKnownMinValue();
  for (const MachineMemOperand *Access : MI.memoperands())
    if (LLT Type = Access->getMemoryType(); Type.isValid())
      Bits += Type.getSizeInBits().getKnownMinValue();
  return Bits;
}

static const LegalizerStep *previousTurn(const LegalizerStep &Step) {
  const LegalizerStep *Earlier = Step.Parent;
  while (Earlier && !(Earlier->resembles(Step) && Earlier->Bits <= Step.Bits))
    Earlier = Earlier->Parent;
  return Earlier;
}

/// How many repeats make a loop, now that the function has \p Registers virtual
/// registers where it had \p FirstRegisters. They are counted after the last
/// step of a rule, or a loop in the combiner would outrun its limit.
static unsigned repeatLimit(const LegalizerStep &Step,
                            const LegalizerStep &Previous,
                            unsigned FirstRegisters, unsigned Registers) {
  // The combiner may walk along all that the rules have made of the function.
  if (!Step.Rule)
    return 256 + Registers;
  // A loop that multiplies its code on each turn has time for few turns.
  if (Registers > FirstRegisters + 20'000)
    return 8;
  // Types that grow by a lane at a time may yet reach a legal one.
  return Step.Bits > Previous.Bits ? 256 : 32;
}

/// The last turn of the pattern that repeats for longest at \p Chain's end.
static StepChain lastTurn(const StepChain &Chain) {
  size_t Period = 1, Longest = 0;
  for (size_t Shift = 1; Shift + Longest < Chain.size(); ++Shift) {
    size_t Run = 0;
    while (Run + Shift < Chain.size() &&
           Chain.rbegin()[Run]->resembles(*Chain.rbegin()[Run + Shift]))
      ++Run;
    if (Run > Longest) {
      Longest = Run;
      Period = Shift;
    }
  }
  return ArrayRef(Chain).take_back(Period);
}

void StepWatch::flush(const MachineFunction &MF) {
  if (Unshown)
    View(*std::exchange(Unshown, {}), MF);
}

void LegalizerTrace::reset() {
  Steps.clear();
  MadeBy.clear();
  Cycle.clear();
}

void LegalizerTrace::follow(MachineInstr &MI,
                            std::optional<LegalizeActionStep> Rule,
                            GISelObserverWrapper &Changes,
                            function_ref<void()> Perform) {
  if (!Cycle.empty())
    return;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  if (Steps.empty())
    FirstRegisters = RuledRegisters = MRI.getNumVirtRegs();
  LegalizerStep &Step = Steps.emplace_back(
      LegalizerStep{MadeBy.lookup(&MI), MI.getOpcode(), Rule, totalBits(MI)});
  if (Audience)
    Audience->noteStep(Step, MI);
  // Only now has the legalizer erased what the previous step left dead.
  BlamedStep Done;
  if (StepWatch::active()) {
    StepWatch::active()->flush(*MI.getMF());
    Done = blameStep(Step, *MI.getMF()->getSubtarget().getInstrInfo());
    for (LLT Type : queryTypes(MI))
      if (Type.isValid())
        Done.Types.push_back(formatv("{0}", Type));
  }

  Changed = false;
  Changes.addObserver(this);
  Perform();
  Changes.removeObserver(this);
  if (!Changed)
    return;
  if (Rule)
    RuledRegisters = MRI.getNumVirtRegs();
  if (StepWatch::active())
    StepWatch::active()->Unshown = std::move(Done);
  // If MI is gone, createdInstr overwrites this when its address is used again.
  MadeBy[&MI] = &Step;
  const LegalizerStep *Previous = previousTurn(Step);
  if (!Previous)
    return;
  Step.Repeats = Previous->Repeats + 1;
  if (Step.Repeats <
      repeatLimit(Step, *Previous, FirstRegisters, RuledRegisters))
    return;
  // This step may be on its way out of the cycle, but the previous one was not.
  Cycle = lastTurn(chainTo(Previous));
  if (Audience)
    Audience->noteLoop(Cycle);
}

void LegalizerTrace::createdInstr(MachineInstr &MI) {
  MadeBy[&MI] = &Steps.back();
  Changed = true;
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

using StepHook = LegalizerHelper::LegalizeResult(LegalizerHelper &,
                                                 MachineInstr &,
                                                 LostDebugLocObserver &);
StepHook realLegalizeStep asm("__real_" LEGALIZE_STEP);
StepHook hookLegalizeStep asm("__wrap_" LEGALIZE_STEP);

LegalizerHelper::LegalizeResult hookLegalizeStep(LegalizerHelper &Helper,
                                                 MachineInstr &MI,
                                                 LostDebugLocObserver &Locs) {
  LegalizerTrace *Trace = LegalizerTrace::active();
  if (!Trace)
    return realLegalizeStep(Helper, MI, Locs);

  auto Result = LegalizerHelper::UnableToLegalize;
  // Only the Legalizer pass takes steps, and its observer is a wrapper.
  Trace->follow(MI, ruleFor(MI, Helper.getLegalizerInfo()),
                static_cast<GISelObserverWrapper &>(Helper.Observer),
                [&] { Result = realLegalizeStep(Helper, MI, Locs); });
  return Result;
}

using CombineHook = bool(void *, MachineInstr &,
                         SmallVectorImpl<MachineInstr *> &,
                         GISelObserverWrapper &);
// GCC may inline it into its one caller.
[[gnu::weak]] CombineHook realCombineArtifact asm("__real_" COMBINE_ARTIFACT);
CombineHook hookCombineArtifact asm("__wrap_" COMBINE_ARTIFACT);

bool hookCombineArtifact(void *Combiner, MachineInstr &MI,
                         SmallVectorImpl<MachineInstr *> &Dead,
                         GISelObserverWrapper &Changes) {
  LegalizerTrace *Trace = LegalizerTrace::active();
  if (!Trace)
    return realCombineArtifact(Combiner, MI, Dead, Changes);
  bool Combined = false;
  Trace->follow(MI, std::nullopt, Changes, [&] {
    Combined = realCombineArtifact(Combiner, MI, Dead, Changes);
  });
  return Combined;
}

} // namespace iselfuzz
