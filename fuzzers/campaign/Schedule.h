// Deals out a campaign's programs in rounds. What a round holds depends on the
// plan and the seed alone, however the threads happen to be timed.

#pragma once

#include "fuzzers/campaign/CampaignPlan.h"
#include "fuzzers/steering/Steering.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace iselfuzz {

/// Programs that share a target and a level, and so their pass pipelines.
struct Round {
  uint64_t Index = 0;
  const Generator *Source = nullptr;
  const TargetSpec *Target = nullptr;
  unsigned OptLevel = 2;
  uint64_t Seed = 0;
  unsigned Count = 0;
  Steering Steer;
};

/// What steering learns from one program.
struct Lesson {
  std::vector<std::string> Traits;
  /// It did not compile, or compiled wrongly: either hides what else it holds.
  bool Failed = false;
  std::string Complaint;
};

/// How far a schedule has come.
struct SchedulePosition {
  /// Stands for the plan. A position means nothing under another.
  std::string PlanKey;
  uint64_t NextRound = 0;
  /// How many programs were dealt, and at how many the run was to end, or 0.
  uint64_t Dealt = 0, Goal = 0;
  /// One for each pair of a target and a generator.
  std::vector<Steering> Models;
};

json::Value toJSON(const SchedulePosition &Position);
bool fromJSON(const json::Value &Stored, SchedulePosition &Position,
              json::Path Where);

/// Where \p Plan starts when nothing was run before.
SchedulePosition startOf(const CampaignPlan &Plan);

/// Threads share one.
class Schedule {
public:
  Schedule(const CampaignPlan &Plan, uint64_t Seed, SchedulePosition Start);

  /// Nothing once the goal is reached or stop() was called.
  std::optional<Round> next();
  /// Each round that next() gave must be reported.
  void report(const Round &Done, std::vector<Lesson> Lessons);
  void stop();

  SchedulePosition position() const;

private:
  unsigned streamOf(uint64_t RoundIndex) const;

  const CampaignPlan &Plan;
  const uint64_t Seed;
  const uint64_t FirstRound;

  mutable std::mutex Lock;
  std::condition_variable Reported;
  SchedulePosition Position;
  std::map<uint64_t, std::vector<Lesson>> Unlearnt;
  bool Stopped = false;
};

} // namespace iselfuzz
