// Keeps track of the patterns that a run has fired and tried, and tells the
// generator where to aim next.

#pragma once

#include "fuzzers/campaign/Guide.h"
#include "fuzzers/campaign/PatternCount.h"
#include "fuzzers/patterns/PatternLog.h"

#include <future>

namespace iselfuzz {

class PatternHunt {
public:
  /// Starts the census, which is taken while the first rounds are played.
  explicit PatternHunt(const CampaignPlan &Plan);

  /// Spares the run what earlier ones have fired.
  void resumeFrom(const ReachedSet &Reached);
  /// Whether to begin once \p Dealt programs have come from other generators.
  bool isDue(uint64_t Dealt) const;
  /// How many times its share the generator should get on target number
  /// \p Target. It falls to 1 as the patterns are tried.
  double urgency(size_t Target) const;

  /// For a round on target number \p Target. Moves \p Set to a feature set that
  /// has many patterns left to try.
  std::shared_ptr<PatternAims> aim(size_t Target, size_t &Set,
                                   Random &Rng) const;
  /// \p Aims is null for the round of any other generator.
  void learn(size_t Target, const PatternAims *Aims,
             ArrayRef<Outcome> Outcomes);

  /// Waits for it.
  const PatternCount &census() const { return Census.get(); }
  bool hasCensus() const {
    return Census.wait_for(std::chrono::seconds(0)) ==
           std::future_status::ready;
  }

private:
  size_t countOn(size_t Target) const;
  double promiseOf(size_t Target, const Coverage &Patterns) const;

  const CampaignPlan &Plan;
  /// For each target.
  std::vector<PatternLog> Logs;
  std::shared_future<PatternCount> Census;
};

} // namespace iselfuzz
