// Where a run starts, given the runs that its folder has seen.

#pragma once

#include "fuzzers/campaign/Schedule.h"
#include "triage/intake/Intake.h"

namespace iselfuzz {

struct StartingPoint {
  uint64_t Seed = 0;
  SchedulePosition Position;
  Intake::Verdicts Examined;
};

/// A run goes on where the latest with its plan, and its seed if it names one,
/// left off. But a seed with a program count means that seed's first programs,
/// so it starts over unless it has the same to finish.
StartingPoint findStartingPoint(const CampaignPlan &Plan,
                                ArrayRef<RunRecord> Earlier);

/// What findStartingPoint will need in RunRecord::Resume.
json::Value resumeState(const SchedulePosition &Position,
                        const Intake::Verdicts &Examined);

/// So many of a folder's runs, the latest, have their whole records.
inline constexpr size_t WholeRuns = 8;

/// Leaves the other runs their figures and where they stopped, but not what
/// they had learnt, and only a few points of their progress. \p Coming runs are
/// about to be added.
Error shortenOldRuns(const CampaignFolder &Folder, size_t Coming = 0);

} // namespace iselfuzz
