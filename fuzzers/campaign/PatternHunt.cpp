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
    if (!Home.empty()) {
      Option &Added = Options.emplace_back(Option{Index});
      for (Feature Each : Home)
        Added.Weight += Aims->Before.promiseOf(detailOf(Each));
      Added.Weight *= Plan.worthOf(Target, Index);
    }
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
