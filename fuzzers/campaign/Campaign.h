// The loop: generate, judge, hand failures to triage.

#pragma once

#include "fuzzers/campaign/CampaignPlan.h"
#include "triage/store/CampaignFolder.h"

namespace iselfuzz {

struct CampaignResult {
  RunRecord Run;
  /// All that the folder holds, worst first.
  std::vector<Finding> Findings;
  /// Whether Run.Errors holds more than a Ctrl-C or a lack of programs.
  bool Failed = false;
};

struct CampaignListener {
  CampaignFolder::DamageHandler OnDamage;
  /// Called about twice a second, with how many findings each verdict has.
  function_ref<void(const RunRecord &, const std::map<Verdict, unsigned> &)>
      OnProgress;
};

/// Runs \p Plan and stores what it finds in \p Folder, where it also looks for
/// a run to resume. It stops in good order when interrupted(). At most one
/// campaign with a time limit can run in a process: see abandonChildren. What
/// goes wrong once the run has a record is in that record, and is no Error.
Expected<CampaignResult> runCampaign(const CampaignPlan &Plan,
                                     const CampaignFolder &Folder,
                                     const CampaignListener &Listener);

} // namespace iselfuzz
