#include "fuzzers/campaign/PatternCount.h"

#include "fuzzers/campaign/Corpus.h"
#include "target/coverage/PatternCensus.h"
#include "triage/store/UnfiredPatterns.h"

namespace iselfuzz {

/// Leaves each pattern with one of the feature sets that allow it, and most of
/// them with a few, since each set has its own lessons to learn. Sets whose
/// code is run come first.
static void shareOut(ArrayRef<TargetSpec> Sets,
                     MutableArrayRef<Coverage> Allowed) {
  auto Left = to_vector(seq(Sets.size()));
  while (!Left.empty()) {
    size_t Best = *std::ranges::max_element(Left, {}, [&](size_t Set) {
      return std::pair(Sets[Set].isExecuted(), Allowed[Set].size());
    });
    erase(Left, Best);
    for (size_t Set : Left)
      Allowed[Set] = unfiredPatterns(Allowed[Set], Allowed[Best]);
  }
}

PatternCount PatternCount::take(const CampaignPlan &Plan) {
  PatternCount Count;
  if (!Plan.Tools.isLinked() || !is_contained(Plan.Selectors, Selector::DAG))
    return Count;
  Worker Host;
  for (const std::vector<TargetSpec> &Sets : Plan.Targets) {
    Counted &Own = Count.Targets.emplace_back(Counted{Sets.front()});
    for (const TargetSpec &Set : Sets)
      if (errorToBool(
              allowedPatterns(Set, Host).moveInto(Own.Homes.emplace_back()))) {
        Own.Homes.clear();
        break;
      }
    if (!Own.Homes.empty())
      shareOut(Sets, Own.Homes);
    for (const Coverage &Home : Own.Homes)
      addCoverage(Own.Allowed, Home);
  }
  return Count;
}

void PatternCount::addTo(std::map<std::string, uint64_t> &Counts,
                         const ReachedSet &Reached) const {
  if (all_of(Targets, [](const Counted &Each) { return Each.Allowed.empty(); }))
    return;
  uint64_t &Fired = Counts["patterns"] = 0;
  uint64_t &Total = Counts["total_patterns"] = 0;
  for (const auto &[Target, Allowed, Homes] : Targets) {
    if (Allowed.empty())
      continue;
    Coverage Own = Reached.features(Target.Name, FeatureKind::Pattern);
    Fired += Own.size();
    Total += Own.size() + unfiredPatterns(Allowed, Own).size();
  }
}

Error PatternCount::saveUnfired(const ReachedSet &Reached,
                                StringRef Folder) const {
  constexpr unsigned MaxGroups = 100, MaxExamples = 4;
  Worker Host;
  for (const auto &[Target, Allowed, Homes] : Targets) {
    if (Allowed.empty())
      continue;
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
