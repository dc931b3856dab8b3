// A campaign in which libFuzzer or AFL++ chooses the cases.

#pragma once

#include "fuzzers/campaign/Campaign.h"
#include "fuzzers/engines/Engine.h"

namespace iselfuzz {

/// findEngine, which fails too if \p Plan asks for what no engine can do.
Expected<const Engine *> chooseEngine(StringRef Name, const CampaignPlan &Plan);

/// As runCampaign, with a process of \p Used for each job. Their corpus stays
/// in \p Folder for the next run. It waits for every child of this process.
Expected<CampaignResult> runEngine(const Engine &Used, const CampaignPlan &Plan,
                                   const CampaignFolder &Folder,
                                   const CampaignListener &Listener);

} // namespace iselfuzz
