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

  /// Sets "patterns", "total_patterns" and their like, where they were counted.
  void addTo(std::map<std::string, uint64_t> &Counts,
             const ReachedSet &Reached) const;
  /// Stores the list of those that have not fired, for the report.
  Error saveUnfired(const ReachedSet &Reached, StringRef Folder) const;

  /// For each feature set of target number \p Target, SelectionDAG's patterns
  /// that are best sought there. Empty if it was not counted.
  ArrayRef<Coverage> homes(size_t Target) const {
    return Target < Targets.size() ? ArrayRef(Targets[Target].Homes)
                                   : ArrayRef<Coverage>();
  }

private:
  struct Counted {
    TargetSpec FirstSet;
    /// What any of its feature sets allows.
    Coverage Allowed = {};
    std::vector<Coverage> Homes = {};
  };
  struct Standing {
    const TargetSpec &Target;
    FeatureKind Kind;
    size_t Fired;
    Coverage Unfired;
  };
  std::vector<Standing> standings(const ReachedSet &Reached) const;

  std::vector<Counted> Targets;
};

} // namespace iselfuzz
