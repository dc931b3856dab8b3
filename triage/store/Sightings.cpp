#include "triage/store/Sightings.h"

namespace iselfuzz {

static constexpr StringLiteral RangeMark = "..";

StringRef firstRunOf(StringRef Key) { return Key.split(RangeMark).first; }

/// Empty if the entry is of one run.
static StringRef endOfRange(StringRef Key) {
  return Key.split(RangeMark).second;
}

static std::string rangeKey(StringRef First, StringRef Last) {
  return (firstRunOf(First) + RangeMark + Last).str();
}

/// Takes out the entries up to the run \p Last, and returns their sum.
static Sighting takeThrough(SightingsByRun &Seen, StringRef Last) {
  Sighting Sum{.FirstTime = INT64_MAX};
  while (!Seen.empty() && firstRunOf(Seen.begin()->first) <= Last) {
    Sighting Oldest = Seen.extract(Seen.begin()).mapped();
    Sum = {Sum.Count + Oldest.Count, std::min(Sum.FirstTime, Oldest.FirstTime)};
  }
  return Sum;
}

static StringRef lastFoldedRun(const SightingsByRun &Seen) {
  StringRef Last;
  for (const std::string &Key : make_first_range(Seen))
    Last = std::max(Last, endOfRange(Key));
  return Last;
}

void foldSightings(SightingsByRun &Seen, size_t Room) {
  if (Seen.size() <= Room)
    return;
  std::string Last = std::max(firstRunOf(std::prev(Seen.end(), Room)->first),
                              lastFoldedRun(Seen))
                         .str();
  std::string Key = rangeKey(Seen.begin()->first, Last);
  Sighting Sum = takeThrough(Seen, Last);
  Seen[Key] = Sum;
}

SightingsByRun joinSightings(ArrayRef<const SightingsByRun *> Copies) {
  StringRef First, Last;
  for (const SightingsByRun *Copy : Copies) {
    Last = std::max(Last, lastFoldedRun(*Copy));
    if (!Copy->empty() && (First.empty() || Copy->begin()->first < First))
      First = Copy->begin()->first;
  }
  SightingsByRun Joined;
  auto Add = [&](const std::string &Key, Sighting Seen) {
    Sighting &Kept = Joined.emplace(Key, Seen).first->second;
    Kept = {std::max(Kept.Count, Seen.Count),
            std::min(Kept.FirstTime, Seen.FirstTime)};
  };
  for (const SightingsByRun *Copy : Copies) {
    SightingsByRun Rest = *Copy;
    if (!Last.empty())
      Add(rangeKey(First, Last), takeThrough(Rest, Last));
    for (const auto &[Run, Seen] : Rest)
      Add(Run, Seen);
  }
  foldSightings(Joined);
  return Joined;
}

} // namespace iselfuzz
