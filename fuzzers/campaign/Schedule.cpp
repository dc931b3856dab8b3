#include "fuzzers/campaign/Schedule.h"

#include "support/Random.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

json::Value toJSON(const SchedulePosition &Position) {
  return json::Object{{"plan", Position.PlanKey},
                      {"next_round", Position.NextRound},
                      {"dealt", Position.Dealt},
                      {"goal", Position.Goal},
                      {"steering", Position.Models}};
}

bool fromJSON(const json::Value &Stored, SchedulePosition &Position,
              json::Path Where) {
  json::ObjectMapper Fields(Stored, Where);
  return Fields && Fields.map("plan", Position.PlanKey) &&
         Fields.map("next_round", Position.NextRound) &&
         Fields.map("dealt", Position.Dealt) &&
         Fields.map("goal", Position.Goal) &&
         Fields.map("steering", Position.Models);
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
    Words += ' ' + selectorName(Which).str();
  return {.PlanKey = utohexstr(xxh3_64bits(Words)),
          .Models = std::vector<Steering>(Plan.Targets.size() *
                                          Plan.Generators.size())};
}

Schedule::Schedule(const CampaignPlan &Plan, uint64_t Seed,
                   SchedulePosition Start)
    : Plan(Plan), Seed(Seed), FirstRound(Start.NextRound),
      Position(std::move(Start)) {}

unsigned Schedule::streamOf(uint64_t RoundIndex) const {
  return RoundIndex % Position.Models.size();
}

std::optional<Round> Schedule::next() {
  // A round learns from those that are this far back, which have all but
  // always ended. Learning from whichever had ended would depend on timing.
  const uint64_t Lag = std::max(32U, 2 * Plan.Jobs);
  std::unique_lock Guard(Lock);
  auto IsOver = [&] {
    return Stopped || (Position.Goal && Position.Dealt >= Position.Goal);
  };
  Reported.wait(Guard, [&] {
    return IsOver() || Position.NextRound < FirstRound + Lag ||
           Unlearnt.contains(Position.NextRound - Lag);
  });
  if (IsOver())
    return std::nullopt;
  uint64_t Index = Position.NextRound++;
  if (auto Due = Unlearnt.extract(Index - Lag))
    for (const Lesson &Learnt : Due.mapped())
      Position.Models[streamOf(Due.key())].record(Learnt.Traits, Learnt.Failed,
                                                  Learnt.Complaint);

  // Small rounds first, so that a short run still gets everywhere and steering
  // lags by few programs. An external llc gains nothing from large ones.
  uint64_t Count =
      std::min<uint64_t>(4 + Index / 16, Plan.Tools.isLinked() ? 96 : 4);
  if (Position.Goal)
    Count = std::min(Count, Position.Goal - Position.Dealt);
  Position.Dealt += Count;

  unsigned Stream = streamOf(Index);
  Random Rng(Random::deriveSeed(Seed, Index * Plan.Shards + Plan.Shard - 1));
  return Round{.Index = Index,
               .Source = Plan.Generators[Stream / Plan.Targets.size()],
               .Target = &Rng.pick(Plan.Targets[Stream % Plan.Targets.size()]),
               .OptLevel = Rng.pick(Plan.Levels),
               .Seed = Rng.next(),
               .Count = static_cast<unsigned>(Count),
               .Steer = Position.Models[Stream]};
}

void Schedule::report(const Round &Done, std::vector<Lesson> Lessons) {
  std::lock_guard Guard(Lock);
  Unlearnt[Done.Index] = std::move(Lessons);
  Reported.notify_all();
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
