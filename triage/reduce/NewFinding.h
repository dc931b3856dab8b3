// Stores a user's own case in a campaign's folder, as if a run had found it.

#pragma once

#include "triage/reduce/Reduce.h"
#include "triage/store/CampaignFolder.h"

namespace iselfuzz {

/// Adds \p Given and its reduction \p Done to \p Folder, with all evidence. If
/// the folder has the bug already, that finding counts one more sighting, and
/// may keep its own case. Returns the finding either way.
Expected<Finding> addFinding(const CampaignFolder &Folder,
                             const FailingCase &Given, const Reduction &Done,
                             Judge &TheJudge,
                             CampaignFolder::DamageHandler OnDamage);

} // namespace iselfuzz
