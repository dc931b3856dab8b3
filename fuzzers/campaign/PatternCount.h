// Sets the patterns that a campaign has fired against those that it could.

#pragma once

#include "fuzzers/campaign/CampaignPlan.h"
#include "fuzzers/campaign/Reached.h"

namespace iselfuzz {

class PatternCount {
public:
  /// Asks the backends what the feature sets of \p Plan allow. A target is left
  /// out if its table cannot be read.
  static PatternCount take(const CampaignPlan &Plan);

  /// Sets "patterns" and "total_patterns", if any target was counted.
  void addTo(std::map<std::string, uint64_t> &Counts,
             const ReachedSet &Reached) const;
  /// Stores the list of those that have not fired, for the report.
  Error saveUnfired(const ReachedSet &Reached, StringRef Folder) const;

private:
  /// Each target's first feature set, and what all of them allow.
  std::vector<std::pair<TargetSpec, Coverage>> Targets;
};

} // namespace iselfuzz
