// Deals out a campaign's programs in rounds. What a round holds depends on the
// plan, the seed and the guide's journal alone, however the threads are timed.

#pragma once

#include "fuzzers/campaign/PatternHunt.h"
#include "fuzzers/campaign/Shapes.h"
#include "fuzzers/campaign/Shares.h"
#include "fuzzers/campaign/TestMutants.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace iselfuzz {

/// How far a schedule has come.
struct SchedulePosition {
  /// Stands for the plan. A position means nothing under another.
  std::string PlanKey;
  uint64_t NextRound = 0;
  /// How many programs were dealt, and at how many the run was to end, or 0.
  uint64_t Dealt = 0, Goal = 0;
  /// One for each pair of a target and a generator.
  std::vector<Steering> Models;
  /// For the same pairs, how many programs were dealt. It may be shorter.
  std::vector<uint64_t> Walked = {};
};

void mapFields(JSONFields &Fields, SchedulePosition &Position);

/// Where \p Plan starts when nothing was run before.
SchedulePosition startOf(const CampaignPlan &Plan);

/// Threads share one.
class Schedule {
public:
  Schedule(const CampaignPlan &Plan, uint64_t Seed, SchedulePosition Start,
           Guide Cases);

  /// Nothing once the goal is reached or stop() was called.
  std::optional<Round> next();
  /// Each round that next() gave must be reported.
  void report(const Round &Done, RoundReport Report);
  void stop();
  /// Keeps what the last rounds reached. Call it when all jobs have ended.
  void finish();

  Probing probes() const { return Cases.Probes; }
  /// See Guide.
  std::map<std::string, uint64_t> reached() const;
  /// Stores the list of patterns that have not fired. Call it after finish().
  Error saveUnfired(StringRef Folder) const;
  std::vector<TouchedFunction> touched() const;
  Error save(bool Everything);

  SchedulePosition position() const;

private:
  /// A round that was dealt and is not yet learnt from.
  struct Pending {
    Machine Where;
    unsigned OptLevel = 0;
    /// Nothing for imports.
    std::optional<Shares::Choice> Choice;
    /// What it was expected to take, and would if its arm were average.
    double Work = 0, UsualWork = 0;
    std::optional<RoundReport> Report;
    /// For a round of the user's tests: their target, and what Tests has dealt.
    std::string TargetOfTests = {};
    std::shared_ptr<PatternAims> Aims = {};
    std::vector<size_t> OfTests = {};
  };

  void learn(std::optional<uint64_t> Index, Pending Done);
  void noteShapes(const Pending &Done);
  size_t sourceOfShapes() const;
  void noteChanges(const Pending &Done);
  double workOf(const Pending &Done, unsigned Microseconds);
  std::optional<size_t> modelOf(size_t Stream) const;
  void openMutation(Machine Where);
  void openWaiting();
  uint64_t affordable(uint64_t Count) const;
  std::optional<Pending> dealImports(Round &Next, uint64_t Size);
  std::vector<Selector> chooseSelectors(Random &Rng) const;
  Pending dealTests(Round &Next, uint64_t Size, Random &Rng);
  Pending dealOthers(Round &Next, uint64_t Size, Random &Rng);
  Pending dealStream(Round &Next, uint64_t Size, Random &Rng);

  const CampaignPlan &Plan;
  const uint64_t Seed;
  const uint64_t FirstRound;

  mutable std::mutex Lock;
  std::condition_variable Reported;
  SchedulePosition Position;
  Guide Cases;
  /// For each generator, and then for mutating IR, MIR and shapes, one on each
  /// target.
  Shares Streams;
  TestMutants Tests;
  /// How many more programs the tests have had than all else.
  int64_t LeadOfTests = 0;
  /// One for each of Position.Models.
  std::vector<Novelty> Judged;
  /// For each target. Each import is dealt once for each feature set.
  std::vector<size_t> ImportsDealt;
  PatternHunt Patterns;
  /// For each target, if the run varies shapes.
  std::vector<Shapes> Combines;
  /// The arms that open once the common patterns have fired.
  std::vector<Shares::Choice> Waiting;
  std::map<uint64_t, Pending> Unlearnt;
  /// How many programs the patch has changed, with each selector.
  std::map<Selector, uint64_t> Changed;
  /// Of the generators' own programs.
  ChangeTally OfFresh;
  /// Sums over the rounds that were timed.
  double TimedMicroseconds = 0, TimedUsualWork = 0;
  bool Stopped = false;
};

} // namespace iselfuzz
