#include "fuzzers/engines/EngineRun.h"

#include "fuzzers/campaign/Supervisor.h"
#include "fuzzers/engines/EngineCorpus.h"
#include "fuzzers/engines/Exchange.h"
#include "fuzzers/mutate/Mutator.h"
#include "support/Files.h"
#include "support/Random.h"
#include "triage/intake/Intake.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <atomic>
#include <random>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

namespace iselfuzz {

using namespace std::chrono_literals;

/// Shares of the time limit: when the engines end, and when triage does.
static constexpr double FuzzingEnds = 0.9, TriageEnds = 0.97;
/// Of the time during which the engines run.
static constexpr double ReductionShare = 0.25;

Expected<const Engine *> chooseEngine(StringRef Name,
                                      const CampaignPlan &Plan) {
  if (!Plan.Tools.isLinked())
    return createStringError(
        "--engine needs the linked LLVM's coverage, so it cannot take --llc");
  if (Plan.Baseline || Plan.ComparesSelectors)
    return createStringError("--engine cannot take --baseline or "
                             "--compare-selectors; give the first to replay");
  if (!Plan.WantsGuidance)
    return createStringError("--engine cannot take --unguided");
  for (const Generator *Source : Plan.Generators)
    if (!Source->Mutates)
      return createStringError("--engine cannot take --gen " + Source->Name);
  return findEngine(Name);
}

static EnginePlan planForTargets(const CampaignPlan &Plan, StringRef Folder) {
  EnginePlan Made{.Selectors = Plan.Selectors,
                  .Levels = Plan.Levels,
                  .ExchangeFolder = Folder.str()};
  for (const std::vector<TargetSpec> &Sets : Plan.Targets)
    append_range(Made.Targets, Sets);
  for (const TargetSpec &Spec : Made.Targets)
    Made.Holds.push_back(Plan.Focused.on(Spec));
  for (const Generator *Source : Plan.Generators)
    Made.Kinds.push_back(*Source->Mutates);
  return Made;
}

/// The last lines of \p Ended, without AFL++'s colours.
static std::string lastWords(const ProgramResult &Ended) {
  constexpr size_t MaxBytes = 2000;
  std::string Text = StringRef(Ended.Output + Ended.End.Errors)
                         .take_back(MaxBytes)
                         .trim()
                         .str();
  for (Regex Code("\x1b[[(][0-9;?]*[A-Za-z]|\x0f"); Code.match(Text);)
    Text = Code.sub("", Text);
  return Text;
}

namespace {
class EngineRun final : public Supervisor {
public:
  EngineRun(const Engine &Used, const CampaignPlan &Plan,
            const CampaignFolder &Folder, const CampaignListener &Listener)
      : Supervisor(Plan, Folder, Listener,
                   Plan.Seed.value_or(std::random_device()()), Clock::now()),
        Used(Used), Corpus(joinPath(Folder.Path, corpusOfEngines().Folder)),
        Scratch(joinPath(Folder.Path, "engines/" + Used.Name)),
        Targets(planForTargets(Plan, joinPath(Folder.Path, "engines"))),
        Triage(Known, timeAt(TriageEnds), {}) {}

  Expected<CampaignResult> run();

private:
  void runJobs() override;
  void tick() override {
    if (Clock::now() > timeAt(FuzzingEnds))
      Shared->close();
  }
  void updateCounts() override { Shared->copyCountsTo(Run); }

  Error harvest();
  Error prepareFolders();
  Error seed();
  Error fuzz(unsigned Job);
  Error triage();

  const Engine &Used;
  const std::string Corpus, Scratch;
  const EnginePlan Targets;
  std::unique_ptr<Exchange> Shared;
  std::atomic<unsigned> EnginesRunning = 0;
  Intake Triage;
};
} // namespace

/// No engine may be running, since one reads the corpus at any time.
Error EngineRun::harvest() {
  if (Error Failure = harvestQueues(Used, Scratch, Corpus))
    return Failure;
  return StoredCorpus(Known.Folder.Path, corpusOfEngines(), Listener.OnDamage)
      .savePrograms({});
}

Error EngineRun::prepareFolders() {
  if (Error Failure = createFolder(Corpus))
    return Failure;
  // An earlier run may have been killed before its own harvest.
  if (Error Failure = harvest())
    return Failure;
  for (const std::string &Queue : Used.QueuesIn(Scratch))
    if (std::error_code Failure =
            sys::fs::remove_directories(sys::path::parent_path(Queue)))
      return createFileError(Queue, Failure);
  if (Error Failure = createFolder(Scratch))
    return Failure;
  return Exchange::create(Targets, Plan.Programs.value_or(UINT64_MAX))
      .moveInto(Shared);
}

Error EngineRun::seed() {
  std::vector<std::string> Folders = Plan.Corpora;
  // Few of the seeds would hold the focus.
  if (Folders.empty() && Plan.Focused.Words.empty())
    Folders = {seedFolder()};
  return addSeeds(Folders, Targets, Corpus, [&](Error Skipped) {
    if (childrenAbandoned())
      consumeError(std::move(Skipped));
    else
      Listener.OnDamage(std::move(Skipped));
  });
}

Error EngineRun::fuzz(unsigned Job) {
  uint64_t Seed =
      Random::deriveSeed(Random::deriveSeed(Run.Seed, Plan.Shard), Job);
  Expected<EngineCommand> Command = Used.CommandFor(
      {Job, static_cast<uint32_t>(1 + Seed % INT32_MAX), Corpus, Scratch});
  if (!Command)
    return Command.takeError();
  Command->Environment.push_back(
      (ExchangeVariable + "=" + Targets.ExchangeFolder).str());
  auto Ended = runProgram(Command->Arguments, "", {}, Command->Environment);
  if (!Ended)
    return Ended.takeError();
  if (Error Failure = Shared->failure())
    return Failure;
  // AFL++ reports an error if it is stopped while it reads the corpus.
  if (Shared->isClosed())
    return Error::success();
  return createStringError(Used.Name + " ended early with " +
                           Ended->End.describe() + ":\n" + lastWords(*Ended));
}

Error EngineRun::triage() {
  Judge TheJudge(Plan.Tools);
  if (Error Failure = Triage.blameStored(TheJudge))
    return Failure;
  double SecondsReducing = 0;
  while (!childrenAbandoned()) {
    bool MoreMayCome = EnginesRunning > 0;
    Expected<std::optional<FailingCase>> Next = Shared->take();
    if (!Next)
      return Next.takeError();
    if (*Next) {
      if (Error Failure = Triage.admit(**Next, Used.Name, TheJudge))
        return Failure;
      continue;
    }
    bool Reduced = false;
    Clock::time_point Before = Clock::now();
    if (Before < timeAt(TriageEnds) &&
        (!MoreMayCome ||
         SecondsReducing < ReductionShare * secondsSince(Start)))
      if (Error Failure = Triage.reduceNext(TheJudge).moveInto(Reduced))
        return Failure;
    SecondsReducing += secondsSince(Before);
    if (Reduced)
      continue;
    if (!MoreMayCome)
      break;
    std::this_thread::sleep_for(20ms);
  }
  return Error::success();
}

void EngineRun::runJobs() {
  // Workers die with their engine. As ours they can be waited for, and their
  // CPU time counted.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  fail(seed());
  {
    std::vector<std::jthread> Threads;
    EnginesRunning = Plan.Jobs;
    for (unsigned Job = 0; Job < Plan.Jobs && !childrenAbandoned(); ++Job) {
      Threads.emplace_back([this, Job] {
        fail(fuzz(Job));
        --EnginesRunning;
      });
      Threads.emplace_back([this] { fail(triage()); });
    }
  }
  while (wait(nullptr) > 0) {
  }
}

Expected<CampaignResult> EngineRun::run() {
  if (Error Failure = prepareFolders())
    return Failure;
  Expected<CampaignResult> Result = supervise();
  if (Error Failure = joinErrors(Result.takeError(), harvest()))
    return Failure;
  return Result;
}

Expected<CampaignResult> runEngine(const Engine &Used, const CampaignPlan &Plan,
                                   const CampaignFolder &Folder,
                                   const CampaignListener &Listener) {
  return EngineRun(Used, Plan, Folder, Listener).run();
}

} // namespace iselfuzz
