// --mutate and --diff, which aim a campaign at tests or at a patch.

#pragma once

#include "cli/CheckOptions.h"
#include "fuzzers/campaign/CampaignPlan.h"

namespace iselfuzz {

/// Define one as a static object after its Command.
class AimFlags {
public:
  AimFlags(Command &Owner, const TargetFlags &Targets,
           const PipelineFlags &Pipelines);

  bool isGiven() const { return !Tests.empty() || Diff.getNumOccurrences(); }
  /// Whether nothing but the tests' mutants is wanted.
  bool isOnlyMutants() const { return isGiven() && !Diff.getNumOccurrences(); }

  /// Gives \p Plan its tests and the functions to steer toward. Unless the user
  /// has named targets, those of \p Plan become the ones that these call for.
  /// The time that it takes is taken from the plan's.
  Error applyTo(CampaignPlan &Plan, Worker &Host) const;

private:
  Expected<std::vector<Configuration>>
  configurationsWithoutLines(const CampaignPlan &Plan,
                             StringRef FileTriple) const;

  const TargetFlags &Targets;
  const PipelineFlags &Pipelines;
  ListOption<std::string> Tests;
  ValueOption<std::string> Diff;
};

} // namespace iselfuzz
