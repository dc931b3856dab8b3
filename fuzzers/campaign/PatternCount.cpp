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
      Allowed[Set] =
          unfiredPatterns(FeatureKind::Pattern, Allowed[Set], Allowed[Best]);
  }
}

static StringRef titleOf(FeatureKind Kind) {
  if (Kind == FeatureKind::CombinerRule)
    return "Combiner rules";
  return Kind == FeatureKind::Pattern ? "SelectionDAG patterns"
                                      : "GlobalISel patterns";
}

static std::vector<Coverage> findHomes(ArrayRef<TargetSpec> Sets,
                                       Worker &Host) {
  std::vector<Coverage> Homes;
  for (const TargetSpec &Set : Sets)
    if (errorToBool(allowedPatterns(Set, Selector::DAG, Host)
                        .moveInto(Homes.emplace_back())))
      return {};
  shareOut(Sets, Homes);
  return Homes;
}

PatternCount PatternCount::take(const CampaignPlan &Plan) {
  PatternCount Count;
  if (!Plan.Tools.isLinked())
    return Count;
  Worker Host;
  for (const std::vector<TargetSpec> &Sets : Plan.Targets) {
    Counted &Own = Count.Targets.emplace_back(Counted{Sets.front()});
    if (is_contained(Plan.Selectors, Selector::GlobalISel))
      consumeError(allowedPatterns(Sets, Selector::GlobalISel, Host)
                       .moveInto(Own.Allowed));
    if (is_contained(Plan.Selectors, Selector::DAG))
      Own.Homes = findHomes(Sets, Host);
    for (const Coverage &Home : Own.Homes)
      addCoverage(Own.Allowed, Home);
  }
  return Count;
}

std::vector<PatternCount::Standing>
PatternCount::standings(const ReachedSet &Reached) const {
  std::vector<Standing> All;
  for (const Counted &Each : Targets)
    for (FeatureKind Kind : TabledKinds)
      if (is_contained(map_range(Each.Allowed, kindOf), Kind)) {
        Coverage Fired = Reached.features(Each.FirstSet.Name, Kind);
        All.push_back({Each.FirstSet, Kind, Fired.size(),
                       unfiredPatterns(Kind, Each.Allowed, Fired)});
      }
  return All;
}

void PatternCount::addTo(std::map<std::string, uint64_t> &Counts,
                         const ReachedSet &Reached) const {
  std::map<std::string, uint64_t> Own;
  for (const Standing &Each : standings(Reached)) {
    std::string Name = nameOf(Each.Kind).str();
    Own[Name] += Each.Fired;
    Own["total_" + Name] += Each.Fired + Each.Unfired.size();
  }
  // The folder's other targets are left out of a count that has a total.
  for (const auto &[Name, Count] : Own)
    Counts[Name] = Count;
}

Error PatternCount::saveUnfired(const ReachedSet &Reached,
                                StringRef Folder) const {
  constexpr unsigned MaxGroups = 100, MaxExamples = 4;
  Worker Host;
  for (const auto &[Target, Kind, Fired, Unfired] : standings(Reached)) {
    auto Groups = expectedToOptional(
        describePatterns(Unfired, Target, MaxExamples, Host));
    // The run's time may be up.
    if (!Groups)
      continue;
    UnfiredPatterns Left{Target.Name, titleOf(Kind).str(), Fired,
                         Fired + Unfired.size()};
    for (const PatternGroup &Each : ArrayRef(*Groups).take_front(MaxGroups))
      Left.Groups.push_back({Each.Root, Each.Count, Each.Examples});
    if (Error Failure = Left.save(Folder, asFileName(Target.Name) + "." +
                                              nameOf(Kind).str()))
      return Failure;
  }
  return Error::success();
}

} // namespace iselfuzz
