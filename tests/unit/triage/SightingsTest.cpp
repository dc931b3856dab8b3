#include "triage/store/Sightings.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {
namespace {

std::string describe(const SightingsByRun &History) {
  std::string Text;
  for (const auto &[Run, Seen] : History)
    Text += formatv("{0}: {1} at {2}\n", Run, Seen.Count, Seen.FirstTime);
  return Text;
}

TEST(Sightings, StayFewAndExactOverManyNightsOfShards) {
  for (uint64_t Seed = 0; Seed < 5; ++Seed) {
    Random Rng(Seed);
    Finding Found;
    uint64_t Total = 0;
    int64_t Time = 1000;
    for (unsigned Night = 0; Night < 10; ++Night) {
      std::vector<SightingsByRun> Shards(1 + Rng.below(2 * MaxSightings),
                                         Found.Sightings);
      SmallVector<const SightingsByRun *> Copies{&Found.Sightings};
      for (SightingsByRun &Shard : Shards) {
        foldSightings(Shard, MaxSightings - 1);
        Sighting &Own = Shard[std::to_string(Time)] = {1 + Rng.below(9), Time};
        ++Time;
        Total += Own.Count;
        Copies.push_back(&Shard);
      }
      SightingsByRun Joined = joinSightings(Copies);
      llvm::shuffle(Copies.begin(), Copies.end(), [&] { return Rng.next(); });
      ASSERT_EQ(describe(joinSightings(Copies)), describe(Joined));
      Found.Sightings = Joined;
      ASSERT_EQ(describe(joinSightings(Copies)), describe(Joined));
      ASSERT_LE(Joined.size(), MaxSightings);
      ASSERT_EQ(Found.count(), Total);
      ASSERT_EQ(Found.firstTime(), 1000);
    }
  }
}

TEST(Sightings, FoldingLeavesTheOlderFindingOlder) {
  Finding First{.Id = "a"}, Second{.Id = "b"};
  First.Sightings = Second.Sightings = {{"1", {1, 5}}, {"2", {1, 6}}};
  foldSightings(First.Sightings, 1);
  EXPECT_EQ(describe(First.Sightings), "1..2: 2 at 5\n");
  EXPECT_TRUE(First.isOlderThan(Second));
}

} // namespace
} // namespace iselfuzz
