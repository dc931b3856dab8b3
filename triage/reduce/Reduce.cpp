#include "triage/reduce/Reduce.h"

#include "oracles/inputs/InputText.h"
#include "support/Breakdown.h"
#include "triage/reduce/LegalTwin.h"
#include "triage/reduce/LlvmReduce.h"
#include "triage/reduce/Scope.h"
#include "triage/reduce/Search.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/mir/MIRJobs.h"
#include "triage/reduce/passes/Passes.h"
#include "triage/signature/Cause.h"

namespace iselfuzz {

/// What a pass makes of \p Failing, unless that is invalid.
using Editor = std::optional<FailingCase>(const FailingCase &Failing,
                                          Picker &Pick, Search &State);

template <void Edit(IRCase &, Picker &)>
static std::optional<FailingCase> onIR(const FailingCase &Failing, Picker &Pick,
                                       Search &) {
  std::unique_ptr<IRCase> Case = IRCase::parse(Failing);
  if (!Case)
    return std::nullopt;
  Edit(*Case, Pick);
  return Pick.End ? Case->finish() : std::nullopt;
}

template <MIRPass Edit>
static std::optional<FailingCase> onMIR(const FailingCase &Failing,
                                        Picker &Pick, Search &State) {
  return editMIR(Edit, Failing, Pick, State.TheJudge.Host);
}

template <void Edit(FailingCase &, Picker &)>
static std::optional<FailingCase> onFlags(const FailingCase &Failing,
                                          Picker &Pick, Search &) {
  FailingCase Edited = Failing;
  Edit(Edited, Pick);
  return Edited;
}

template <void Edit(CallInput &, Picker &)>
static std::optional<FailingCase> onInput(const FailingCase &Failing,
                                          Picker &Pick, Search &State) {
  if (!Failing.Seen.miscompile())
    return std::nullopt;
  auto Tested = expectedToOptional(State.TheJudge.prepare(
      Failing.Case, Failing.Function, Failing.Target, {.Count = 0}));
  if (!Tested || !(*Tested)->Reference)
    return std::nullopt;
  const Function &F = *(*Tested)->Reference;
  auto Input =
      expectedToOptional(parseInput(Failing.Seen.miscompile()->Input, F));
  if (!Input)
    return std::nullopt;
  Edit(*Input, Pick);
  FailingCase Edited = Failing;
  Edited.Seen.miscompile()->Input = formatInput(*Input, F);
  return Edited;
}

namespace {
struct ReductionPass {
  Editor *Edit;
  /// Whether it can make many of its edits at once.
  bool InBulk = false;
};
constexpr bool Bulk = true;
} // namespace

/// These keep the values of what they leave. They run first, and on the failing
/// input alone, so that a large case's other bugs stay asleep.
static constexpr ReductionPass Cuts[] = {
    {onIR<dropEffects>, Bulk},    {onIR<dropParameters>, Bulk},
    {onIR<foldBranches>},         {onIR<mergeBlocks>, Bulk},
    {onIR<inlineCalls>},          {onIR<returnEarly>},
    {onIR<replaceByParameters>},

    {onMIR<dropEffects>, Bulk},   {onMIR<foldBranches>},
    {onMIR<mergeBlocks>},         {onMIR<returnEarly>},
    {onMIR<replaceByParameters>}, {onMIR<dropParameters>},
};

/// After these, a miscompile may need a new input.
static constexpr ReductionPass Rewrites[] = {
    {onIR<dropDecorations>, Bulk},
    {onIR<replaceByOperands>},
    {onIR<storeEarly>},
    {onIR<dropLanes>},
    {onIR<simplifyScalarTypes>},
    {onIR<replaceByConstants>},
    {onIR<replaceByIndirectInputs>},
    {onIR<simplifyConstants>},

    {onMIR<dropDecorations>, Bulk},
    {onMIR<repeatFirstPiece>, Bulk},
    {onMIR<replaceByOperands>},
    {onMIR<dropLanes>},
    {onMIR<simplifyScalarTypes>},
    {onMIR<replaceByConstants>},
    {onMIR<simplifyConstants>},
};

static constexpr ReductionPass ConfigurationPasses[] = {
    {onFlags<dropFeatures>, Bulk}, {onFlags<simplifyProcessor>},
    {onFlags<lowerLevel>},         {onInput<shortenBuffers>},
    {onInput<zeroInput>, Bulk},    {onInput<simplifyArguments>},
};

/// Tries the edits of \p Pass in ever smaller runs. True if one was kept.
static bool runPass(const ReductionPass &Pass, Search &State, unsigned Inputs) {
  auto CountEdits = [&] {
    Picker None;
    Pass.Edit(State.best(), None, State);
    return None.Count;
  };
  bool Progress = false;
  unsigned Count = CountEdits();
  for (unsigned Size = Pass.InBulk ? bit_ceil(Count) : 1; Size; Size /= 2)
    for (unsigned Begin = 0; Begin < Count && !State.mustStop();) {
      Picker Pick{Begin, Begin + Size};
      auto Candidate = Pass.Edit(State.best(), Pick, State);
      if (Candidate && State.attempt(*Candidate, Inputs)) {
        Progress = true;
        Count = CountEdits();
      } else {
        Begin += Size;
      }
    }
  return Progress;
}

static bool runPasses(ArrayRef<ReductionPass> Passes, Search &State,
                      unsigned Inputs) {
  bool Progress = false;
  for (const ReductionPass &Pass : Passes)
    Progress |= !State.mustStop() && runPass(Pass, State, Inputs);
  return Progress;
}

static void shrinkProgram(Search &State) {
  do {
    while (runPasses(Cuts, State, 0)) {
    }
  } while (runPasses(Rewrites, State, FreshInputs));
}

/// See Blame::Core. Empty if the legalized case does not show the fault.
static std::vector<std::string> findCore(const FailingCase &Failing,
                                         Judge &TheJudge,
                                         Clock::time_point Deadline) {
  if (!Failing.Seen.miscompile() || !dependsOnShape(Failing.Seen))
    return {};
  if (Failing.Seen.blame().stage() != Blame::Stage::Selector)
    return Failing.Case.Kind == CaseKind::MIR
               ? tellingOpcodes(Failing, TheJudge.Host)
               : std::vector<std::string>();
  std::optional<FailingCase> Twin = legalTwinOf(Failing, TheJudge.Host);
  if (!Twin)
    return {};
  ReduceOptions Options{.Deadline = Deadline, .UseLlvmReduce = false};
  Search State(*Twin, TheJudge, Options);
  if (errorToBool(State.start()))
    return {};
  shrinkProgram(State);
  return tellingOpcodes(State.best(), TheJudge.Host);
}

Expected<Reduction> reduce(const FailingCase &Failing, Judge &TheJudge,
                           const ReduceOptions &Options) {
  if (!isFinding(Failing.Seen.verdict()))
    return createStringError("the case does not fail");
  Search State(Failing, TheJudge, Options);
  if (State.mustStop())
    return Reduction{.Best = Failing};
  if (Error Failure = State.start())
    return Failure;
  Reduction Done;
  // A second round, of thorough steps, if the quick ones went astray.
  for (unsigned Round = 0; Round < 2; ++Round) {
    shrinkProgram(State);
    if (Options.UseLlvmReduce && !State.mustStop()) {
      std::string Before = State.best().Case.Text;
      Done.Trouble = toString(runLlvmReduce(State));
      if (State.best().Case.Text != Before)
        shrinkProgram(State);
    }
    State.settleBlame();
    // Last, so that the program fails with the flags that it came with too.
    runPasses(ConfigurationPasses, State, 0);
    Done.Complete = !State.isCutShort();
    if (State.confirm())
      break;
  }
  Done.Best = State.best();
  if (Done.Complete) {
    std::vector<std::string> Core =
        findCore(Done.Best, TheJudge, Options.Deadline);
    findScope(Done.Best, TheJudge);
    Done.Complete = !State.isCutShort();
    if (Miscompile *Wrong = Done.Best.Seen.miscompile())
      Wrong->Blamed.Core = Done.Complete ? Core : std::vector<std::string>();
  }
  if (Error Broken = checkForBreakdown())
    return Broken;
  return Done;
}

} // namespace iselfuzz
