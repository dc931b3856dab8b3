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

/// These four give what a pass makes of \p Failing, unless that is invalid.
static std::optional<FailingCase> applyPass(void Edit(IRCase &, Picker &),
                                            const FailingCase &Failing,
                                            Picker &Pick, Judge &TheJudge) {
  std::unique_ptr<IRCase> Case = IRCase::parse(Failing);
  if (!Case)
    return std::nullopt;
  Case->LoneCalls = &TheJudge.LoneCalls;
  Edit(*Case, Pick);
  return Pick.End ? Case->finish() : std::nullopt;
}

static std::optional<FailingCase> applyPass(void Edit(MIRCase &, Picker &),
                                            const FailingCase &Failing,
                                            Picker &Pick, Judge &TheJudge) {
  return editMIR(Edit, Failing, Pick, TheJudge.Host);
}

static std::optional<FailingCase> applyPass(void Edit(FailingCase &, Picker &),
                                            const FailingCase &Failing,
                                            Picker &Pick, Judge &) {
  FailingCase Edited = Failing;
  Edit(Edited, Pick);
  return Edited;
}

static std::optional<FailingCase> applyPass(void Edit(CallInput &, Picker &),
                                            const FailingCase &Failing,
                                            Picker &Pick, Judge &TheJudge) {
  if (!Failing.Seen.miscompile())
    return std::nullopt;
  auto Tested = expectedToOptional(TheJudge.prepare(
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

/// Tries the edits of \p Pass in ever smaller runs. True if one was kept.
static bool runPass(const auto &Pass, Search &State, unsigned Inputs) {
  auto CountEdits = [&] {
    Picker None;
    applyPass(Pass.Edit, State.best(), None, State.TheJudge);
    return None.Count;
  };
  bool Progress = false;
  unsigned Count = CountEdits();
  for (unsigned Size = Pass.InBulk ? bit_ceil(Count) : 1; Size; Size /= 2)
    for (unsigned Begin = 0; Begin < Count && !State.mustStop();) {
      Picker Pick{Begin, Begin + Size};
      auto Candidate = applyPass(Pass.Edit, State.best(), Pick, State.TheJudge);
      if (Candidate && State.attempt(*Candidate, Inputs)) {
        Progress = true;
        Count = CountEdits();
      } else {
        Begin += Size;
      }
    }
  return Progress;
}

/// Runs the passes of \p First, then those of \p Second.
static bool runPasses(const auto &First, const auto &Second, Search &State,
                      unsigned Inputs) {
  bool Progress = false;
  auto Run = [&](const auto &Pass) {
    Progress |= !State.mustStop() && runPass(Pass, State, Inputs);
  };
  State.blameOnceAfter([&] {
    for_each(First, Run);
    for_each(Second, Run);
  });
  return Progress;
}

static void shrinkProgram(Search &State) {
  if (!State.Options.UseOwnPasses)
    return;
  do {
    while (runPasses(IRCuts, MIRCuts, State, 0)) {
    }
  } while (runPasses(IRRewrites, MIRRewrites, State, FreshInputs));
}

Reduction shrinkWhile(const FailingCase &Given,
                      function_ref<bool(const FailingCase &)> IsInteresting,
                      Judge &TheJudge, Clock::time_point Deadline) {
  ReduceOptions Options{.Deadline = Deadline, .IsInteresting = IsInteresting};
  Search State(Given, TheJudge, Options);
  shrinkProgram(State);
  return {.Best = State.best(), .Complete = !State.isCutShort()};
}

/// Names what the selector gets wrong by the least legal MIR that shows it.
static void blameLegalTwin(FailingCase &Failing, Judge &TheJudge,
                           Clock::time_point Deadline) {
  std::optional<FailingCase> Twin = legalTwinOf(Failing, TheJudge.Host);
  if (!Twin)
    return;
  ReduceOptions Options{.Deadline = Deadline, .UseLlvmReduce = false};
  Search State(*Twin, TheJudge, Options);
  if (errorToBool(State.start()))
    return;
  shrinkProgram(State);
  if (State.isCutShort())
    return;
  FailingCase Least = State.best();
  Least.inquire(TheJudge);
  Blame &Blamed = Failing.Seen.miscompile()->Blamed;
  if (Least.Seen.blame().stage() == Blame::Stage::Selector)
    Blamed = Least.Seen.blame();
  Blamed.Core = tellingOpcodes(Least, TheJudge.Host);
}

/// Once a miscompile is small, few steps are left to suspect.
static void completeBlame(FailingCase &Failing, Judge &TheJudge,
                          Clock::time_point Deadline) {
  Failing.inquire(TheJudge);
  Blame &Blamed = Failing.Seen.miscompile()->Blamed;
  if (Failing.Which == Selector::GlobalISel &&
      Blamed.stage() == Blame::Stage::Selector)
    return blameLegalTwin(Failing, TheJudge, Deadline);
  if (!Blamed.Steps.empty() || Blamed.IsConvention)
    return;
  if (Failing.Case.Kind == CaseKind::MIR)
    Blamed.Core = tellingOpcodes(Failing, TheJudge.Host);
  else
    Blamed.OnAnyTarget = failsOnAnotherTarget(Failing, TheJudge);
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
    // Last, so that the program fails with the flags that it came with too.
    runPasses(FlagPasses, InputPasses, State, 0);
    Done.Complete = !State.isCutShort();
    if (State.confirm())
      break;
  }
  Done.Best = State.best();
  if (Done.Complete && Done.Best.Seen.miscompile()) {
    completeBlame(Done.Best, TheJudge, Options.Deadline);
    Done.Complete = !State.isCutShort();
  }
  if (Error Broken = checkForBreakdown())
    return Broken;
  return Done;
}

} // namespace iselfuzz
