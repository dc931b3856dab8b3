#include "fuzzers/campaign/Schedule.h"

#include "support/Random.h"
#include "target/arch/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <cmath>

namespace iselfuzz {

void mapFields(JSONFields &Fields, SchedulePosition &Position) {
  Fields.required("plan", Position.PlanKey);
  Fields.required("next_round", Position.NextRound);
  Fields.required("dealt", Position.Dealt);
  Fields.required("goal", Position.Goal);
  Fields.required("steering", Position.Models);
  Fields.optional("walked", Position.Walked);
}

SchedulePosition startOf(const CampaignPlan &Plan) {
  std::string Words =
      formatv("{0}/{1} {2}", Plan.Shard, Plan.Shards,
              make_range(Plan.Levels.begin(), Plan.Levels.end()));
  for (const std::vector<TargetSpec> &Sets : Plan.Targets)
    for (const TargetSpec &Spec : Sets)
      Words += ' ' + Spec.machineKey();
  for (const Generator *Source : Plan.Generators)
    Words += ' ' + Source->Name.str();
  for (Selector Which : Plan.Selectors)
    Words += ' ' + nameOf(Which).str();
  if (Plan.Baseline)
    Words += " baseline";
  Words += Plan.LimitsKey;
  for (const TestGroup &Group : Plan.Tests)
    for (const ThemedCase &Each : Group.Cases)
      Words += ' ' + utohexstr(xxh3_64bits(Each.Case.Text));
  for (const SourceFunction &Each : Plan.Touched)
    Words += ' ' + Each.Name;
  return {.PlanKey = utohexstr(xxh3_64bits(Words)),
          .Models = std::vector<Steering>(Plan.Targets.size() *
                                          Plan.Generators.size())};
}

static constexpr CaseKind Kinds[] = {CaseKind::IR, CaseKind::MIR};

/// The part of the work that follows gains. Most bugs lie in code that is
/// covered already, but a regression lies where the patch changes something.
static constexpr double ByCoverage = 0.35, ByChange = 0.75;

/// One for each style of \p Source, which is null for mutants, and each set.
static std::vector<Shares::Prior> armsOf(const Generator *Source, size_t Target,
                                         const CampaignPlan &Plan) {
  ArrayRef<TargetSpec> Sets = Plan.Targets[Target];
  std::vector<Shares::Prior> Arms;
  for (auto [Set, Spec] : enumerate(Sets)) {
    std::vector<double> Weights = {1};
    if (Source)
      Weights = Plan.isGuided()
                    ? Source->StyleWeights(Spec, Plan.oldestVersion())
                    : std::vector{Source->weightOn(Spec, Plan.oldestVersion())};
    if (!Plan.Focused.suits(Spec, Source))
      std::ranges::fill(Weights, 0);
    Arms.resize(Weights.size() * Sets.size());
    for (auto [Style, Weight] : enumerate(Weights))
      Arms[Style * Sets.size() + Set] = {
          std::max(Weight, 1.0),
          std::min(Weight, 1.0) *
              (Plan.isGuided() ? Plan.worthOf(Target, Set) : 1)};
  }
  return Arms;
}

Schedule::Schedule(const CampaignPlan &Plan, uint64_t Seed,
                   SchedulePosition Start, Guide Cases)
    : Plan(Plan), Seed(Seed), FirstRound(Start.NextRound),
      Position(std::move(Start)), Cases(std::move(Cases)),
      Streams(Plan.Baseline ? ByChange : ByCoverage),
      Tests(Plan.Tests, /*TriesOriginals=*/Plan.Baseline.has_value()),
      Judged(Position.Models.size()), ImportsDealt(Plan.Targets.size()),
      Patterns(Plan) {
  size_t Targets = Plan.Targets.size();
  size_t Sources = sourceOfShapes() + 1;
  if (Plan.followsCoverage() && Plan.Focused.Words.empty())
    for (const std::vector<TargetSpec> &Sets : Plan.Targets)
      Combines.emplace_back(Sets.size());
  // Until the generators run dry, a fresh program gains more than a mutant.
  // But what a patch changes is seldom drawn afresh.
  const double PromiseOfMutants = Plan.Baseline ? 1 : 0.1;
  constexpr double PromiseOfShapes = 0.5;
  std::vector<Shares::Choice> Ready;
  for (size_t Stream = 0; Stream < Sources * Targets; ++Stream) {
    const Generator *Source = Stream / Targets < Plan.Generators.size()
                                  ? Plan.Generators[Stream / Targets]
                                  : nullptr;
    std::vector<Shares::Prior> Arms = armsOf(Source, Stream % Targets, Plan);
    Streams.addStream(Arms, Source ? Source->Share
                            : Stream / Targets == sourceOfShapes()
                                ? PromiseOfShapes
                                : PromiseOfMutants);
    for (size_t Arm = 0; Source && Arm < Arms.size(); ++Arm)
      if (Arms[Arm].Worth > 0)
        (Source->AimsAtPatterns ? Waiting : Ready).push_back({Stream, Arm});
  }
  // A run that goes on from another has no journal to agree with.
  if (FirstRound > 0)
    Patterns.resumeFrom(this->Cases.reached());
  for (Shares::Choice Arm : Ready.empty() ? Waiting : Ready)
    Streams.open(Arm);
  for (auto [Target, Sets] : enumerate(Plan.Targets))
    for (size_t Set = 0; Set < Sets.size(); ++Set)
      openMutation({Target, Set});
}

size_t Schedule::sourceOfShapes() const {
  return Plan.Generators.size() + std::size(Kinds);
}

void Schedule::openMutation(Machine Where) {
  for (auto [Index, Kind] : enumerate(Kinds))
    if (!Cases.pool(Where, Kind).empty())
      Streams.open({(Plan.Generators.size() + Index) * Plan.Targets.size() +
                        Where.Target,
                    Where.Set});
}

void Schedule::openWaiting() {
  if (!Waiting.empty() && Patterns.isDue(Position.Dealt))
    for (Shares::Choice Arm : std::exchange(Waiting, {}))
      Streams.open(Arm);
}

/// A generator's own, and for mutants that of the generator of their kind.
std::optional<size_t> Schedule::modelOf(size_t Stream) const {
  size_t Targets = Plan.Targets.size(), Source = Stream / Targets;
  if (Source < Plan.Generators.size())
    return Stream;
  if (Source == sourceOfShapes())
    return std::nullopt;
  for (auto [Index, Each] : enumerate(Plan.Generators))
    if (Each->Mutates == Kinds[Source - Plan.Generators.size()])
      return Index * Targets + Stream % Targets;
  return std::nullopt;
}

double Schedule::workOf(const Pending &Done, unsigned Microseconds) {
  if (Microseconds == 0)
    return Done.UsualWork;
  TimedMicroseconds += Microseconds;
  TimedUsualWork += Done.UsualWork;
  return Microseconds * TimedUsualWork / TimedMicroseconds;
}

void Schedule::noteChanges(const Pending &Done) {
  constexpr uint64_t EnoughToTell = 100, CommonIsOneIn = 4;
  bool AreFresh = Done.Choice && Done.Choice->Stream < Plan.Generators.size() *
                                                           Plan.Targets.size();
  for (const Outcome &Each : Done.Report->Outcomes) {
    for (Selector Which : Each.ChangedWith)
      ++Changed[Which];
    if (AreFresh)
      OfFresh += {.Compared = 1, .Changed = !Each.ChangedWith.empty()};
  }
  Cases.ChangesAreCommon |= Plan.isGuided() &&
                            OfFresh.Compared >= EnoughToTell &&
                            OfFresh.Changed * CommonIsOneIn > OfFresh.Compared;
}

void Schedule::noteShapes(const Pending &Done) {
  if (Combines.empty() || !Done.OfTests.empty())
    return;
  auto [Target, Set] = Done.Where;
  for (const Outcome &Each : Done.Report->Outcomes)
    Combines[Target].learn(Set, Each);
  if (Combines[Target].hasAny(Set))
    Streams.open({sourceOfShapes() * Plan.Targets.size() + Target, Set});
}

void Schedule::learn(std::optional<uint64_t> Index, Pending Done) {
  auto [Gain, Microseconds] = Cases.learn(
      Index,
      Done.OfTests.empty() ? Plan.Targets[Done.Where.Target].front().Name
                           : Done.TargetOfTests,
      Done.Report->Outcomes, Done.Report->Seconds);
  noteChanges(Done);
  noteShapes(Done);
  for (Outcome &Each : Done.Report->Outcomes)
    if (Each.Worth && Done.OfTests.empty())
      Cases.keep(Done.Where, Done.OptLevel, Each);
  if (!Done.OfTests.empty())
    return Tests.learn(Done.OfTests, Done.Report->Outcomes);
  if (auto Model = Done.Choice ? modelOf(Done.Choice->Stream) : std::nullopt)
    for (const Outcome &Each : Done.Report->Outcomes) {
      Judged[*Model].record(Each.Traits);
      if (Each.TimedOut)
        Position.Models[*Model].record(Each.Traits, /*Failed=*/true);
      else if (const std::optional<Feedback> &Learnt = Each.Teaches)
        Position.Models[*Model].record(Each.Traits, Learnt->Failed,
                                       Learnt->Complaint);
    }
  openMutation(Done.Where);
  Patterns.learn(Done.Where.Target, Done.Aims.get(), Done.Report->Outcomes);
  if (Done.Choice && Plan.isGuided())
    Streams.credit(*Done.Choice, Done.Work, workOf(Done, Microseconds), Gain);
}

uint64_t Schedule::affordable(uint64_t Count) const {
  return Position.Goal ? std::min(Count, Position.Goal - Position.Dealt)
                       : Count;
}

/// The user's cases get every other round, for as long as they last.
std::optional<Schedule::Pending> Schedule::dealImports(Round &Next,
                                                       uint64_t Size) {
  uint64_t Turn = Next.Index - FirstRound;
  for (size_t Step = 0; Turn % 2 == 0 && Step < Plan.Targets.size(); ++Step) {
    size_t Target = (Turn / 2 + Step) % Plan.Targets.size();
    ArrayRef<SharedCase> All = Cases.Imports[Target];
    size_t &Dealt = ImportsDealt[Target];
    if (Dealt == All.size() * Plan.Targets[Target].size())
      continue;
    Machine Where{Target, Dealt / All.size()};
    Next.Imports =
        All.drop_front(Dealt % All.size()).take_front(affordable(Size));
    Next.Count = Next.Imports.size();
    Dealt += Next.Count;
    return Pending{.Where = Where};
  }
  return std::nullopt;
}

/// Most patches concern one selector. Once that shows, the others get few
/// rounds.
std::vector<Selector> Schedule::chooseSelectors(Random &Rng) const {
  constexpr uint64_t TooManyForChance = 20;
  constexpr double ChanceIfUnchanged = 0.15;
  std::vector<Selector> Chosen = Plan.Selectors;
  if (Plan.isGuided() &&
      any_of(make_second_range(Changed),
             [](uint64_t Count) { return Count >= TooManyForChance; }) &&
      !Rng.chance(ChanceIfUnchanged))
    erase_if(Chosen, [&](Selector Which) { return !Changed.contains(Which); });
  return Chosen;
}

Schedule::Pending Schedule::dealStream(Round &Next, uint64_t Size,
                                       Random &Rng) {
  Shares::Choice Choice = Streams.choose(FirstRound, Rng);
  size_t Target = Choice.Stream % Plan.Targets.size();
  size_t Source = Choice.Stream / Plan.Targets.size();
  if (Plan.isGuided() && Source < Plan.Generators.size() &&
      Plan.Generators[Source]->AimsAtPatterns) {
    Next.Aims = Patterns.aim(Target, Choice.Arm, Rng);
    if (Plan.followsCoverage())
      Streams.urge(Choice.Stream, Patterns.urgency(Target));
  }
  Machine Where{Target, Choice.Arm % Plan.Targets[Target].size()};
  unsigned Cost = 1;
  if (Source < Plan.Generators.size()) {
    Next.Source = Plan.Generators[Source];
    Cost = Next.Source->Cost;
    if (Plan.isGuided())
      Next.Style = Choice.Arm / Plan.Targets[Target].size();
  }
  if (std::optional<size_t> Model = modelOf(Choice.Stream)) {
    Next.Steer = Position.Models[*Model];
    if (Plan.isGuided() && Cost == 1)
      Next.Judged = Judged[*Model];
  }
  Next.Count =
      affordable(alignTo(std::ceil(Size / (Cost * Streams.costOf(Choice))),
                         Next.Source ? Next.Source->Batch : 1));
  if (Next.Source) {
    Position.Walked.resize(Position.Models.size());
    uint64_t &Walked = Position.Walked[Choice.Stream];
    Next.Along = {Random::deriveSeed(Seed, Target),
                  Walked * Plan.Shards + Plan.Shard - 1, Plan.Shards};
    Walked += Next.Count;
  } else if (Source == sourceOfShapes()) {
    Combines[Target].deal(Next, Where.Set, Rng);
  } else {
    constexpr double SpliceChance = 0.5;
    Pool &From = Cases.pool(Where, Kinds[Source - Plan.Generators.size()]);
    while (Next.Parents.size() <
           Next.Count * (Next.Judged ? Novelty::CandidatesPerProgram : 1)) {
      Next.Parents.push_back(From.drawParent(Rng));
      Next.Donors.push_back(Rng.chance(SpliceChance) ? From.drawDonor(Rng)
                                                     : nullptr);
    }
  }
  double UsualWork = Next.Count * Cost;
  double Work = UsualWork * Streams.costOf(Choice);
  Streams.charge(Choice, Work);
  return {
      .Where = Where, .Choice = Choice, .Work = Work, .UsualWork = UsualWork};
}

/// Now and then adds an option for another relocation or code model, unless the
/// user has chosen any options.
static void varyModels(TargetSpec &Target, Random &Rng) {
  constexpr double VariedShare = 0.12;
  Triple Machine(Target.TripleName);
  std::vector<StringRef> Models = architectureOf(Machine).Models(Machine);
  if (Target.isExecuted() && !Target.Simulator && Target.LlcOptions.empty() &&
      !Models.empty() && Rng.chance(VariedShare))
    Target.LlcOptions = {Rng.pick(Models).str()};
}

Schedule::Pending Schedule::dealOthers(Round &Next, uint64_t Size,
                                       Random &Rng) {
  std::optional<Pending> Dealt = dealImports(Next, Size);
  if (!Dealt)
    Dealt = dealStream(Next, Size, Rng);
  Next.Target = Plan.Targets[Dealt->Where.Target][Dealt->Where.Set];
  if (Next.Source && Plan.oldestVersion() >= LLVM_VERSION_MAJOR)
    varyModels(Next.Target, Rng);
  Next.Selectors = chooseSelectors(Rng);
  // GlobalISel imports some of the patterns, but mostly fails on such programs.
  constexpr double ForDAGAlone = 0.8;
  if (Next.Aims && is_contained(Next.Selectors, Selector::DAG) &&
      Rng.chance(ForDAGAlone))
    Next.Selectors = {Selector::DAG};
  // Unoptimized, a fragment seldom fires the pattern that it was made for.
  if (Next.Aims && Next.OptLevel == 0)
    Next.OptLevel = Rng.pick(Plan.Levels);
  Next.SparesGlobalISel = Plan.followsCoverage() && Next.Selectors.size() > 1 &&
                          Next.Imports.empty();
  // Then a sample will do for worse code, and running costs less than an llc.
  constexpr double SampledShare = 0.06;
  Next.ComparesAll = !Cases.ChangesAreCommon || !Next.Imports.empty() ||
                     Rng.chance(SampledShare);
  Next.Holds = Plan.Focused.on(Next.Target, Next.Source);
  Dealt->OptLevel = Next.OptLevel;
  Dealt->Aims = Next.Aims;
  return std::move(*Dealt);
}

Schedule::Pending Schedule::dealTests(Round &Next, uint64_t Size, Random &Rng) {
  std::vector<size_t> Dealt = Tests.deal(Next, affordable(Size), Rng);
  return {.TargetOfTests = Next.Target.Name, .OfTests = std::move(Dealt)};
}

std::optional<Round> Schedule::next() {
  std::unique_lock Guard(Lock);
  auto IsOver = [&] {
    return Stopped || (Position.Goal && Position.Dealt >= Position.Goal);
  };
  Reported.wait(Guard, [&] {
    return IsOver() || Unlearnt.size() < Cases.Lag ||
           Unlearnt.begin()->second.Report;
  });
  if (IsOver())
    return std::nullopt;
  if (Unlearnt.size() == Cases.Lag) {
    auto Due = Unlearnt.extract(Unlearnt.begin());
    learn(Due.key(), std::move(Due.mapped()));
  }

  openWaiting();
  uint64_t Index = Position.NextRound++;
  // Small rounds first, so that a short run still gets everywhere and steering
  // lags by few programs. But each round sets up pipelines. An external llc
  // gains nothing from large ones.
  uint64_t Largest = !Plan.Tools.isLinked() ? 4 : Plan.Baseline ? 12 : 96;
  uint64_t Size = std::min(
      4 + Index / 16 + (Index - std::min<uint64_t>(Index, 256)) / 8, Largest);
  Random Rng(Random::deriveSeed(Seed, Index * Plan.Shards + Plan.Shard - 1));
  Round Next{
      .Index = Index, .OptLevel = Rng.pick(Plan.Levels), .Seed = Rng.next()};
  // The tests get half of the programs, unless nothing else gives any.
  bool IsTests =
      !Tests.empty() && (LeadOfTests <= 0 || Plan.Generators.empty());
  Unlearnt[Index] =
      IsTests ? dealTests(Next, Size, Rng) : dealOthers(Next, Size, Rng);
  LeadOfTests += (IsTests ? 1 : -1) * int64_t(Next.Count);
  Position.Dealt += Next.Count;
  return Next;
}

void Schedule::report(const Round &Done, RoundReport Report) {
  std::lock_guard Guard(Lock);
  Unlearnt[Done.Index].Report = std::move(Report);
  Reported.notify_all();
}

void Schedule::finish() {
  std::lock_guard Guard(Lock);
  // These may have been cut short, so the journal must not hold them.
  for (auto &[Index, Done] : std::exchange(Unlearnt, {}))
    if (Done.Report)
      learn(std::nullopt, std::move(Done));
}

std::map<std::string, uint64_t> Schedule::reached() const {
  std::lock_guard Guard(Lock);
  std::map<std::string, uint64_t> Counts = Cases.counts();
  if (Patterns.hasCensus())
    Patterns.census().addTo(Counts, Cases.reached());
  return Counts;
}

Error Schedule::saveUnfired(StringRef Folder) const {
  // It also waits for the census, which the last counts need.
  const PatternCount &Totals = Patterns.census();
  return Plan.followsCoverage() ? Totals.saveUnfired(Cases.reached(), Folder)
                                : Error::success();
}

std::vector<TouchedFunction> Schedule::touched() const {
  std::lock_guard Guard(Lock);
  return Cases.Touched.reach();
}

Error Schedule::save(bool Everything) {
  std::lock_guard Guard(Lock);
  return Cases.save(Everything);
}

void Schedule::stop() {
  std::lock_guard Guard(Lock);
  Stopped = true;
  Reported.notify_all();
}

SchedulePosition Schedule::position() const {
  std::lock_guard Guard(Lock);
  return Position;
}

} // namespace iselfuzz
