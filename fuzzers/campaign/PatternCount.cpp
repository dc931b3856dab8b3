#include "fuzzers/campaign/PatternCount.h"

#include "fuzzers/campaign/Corpus.h"
#include "target/coverage/PatternCensus.h"
#include "triage/store/UnfiredPatterns.h"

namespace iselfuzz {

PatternCount PatternCount::take(const CampaignPlan &Plan) {
  PatternCount Count;
  if (!Plan.Tools.isLinked() || !is_contained(Plan.Selectors, Selector::DAG))
    return Count;
  Worker Host;
  for (const std::vector<TargetSpec> &Sets : Plan.Targets)
    if (auto Allowed = expectedToOptional(allowedPatterns(Sets, Host));
        Allowed && !Allowed->empty())
      Count.Targets.emplace_back(Sets.front(), std::move(*Allowed));
  return Count;
}

void PatternCount::addTo(std::map<std::string, uint64_t> &Counts,
                         const ReachedSet &Reached) const {
  if (Targets.empty())
    return;
  uint64_t &Fired = Counts["patterns"] = 0;
  uint64_t &Total = Counts["total_patterns"] = 0;
  for (const auto &[Target, Allowed] : Targets) {
    Coverage Own = Reached.features(Target.Name, FeatureKind::Pattern);
    Fired += Own.size();
    Total += Own.size() + unfiredPatterns(Allowed, Own).size();
  }
}

Error PatternCount::saveUnfired(const ReachedSet &Reached,
                                StringRef Folder) const {
  constexpr unsigned MaxGroups = 100, MaxExamples = 4;
  Worker Host;
  for (const auto &[Target, Allowed] : Targets) {
    Coverage Own = Reached.features(Target.Name, FeatureKind::Pattern);
    Coverage Unfired = unfiredPatterns(Allowed, Own);
    auto Groups = expectedToOptional(
        describePatterns(Unfired, Target, MaxExamples, Host));
    // The run's time may be up.
    if (!Groups)
      continue;
    UnfiredPatterns Left{Target.Name, Own.size(), Own.size() + Unfired.size()};
    for (const PatternGroup &Each : ArrayRef(*Groups).take_front(MaxGroups))
      Left.Groups.push_back({Each.Root, Each.Count, Each.Examples});
    if (Error Failure = Left.save(Folder, asFileName(Target.Name)))
      return Failure;
  }
  return Error::success();
}

} // namespace iselfuzz
