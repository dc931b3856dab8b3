#include "fuzzers/campaign/Campaign.h"

#include "fuzzers/campaign/Resume.h"
#include "fuzzers/campaign/RoundPrograms.h"
#include "support/Interrupt.h"
#include "target/compile/SelectorSupport.h"
#include "target/coverage/SelectorBlocks.h"

#include "llvm/Support/FormatVariadic.h"

#include <atomic>
#include <random>
#include <thread>

namespace iselfuzz {

/// Of a job's time, until near the end, when reduction may take all of it.
static constexpr double ReductionShare = 0.1, FinalStretch = 0.92;
static constexpr double SecondsBetweenSaves = 5, SecondsBetweenFullSaves = 60;
/// A batch's trials are all in memory at once.
static constexpr size_t BatchSize = 24;

/// Each input of a larger program costs more, and tries more operations.
static unsigned inputsFor(const TestCase &Case) {
  return countInstructions(Case) <= 6 ? 32 : 16;
}

std::string makeRunId() {
  using namespace std::chrono;
  auto Now =
      duration_cast<milliseconds>(system_clock::now().time_since_epoch());
  return formatv("{0}-{1:x-8}", Now.count(), std::random_device()());
}

namespace {
class Campaign {
public:
  Campaign(const CampaignPlan &Plan, const CampaignFolder &Folder,
           const CampaignListener &Listener, StartingPoint From, Guide Cases,
           Clock::time_point Start)
      : Plan(Plan), Listener(Listener), Start(Start),
        Run{.Id = makeRunId(),
            .Seed = From.Seed,
            .Shard = formatv("{0}/{1}", Plan.Shard, Plan.Shards),
            .LLVMVersion = Plan.Tools.Version,
            .StartTime = std::time(nullptr)},
        Rounds(Plan, From.Seed, std::move(From.Position), std::move(Cases)),
        Known(Folder, Folder.loadFindings(Listener.OnDamage), Run.Id,
              Plan.Tools),
        Triage(Known, windDownTime(), std::move(From.Examined)) {}

  Expected<CampaignResult> run();

private:
  /// When no more work is begun, so that what is begun can end in time.
  Clock::time_point windDownTime() const {
    if (!Plan.Seconds)
      return Clock::time_point::max();
    return secondsFromNow(*Plan.Seconds - std::min(*Plan.Seconds / 10, 2.0) -
                          secondsSince(Start));
  }
  bool isStopping() const {
    return Failed || interrupted() || Clock::now() >= WindDown;
  }

  Error work();
  Error play(const Round &Next, Judge &Oracle);
  Error judgeBatch(ArrayRef<Program> Programs, const Round &Next, Judge &Oracle,
                   RoundReport &Report, std::vector<FailingCase> &Failures);
  void watch(const std::stop_token &Done);
  RunRecord snapshot();
  Error save(bool Everything = false);
  void fail(Error Failure);

  const CampaignPlan &Plan;
  const CampaignListener &Listener;
  const Clock::time_point Start, WindDown = windDownTime();

  /// Guards Run and FirstFailure.
  std::mutex Lock;
  RunRecord Run;
  std::string FirstFailure;
  std::atomic<bool> Failed = false;

  Schedule Rounds;
  Ledger Known;
  Intake Triage;
};
} // namespace

static Tally tallyOf(const Judgement &Seen, const Program &Made) {
  bool Executed = Seen.Executed > 0;
  return {.Tried = 1,
          .Compiled = Seen.Compiled,
          .Executed = Executed,
          .ExecutedOdd = Executed && Made.HasOddType,
          .PassesChecked = Seen.PassesChecked,
          .UnknownOpcodes = !Executed && !Seen.UnknownOpcode.empty()};
}

Error Campaign::judgeBatch(ArrayRef<Program> Programs, const Round &Next,
                           Judge &Oracle, RoundReport &Report,
                           std::vector<FailingCase> &Failures) {
  std::vector<std::unique_ptr<Subject>> Owned;
  SmallVector<Subject *> Subjects;
  SmallVector<size_t> Places;
  std::vector<Outcome> Outcomes;
  for (auto [Index, Made] : enumerate(Programs)) {
    Outcomes.push_back({.Case = Made.Case, .Traits = Made.Traits});
    if (auto Tested = expectedToOptional(Oracle.prepare(
            Made.Case, "f", *Next.Target, {.Count = inputsFor(Made.Case)}))) {
      Subjects.push_back(Owned.emplace_back(std::move(*Tested)).get());
      Places.push_back(Index);
    }
  }
  std::map<std::string, Tally> Counts;
  Selector Teacher = listsSelector(*Next.Target, Selector::GlobalISel)
                         ? Selector::GlobalISel
                         : Selector::DAG;
  for (Selector Which : Plan.Selectors) {
    if (!listsSelector(*Next.Target, Which))
      continue;
    auto All = Oracle.judgeEach(Subjects, Which, Next.OptLevel, Rigor::Quick,
                                Rounds.probes());
    if (!All)
      return All.takeError();
    for (auto [Index, Tested, Seen] : zip_equal(Places, Subjects, *All)) {
      const Program &Made = Programs[Index];
      retireBlocks(Seen.Reached);
      Outcome &Result = Outcomes[Index];
      addCoverage(Result.Reached, std::exchange(Seen.Reached, {}));
      Result.IsFinding |= Seen.Result < Verdict::SelectionFailure;
      Result.FailsToSelect |= Seen.Result == Verdict::SelectionFailure;
      Counts[selectorName(Which).str()] += tallyOf(Seen, Made);
      if (Which == Teacher)
        Report.Lessons.push_back(
            {Made.Traits, !Seen.Compiled || Seen.Result == Verdict::Miscompile,
             Seen.Compiled ? "" : Seen.Reason});
      if (isFinding(Seen.Result))
        Failures.push_back(recordJudgement(*Tested, "f", Which, Next.OptLevel,
                                           std::move(Seen)));
    }
  }
  std::ranges::move(Outcomes, std::back_inserter(Report.Outcomes));
  size_t Defined = count_if(Subjects, std::mem_fn(&Subject::hasDefinedInput));
  if (childrenAbandoned())
    return Error::success();
  std::lock_guard Guard(Lock);
  Run.Programs += Programs.size();
  Run.Defined += Defined;
  for (const auto &[Which, More] : Counts)
    Run.Tallies[Next.Target->Name][Which] += More;
  return Error::success();
}

Error Campaign::play(const Round &Next, Judge &Oracle) {
  Clock::time_point Begun = Clock::now();
  auto Programs = programsOf(Next, Plan.Tools.Major, Oracle.Host);
  if (!Programs)
    return Programs.takeError();
  if (!Plan.ProgramFolder.empty())
    if (Error Failure = savePrograms(*Programs, Next, Plan.ProgramFolder))
      return Failure;
  RoundReport Report;
  std::vector<FailingCase> Failures;
  for (ArrayRef Rest(*Programs); !Rest.empty() && !childrenAbandoned();) {
    ArrayRef Batch = Rest.take_front(BatchSize);
    Rest = Rest.drop_front(Batch.size());
    if (Error Failure = judgeBatch(Batch, Next, Oracle, Report, Failures))
      return Failure;
  }
  Report.Seconds = secondsSince(Begun);
  // Before triage, which may take seconds that other jobs should not wait for.
  Rounds.report(Next, std::move(Report));
  for (const FailingCase &Failing : Failures)
    if (!childrenAbandoned())
      if (Error Failure = Triage.admit(Failing, Next.origin(), Oracle))
        return Failure;
  return Error::success();
}

Error Campaign::work() {
  Judge Oracle(Plan.Tools);
  double SecondsReducing = 0;
  bool RoundsLeft = true;
  while (!isStopping()) {
    Clock::time_point Before = Clock::now();
    double Elapsed = secondsSince(Start);
    if (!RoundsLeft || SecondsReducing < ReductionShare * Elapsed ||
        (Plan.Seconds && Elapsed > FinalStretch * *Plan.Seconds)) {
      Expected<bool> Reduced = Triage.reduceNext(Oracle);
      if (!Reduced)
        return Reduced.takeError();
      SecondsReducing += secondsSince(Before);
      if (*Reduced)
        continue;
      if (!RoundsLeft)
        break;
    }
    std::optional<Round> Next = Rounds.next();
    RoundsLeft = Next.has_value();
    if (Next)
      if (Error Failure = play(*Next, Oracle))
        return Failure;
  }
  return Error::success();
}

void Campaign::fail(Error Failure) {
  if (!Failure)
    return;
  std::string Message = toString(std::move(Failure));
  std::lock_guard Guard(Lock);
  if (!Failed.exchange(true))
    FirstFailure = std::move(Message);
  Rounds.stop();
}

RunRecord Campaign::snapshot() {
  std::lock_guard Guard(Lock);
  Run.Seconds = secondsSince(Start);
  Run.CpuSeconds = cpuSecondsUsed();
  Run.CodegenSeconds = codegenSecondsUsed();
  Run.Reached = Rounds.reached();
  return Run;
}

Error Campaign::save(bool Everything) {
  constexpr size_t MaxSamples = 500;
  {
    std::lock_guard Guard(Lock);
    if (Run.Timeline.size() == MaxSamples)
      erase_if(Run.Timeline,
               [Odd = false](const auto &) mutable { return Odd = !Odd; });
    Run.Timeline.push_back({secondsSince(Start), Run.Programs});
  }
  RunRecord Now = snapshot();
  Now.Resume = resumeState(Rounds.position(), Triage.examined());
  if (Error Failure = Known.flush())
    return Failure;
  if (Error Failure = Rounds.save(Everything))
    return Failure;
  return Known.Folder.save(Now);
}

/// Keeps the time, since any job may be waiting on a compiler that hangs.
void Campaign::watch(const std::stop_token &Done) {
  Clock::time_point LastShown = Start, LastSaved = Start,
                    LastFullySaved = Start;
  while (!Done.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (isStopping())
      Rounds.stop();
    if (Failed || interrupted() ||
        (Plan.Seconds && secondsSince(Start) > *Plan.Seconds))
      abandonChildren();
    if (secondsSince(LastShown) > 0.5) {
      Listener.OnProgress(snapshot(), Known.census());
      LastShown = Clock::now();
    }
    if (secondsSince(LastSaved) > SecondsBetweenSaves) {
      bool Everything = secondsSince(LastFullySaved) > SecondsBetweenFullSaves;
      fail(save(Everything));
      LastSaved = Clock::now();
      if (Everything)
        LastFullySaved = LastSaved;
    }
  }
}

Expected<CampaignResult> Campaign::run() {
  if (Error Failure = save())
    return Failure;
  {
    std::jthread Watcher([this](const std::stop_token &Done) { watch(Done); });
#pragma omp parallel num_threads(Plan.Jobs)
    {
      Error Failure = work();
      if (childrenAbandoned())
        consumeError(std::move(Failure));
      else
        fail(std::move(Failure));
    }
  }
  Run.Finished = !Failed && !interrupted();
  Rounds.finish();
  fail(save(/*Everything=*/true));
  if (Failed)
    return createStringError(FirstFailure);
  return CampaignResult{snapshot(), Known.findings()};
}

Expected<CampaignResult> runCampaign(const CampaignPlan &Plan,
                                     const CampaignFolder &Folder,
                                     const CampaignListener &Listener) {
  Clock::time_point Start = Clock::now();
  StartingPoint From =
      findStartingPoint(Plan, Folder.loadRuns(Listener.OnDamage));
  Guide::Start Beginning{.Seed = From.Seed};
  if (From.Position.NextRound == 0)
    Beginning.PlanKey = From.Position.PlanKey;
  auto Cases = Guide::load(Plan, Folder.Path, Beginning, Listener.OnDamage);
  if (!Cases)
    return Cases.takeError();
  return Campaign(Plan, Folder, Listener, std::move(From), std::move(*Cases),
                  Start)
      .run();
}

} // namespace iselfuzz
