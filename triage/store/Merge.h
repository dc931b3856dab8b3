// Joins campaign folders. See docs/reference/ci.md.

#pragma once

#include "triage/store/CampaignFolder.h"

namespace iselfuzz {

struct MergeResult {
  /// What the output holds now.
  size_t Findings = 0, Runs = 0;
};

/// Merges what the fuzzers store, while \p Out is locked. It is not among \p
/// Inputs.
using MergeStep = function_ref<Error(ArrayRef<std::string> Inputs,
                                     const CampaignFolder &Out)>;

/// Adds the findings and runs of \p Inputs to those of \p Out, which
/// is made if need be and may be among them. Their order does not matter, and
/// doing it again changes nothing. If it is cut short, doing it again completes
/// it.
Expected<MergeResult> mergeFolders(ArrayRef<std::string> Inputs, StringRef Out,
                                   CampaignFolder::DamageHandler OnDamage,
                                   MergeStep Rest = nullptr);

} // namespace iselfuzz
