// Keeps a finding's history short, however many runs see it. The oldest runs
// share one entry, whose key is "FIRST..LAST".

#pragma once

#include "triage/store/Finding.h"

namespace iselfuzz {

using SightingsByRun = std::map<std::string, Sighting>;

inline constexpr size_t MaxSightings = 32;

/// The id of the first run that the entry \p Key stands for.
StringRef firstRunOf(StringRef Key);

/// Adds up the oldest entries, until at most \p Room are left.
void foldSightings(SightingsByRun &Seen, size_t Room = MaxSightings);

/// Of several copies of one history: for each run, and for the runs that any
/// copy has folded, the highest count. Order and repetition do not matter.
SightingsByRun joinSightings(ArrayRef<const SightingsByRun *> Copies);

} // namespace iselfuzz
