#include "oracles/blame/Laboratory.h"

#include "target/explain/ChangeWatch.h"
#include "target/explain/dag/DAGWatch.h"

namespace iselfuzz {

extern OracleMaker makeStageOracle, makeAccessOracle;

using Outcome = Laboratory::Outcome;

Laboratory::Laboratory(Oracle &Runs) : Runs(Runs) {
  Watchers.push_back(makeStageOracle(Tools));
  Watchers.push_back(makeAccessOracle(Tools));
}

Outcome Laboratory::run(const Specimen &Wrong, StringRef Object) {
  if (Object.empty())
    return Outcome::Unknown;
  auto Seen = expectedToOptional(Runs.judge(
      {Wrong.Tested, Wrong.Options, Object}, notJudged(Obstacle::NotRun)));
  return !Seen                                 ? Outcome::Unknown
         : Seen->miscompile()                  ? Outcome::Wrong
         : Seen->agreement() || Seen->Executed ? Outcome::Right
                                               : Outcome::Unknown;
}

namespace {

struct Experiment {
  TestCase Case;
  CompileOptions Options;
  DAGExperiment InDAG = {};
};

} // namespace

/// The object, or "".
static Expected<std::string> compileInWorker(const Experiment &Asked) {
  LLVMContext Unused;
  std::optional<DAGWatch> Watch;
  if (!Asked.InDAG.Function.empty())
    Watch.emplace(Asked.InDAG.Function, Unused, nullptr).Experiment =
        Asked.InDAG;
  Expected<PipelineResult> Compiled =
      compileInProcess(Asked.Case, Asked.Options);
  if (!Compiled)
    return Compiled.takeError();
  return Compiled->Failure ? "" : std::move(Compiled->Output);
}

static const Job ExperimentJob("experiment", compileInWorker);

static std::string compileIn(Worker &Host, const Experiment &Asked) {
  return expectedToOptional(
             Host.run(ExperimentJob, Asked,
                      compileSeconds(Asked.Case, CompileMode::Quick)))
      .value_or("");
}

Outcome Laboratory::withoutStep(const Specimen &Wrong,
                                const DAGExperiment &Experiment) {
  return run(Wrong, compileIn(Host, {Wrong.Case, Wrong.Options, Experiment}));
}

Outcome Laboratory::withoutPass(const Specimen &Wrong, StringRef Pass) {
  CompileOptions Options = Wrong.Options;
  Options.SkippedPass = Pass;
  return run(Wrong, compileIn(Host, {Wrong.Case, Options}));
}

Outcome Laboratory::withOption(const Specimen &Wrong, StringRef Option) {
  CompileOptions Options = Wrong.Options;
  Options.Target.LlcOptions.push_back(Option.str());
  // A debug counter goes on from one compile to the next.
  Host.retire();
  std::string Object = compileIn(Host, {Wrong.Case, Options});
  if (Object.empty() || Wrong.Seen.Executed)
    return run(Wrong, Object);
  for (Oracle &Each : make_pointee_range(Watchers)) {
    Host.retire();
    auto Seen = expectedToOptional(Each.judge({Wrong.Tested, Options, Object},
                                              notJudged(Obstacle::NotRun)));
    if (Seen && Seen->miscompile())
      return Outcome::Wrong;
    if (!Seen || (!Seen->UnknownOpcode.empty() &&
                  Wrong.Seen.miscompile()->Shows != Symptom::WrongAccess))
      return Outcome::Unknown;
  }
  return Outcome::Right;
}

static Expected<std::vector<SuspectStep>>
listInWorker(const Experiment &Asked) {
  std::vector<SuspectStep> Passes;
  ChangeWatch Watch([](const MachineFunction *) {});
  Watch.TakesStacks = true;
  StringMap<Listing> Last;
  auto Observe = [&](StringRef Pass, MachineFunction &MF) {
    auto Before = Last.find(MF.getName());
    Watch.IsOn = Before != Last.end() || Pass == SelectorPassName ||
                 Pass == "finalize-isel";
    if (!Watch.IsOn)
      return true;
    Listing Now = Watch.list(MF);
    if (Before != Last.end())
      if (Change Made = findChange(Before->second, Now, Watch.Taking);
          Made.Before != Made.After)
        Passes.push_back({Pass.str(), std::move(Made)});
    Watch.Taking.clear();
    Last[MF.getName()] = std::move(Now);
    return true;
  };
  if (Error Failure =
          compileInProcess(Asked.Case, Asked.Options, Observe).takeError())
    return Failure;
  return Passes;
}

static const Job ListJob("later-passes", listInWorker);

std::vector<SuspectStep> Laboratory::laterPasses(const Specimen &Wrong) {
  return expectedToOptional(
             Host.run(ListJob, {Wrong.Case, Wrong.Options},
                      4 * compileSeconds(Wrong.Case, CompileMode::Quick)))
      .value_or(std::vector<SuspectStep>());
}

} // namespace iselfuzz
