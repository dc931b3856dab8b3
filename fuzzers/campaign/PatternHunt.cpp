#include "fuzzers/campaign/PatternHunt.h"

#include "support/Random.h"

namespace iselfuzz {

PatternHunt::PatternHunt(const CampaignPlan &Plan)
    : Plan(Plan), Logs(Plan.Targets.size()),
      Census(std::async(std::launch::async, PatternCount::take,
                        std::cref(Plan))) {}

void PatternHunt::resumeFrom(const ReachedSet &Reached) {
  for (auto [Log, Sets] : zip(Logs, Plan.Targets))
    Log.noteFired(Reached.features(Sets.front().Name, FeatureKind::Pattern));
}

size_t PatternHunt::countOn(size_t Target) const {
  size_t Count = 0;
  for (const Coverage &Home : census().homes(Target))
    Count += Home.size();
  return Count;
}

/// At first the others find more bugs in a second, and fire the common patterns
/// for less. A small backend has soon shown them all that it will.
bool PatternHunt::isDue(uint64_t Dealt) const {
  constexpr size_t Fewest = 500, Most = 4500, PatternsForEachProgram = 3;
  if (Dealt < Fewest * Plan.Targets.size())
    return false;
  uint64_t Wait = 0;
  for (size_t Target : seq(Plan.Targets.size()))
    Wait += std::clamp(countOn(Target) / PatternsForEachProgram, Fewest, Most);
  return Dealt >= Wait;
}

double PatternHunt::promiseOf(size_t Target, const Coverage &Patterns) const {
  double Sum = 0;
  for (Feature Each : Patterns)
    Sum += Logs[Target].promiseOf(detailOf(Each));
  return Sum;
}

/// A pattern's first try is the likeliest to show a fault in it.
double PatternHunt::urgency(size_t Target) const {
  constexpr double IfNoneIsTried = 16;
  double Left = 0;
  for (const Coverage &Home : census().homes(Target))
    Left += promiseOf(Target, Home);
  return 1 + IfNoneIsTried * Left / std::max<size_t>(countOn(Target), 1) /
                 Plan.Targets.size();
}

std::shared_ptr<PatternAims> PatternHunt::aim(size_t Target, size_t &Set,
                                              Random &Rng) const {
  struct Option {
    size_t Set;
    double Weight = 0;
  };
  auto Aims = std::make_shared<PatternAims>(PatternAims{Logs[Target]});
  ArrayRef<Coverage> Homes = census().homes(Target);
  SmallVector<Option> Options;
  for (auto [Index, Home] : enumerate(Homes))
    if (!Home.empty())
      Options.push_back(
          {Index, promiseOf(Target, Home) * Plan.worthOf(Target, Index)});
  if (!Options.empty()) {
    Set = Rng.pickWeighted(Options).Set;
    Aims->Preferred = Homes[Set];
  }
  return Aims;
}

void PatternHunt::learn(size_t Target, const PatternAims *Aims,
                        ArrayRef<Outcome> Outcomes) {
  PatternLog &Log = Logs[Target];
  if (Aims)
    for (uint32_t Pattern : Aims->Tried)
      Log.noteTry(Pattern);
  for (const Outcome &Each : Outcomes)
    if (!Each.TimedOut)
      Log.noteFired(Each.Reached);
}

} // namespace iselfuzz
