#include "fuzzers/campaign/Campaign.h"

#include "fuzzers/campaign/Resume.h"
#include "fuzzers/campaign/Reviewer.h"
#include "fuzzers/campaign/RoundPrograms.h"
#include "fuzzers/campaign/Supervisor.h"
#include "support/Breakdown.h"
#include "support/Interrupt.h"
#include "target/compile/SelectorSupport.h"
#include "target/coverage/SelectorBlocks.h"
#include "triage/evidence/Replay.h"
#include "triage/signature/Cause.h"

#include "llvm/Support/xxhash.h"

namespace iselfuzz {

/// Of a job's time, until near the end, when reduction may take all of it.
static constexpr double ReductionShare = 0.1, FinalStretch = 0.92;
/// There are hundreds of selection failures, and each names its instruction. So
/// they get only a part of that, and of the final stretch only its last
/// seconds.
static constexpr double ShareOfMild = 0.02, LastSecondsForMild = 6;
/// Of a timed run, for telling apart crashes and hangs with one cause.
static constexpr double ShareOfShapes = 0.05;
static constexpr double SecondsBetweenFullSaves = 60;
/// A batch's trials are all in memory at once.
static constexpr size_t BatchSize = 24;

/// Each input of a larger program costs more, and tries more operations.
static InputPlan inputsFor(const TestCase &Case, const Round &Next) {
  unsigned Count = countInstructions(Case) <= 6 ? 32 : 16;
  // Both sides of each comparison want an input.
  Count += std::min<size_t>(2 * StringRef(Case.Text).count(" icmp "), 16);
  // So does each of a program with many lanes.
  return {.Count = StringRef(Case.Text).contains("<vscale x") ? Count * 3 / 8
                                                              : Count,
          .Seed = Random::deriveSeed(Next.Seed, xxh3_64bits(Case.Text)),
          .IsSample = Next.Imports.empty()};
}

namespace {
class Campaign final : public Supervisor {
public:
  Campaign(const CampaignPlan &Plan, const CampaignFolder &Folder,
           const CampaignListener &Listener, StartingPoint From, Guide Cases,
           Clock::time_point Start)
      : Supervisor(Plan, Folder, Listener, From.Seed, Start),
        Rounds(Plan, From.Seed, std::move(From.Position), std::move(Cases)),
        Triage(Known, WindDown, std::move(From.Examined)) {
    if (!Plan.Programs)
      Triage.rationShapes(ShareOfShapes * Plan.Jobs);
    if (Plan.Baseline) {
      Run.Changes.emplace();
      Run.BaselineVersion = Plan.Baseline->Version;
    }
  }

private:
  bool isStopping() const {
    return childrenAbandoned() || interrupted() || Clock::now() >= WindDown;
  }

  void runJobs() override;
  void tick() override;
  void updateCounts() override;
  Error saveResumeState(RunRecord &Now, bool IsLast) override;

  Error work();
  Error play(const Round &Next, Judge &TheJudge, Reviewer &Review);
  Error judgeBatch(ArrayRef<Program> Programs, const Round &Next,
                   Judge &TheJudge, Reviewer &Review, RoundReport &Report,
                   std::vector<FailingCase> &Failures);

  /// When no more work is begun, so that what is begun can end in time: a tenth
  /// of the limit before it, but at most two seconds.
  const Clock::time_point WindDown =
      timeAt(1 - std::min(0.1, 2 / Plan.Seconds.value_or(1)));
  Clock::time_point LastFullySaved = Start;
  Schedule Rounds;
  Intake Triage;
  WorseCode Worse;
};
} // namespace

static Tally tallyOf(const Judgement &Seen, const Program &Made) {
  bool Executed = Seen.Executed > 0;
  return {.Tried = 1,
          .Compiled = Seen.hasCode(),
          .Executed = Executed,
          .ExecutedOdd = Executed && Made.HasOddType,
          .PassesChecked = Seen.PassesChecked,
          .UnknownOpcodes = !Executed && !Seen.UnknownOpcode.empty(),
          .OnlyCompiled = Seen.verdict() == Verdict::Compiled,
          .Inconclusive = Seen.verdict() == Verdict::Inconclusive};
}

static void addToOutcome(Outcome &Result, const Judgement &Seen, bool Teaches) {
  addCoverage(Result.Reached, Seen.Reached);
  if (Teaches)
    Result.Teaches.emplace();
  if (isTimeOut(Seen)) {
    Result.TimedOut = true;
    return;
  }
  Result.IsFinding |= Seen.verdict() < Verdict::SelectionFailure;
  Result.FailsToSelect |= Seen.verdict() == Verdict::SelectionFailure;
  if (Teaches)
    Result.Teaches = {!Seen.hasCode() || Seen.verdict() == Verdict::Miscompile,
                      Seen.hasCode() ? "" : Seen.reason()};
}

/// Whether GlobalISel would only fail on \p Made as it has on its like. A few
/// such programs are still tried, so that steering goes on learning.
static bool isHopeless(const Program &Made, const Round &Next) {
  constexpr double LeastChance = 0.05, TriedAnyway = 0.1;
  return Next.SparesGlobalISel && Made.Case.Kind == CaseKind::IR &&
         Next.Steer.survivalChance(Made.Traits) < LeastChance &&
         !Random(xxh3_64bits(Made.Case.Text)).chance(TriedAnyway);
}

Error Campaign::judgeBatch(ArrayRef<Program> Programs, const Round &Next,
                           Judge &TheJudge, Reviewer &Review,
                           RoundReport &Report,
                           std::vector<FailingCase> &Failures) {
  std::vector<std::unique_ptr<Subject>> Owned;
  SmallVector<Subject *> Subjects;
  SmallVector<size_t> Places;
  size_t First = Report.Outcomes.size();
  for (auto [Index, Made] : enumerate(Programs)) {
    Report.Outcomes.push_back({.Case = Made.Case, .Traits = Made.Traits});
    if (auto Tested = expectedToOptional(TheJudge.prepare(
            Made.Case, "f", Next.Target, inputsFor(Made.Case, Next)))) {
      Subjects.push_back(Owned.emplace_back(std::move(*Tested)).get());
      Places.push_back(Index);
    }
  }
  std::map<std::string, Tally> Counts;
  std::string Why;
  Selector Teacher = listsSelector(Next.Target, Selector::GlobalISel)
                         ? Selector::GlobalISel
                         : Selector::DAG;
  for (Selector Which : Next.Selectors) {
    if (!listsSelector(Next.Target, Which))
      continue;
    SmallVector<Subject *> Tried;
    SmallVector<size_t> TriedPlaces;
    for (auto [Index, Tested] : zip_equal(Places, Subjects))
      if (Which != Selector::GlobalISel || !isHopeless(Programs[Index], Next)) {
        Tried.push_back(Tested);
        TriedPlaces.push_back(Index);
      }
    auto All = TheJudge.judgeEach(
        Tried, Which, Next.OptLevel, CompileMode::Quick, Rounds.probes(),
        [&](const Subject &Tested, const CompileResult &Own) {
          return Review.compare(Tested, Own, Next, Which);
        });
    if (!All)
      return All.takeError();
    for (auto [Index, Tested, Seen] : zip_equal(TriedPlaces, Tried, *All)) {
      retireBlocks(Seen.Reached);
      addToOutcome(Report.Outcomes[First + Index], Seen, Which == Teacher);
      Seen.Reached = {};
      // What a RUN line lets pass is still a regression.
      if (Seen.failure() && !Plan.Baseline)
        if (StringRef Why = Next.Tolerates.excuseFor(*Seen.failure());
            !Why.empty())
          Seen = notJudged(Obstacle::Unconfirmed, Why);
      if (Review.note(*Tested, Seen, Next, Which))
        Report.Outcomes[First + Index].ChangedWith.push_back(Which);
      Counts[nameOf(Which).str()] += tallyOf(Seen, Programs[Index]);
      if (Seen.verdict() == Verdict::Inconclusive)
        Why = Seen.reason();
      if (isFinding(Seen.verdict()))
        Failures.push_back(recordJudgement(*Tested, "f", Which, Next.OptLevel,
                                           std::move(Seen)));
    }
  }
  size_t Defined = count_if(Subjects, std::mem_fn(&Subject::hasDefinedInput));
  if (childrenAbandoned())
    return checkForBreakdown();
  std::lock_guard Guard(Lock);
  Run.Programs += Subjects.size();
  if (!Why.empty())
    WhyInconclusive[Next.Target.Name] = Why;
  Run.Defined += Defined;
  if (ChangeTally Changes = Review.endBatch(); Run.Changes)
    *Run.Changes += Changes;
  for (const auto &[Which, More] : Counts)
    Run.Tallies[Next.Target.Name][Which] += More;
  return Error::success();
}

Error Campaign::play(const Round &Next, Judge &TheJudge, Reviewer &Review) {
  Clock::time_point Begun = Clock::now();
  auto Programs = programsOf(Next, Plan.oldestVersion(), TheJudge.Host);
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
    if (Error Failure =
            judgeBatch(Batch, Next, TheJudge, Review, Report, Failures))
      return Failure;
  }
  Report.Seconds = secondsSince(Begun);
  // Before triage, which may take seconds that other jobs should not wait for.
  Rounds.report(Next, std::move(Report));
  if (Error Failure =
          Review.sift(std::move(Failures), [&](const FailingCase &Failing) {
            return Triage.admit(Failing, Next.origin(), TheJudge);
          }))
    return Failure;
  Review.lookForWorseCode(Worse, WindDown);
  return Error::success();
}

Error Campaign::work() {
  Judge TheJudge(Plan.Tools, Plan.Baseline);
  Reviewer Review(Plan, TheJudge, Start);
  if (Error Failure = Triage.blameStored(TheJudge))
    return Failure;
  // Regressions are reduced as they come, so only old bugs would be waiting.
  Ration ForReduction{Plan.Baseline ? ReductionShare / 5 : ReductionShare};
  bool RoundsLeft = true;
  while (!isStopping()) {
    bool IsNearEnd = !Plan.Baseline && Clock::now() > timeAt(FinalStretch);
    if (!RoundsLeft || IsNearEnd || ForReduction.isLeft(Start)) {
      bool TakesMild =
          !RoundsLeft ||
          ForReduction.SecondsSpent < ShareOfMild * secondsSince(Start) ||
          (IsNearEnd && secondsFromNow(LastSecondsForMild) > WindDown);
      Expected<bool> Reduced = ForReduction.spendOn([&] {
        return Triage.reduceNext(TheJudge, TakesMild ? Verdict::SelectionFailure
                                                     : Verdict::Verifier);
      });
      if (!Reduced)
        return Reduced.takeError();
      if (*Reduced)
        continue;
      if (!RoundsLeft)
        break;
    }
    std::optional<Round> Next = Rounds.next();
    RoundsLeft = Next.has_value();
    if (Next)
      if (Error Failure = play(*Next, TheJudge, Review))
        return Failure;
  }
  return Error::success();
}

void Campaign::runJobs() {
#pragma omp parallel num_threads(Plan.Jobs)
  fail(work());
  Rounds.finish();
  fail(Rounds.saveUnfired(Known.Folder.Path));
}

void Campaign::tick() {
  if (isStopping())
    Rounds.stop();
}

void Campaign::updateCounts() {
  Run.CodegenSeconds = codegenSecondsUsed();
  Run.Reached = Rounds.reached();
  Run.Worse = Worse.cases();
  Run.Touched = Rounds.touched();
}

Error Campaign::saveResumeState(RunRecord &Now, bool IsLast) {
  Now.Resume = resumeState(Rounds.position(), Triage.examined());
  bool Everything =
      IsLast || secondsSince(LastFullySaved) > SecondsBetweenFullSaves;
  if (Everything)
    LastFullySaved = Clock::now();
  return Rounds.save(Everything);
}

/// A review must not pass only because it fails to find a regression again.
static Error replayRegressions(const CampaignPlan &Plan,
                               const CampaignFolder &Folder) {
  std::vector<Finding> All = Folder.loadFindings(consumeError);
  Replayer Again(All);
  Judge TheJudge(Plan.Tools, Plan.Baseline);
  for (Finding &Each : All)
    if (std::string Path = Folder.pathOf(Each);
        Each.isRegression() && !interrupted() &&
        !errorToBool(Replayer::checkIntact(Each, Path, TheJudge)))
      if (Error Failure = Again.replay(Each, Path, TheJudge).takeError())
        return Failure;
  return Error::success();
}

Expected<CampaignResult> runCampaign(const CampaignPlan &Plan,
                                     const CampaignFolder &Folder,
                                     const CampaignListener &Listener) {
  Clock::time_point Start = Clock::now();
  if (Plan.Baseline)
    if (Error Failure = replayRegressions(Plan, Folder))
      return Failure;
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
      .supervise();
}

} // namespace iselfuzz
