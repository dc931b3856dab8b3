#include "fuzzers/campaign/Journal.h"
#include "fuzzers/campaign/Novelty.h"
#include "fuzzers/campaign/Pool.h"
#include "fuzzers/campaign/Reached.h"
#include "fuzzers/campaign/Schedule.h"
#include "fuzzers/registry/Generators.h"
#include "fuzzers/steering/Steering.h"
#include "support/Files.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FileUtilities.h"

namespace iselfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The work that each stream gets, if its rounds take \p Works and yield
/// \p Yields for each unit.
std::vector<double> shareOut(ArrayRef<double> Works, ArrayRef<double> Yields) {
  Shares Streams(/*ByYield=*/0.75);
  for (size_t Stream = 0; Stream < Works.size(); ++Stream) {
    Streams.addStream(std::vector<Shares::Prior>(2));
    Streams.open({Stream, 1});
  }
  Random Rng(1);
  std::vector<double> Spent(Works.size());
  for (unsigned Round = 0; Round < 2000; ++Round) {
    Shares::Choice Made = Streams.choose(0, Rng);
    EXPECT_EQ(Made.Arm, 1U);
    double Work = Works[Made.Stream];
    Streams.charge(Made, Work);
    if (!Yields.empty())
      Streams.credit(Made, Work, Work, Work * Yields[Made.Stream]);
    Spent[Made.Stream] += Work;
  }
  return Spent;
}

TEST(Shares, FavourWhatYieldsAndStarveNothing) {
  std::vector<double> Spent = shareOut({2, 2}, {5, 0});
  EXPECT_GT(Spent[0], 4 * Spent[1]);
  EXPECT_GT(Spent[1], Spent[0] / 10);
}

TEST(Shares, ArmsThatWereNeverPlayedEarnTheirStreamNothing) {
  Shares Streams(/*ByYield=*/0.75);
  for (size_t Arms : {1000, 1})
    Streams.addStream(std::vector<Shares::Prior>(Arms));
  for (size_t Arm = 0; Arm < 1000; ++Arm)
    Streams.open({0, Arm});
  Streams.open({1, 0});
  Random Rng(1);
  unsigned Rounds[2] = {};
  for (unsigned Round = 0; Round < 200; ++Round) {
    Shares::Choice Made = Streams.choose(0, Rng);
    Streams.charge(Made, 50);
    Streams.credit(Made, 50, 50, Made.Stream ? 500 : 50);
    ++Rounds[Made.Stream];
  }
  EXPECT_GT(Rounds[1], 4 * Rounds[0]);
}

TEST(Shares, AnUrgedStreamGetsThatManyTimesItsShare) {
  Shares Streams(/*ByYield=*/0);
  for (size_t Stream : {0, 1}) {
    Streams.addStream(Shares::Prior());
    Streams.open({Stream, 0});
  }
  Streams.urge(1, 4);
  Random Rng(1);
  unsigned Rounds[2] = {};
  for (unsigned Round = 0; Round < 100; ++Round) {
    Shares::Choice Made = Streams.choose(0, Rng);
    Streams.charge(Made, 50);
    ++Rounds[Made.Stream];
  }
  EXPECT_NEAR(Rounds[1], 80, 1);
}

TEST(Shares, ASlowSourceGetsNoMoreWork) {
  std::vector<double> Spent = shareOut({4, 200}, {});
  EXPECT_NEAR(Spent[0], Spent[1], 200);
}

TEST(Shares, ASourceThatIsSlowerThanExpectedGetsNoMoreWork) {
  Shares Streams(/*ByYield=*/0.75);
  for (size_t Stream : {0, 1}) {
    Streams.addStream(Shares::Prior());
    Streams.open({Stream, 0});
  }
  Random Rng(1);
  double Spent[2] = {};
  for (unsigned Round = 0; Round < 2000; ++Round) {
    Shares::Choice Made = Streams.choose(0, Rng);
    double Work = Made.Stream ? 10 : 1;
    Streams.charge(Made, 1);
    Streams.credit(Made, 1, Work, 100 * Work);
    Spent[Made.Stream] += Work;
  }
  EXPECT_NEAR(Spent[0] / Spent[1], 1, 0.1);
}

TEST(Shares, LearnWhatAProgramCosts) {
  Shares Streams(/*ByYield=*/0.75);
  Streams.addStream(std::vector<Shares::Prior>(2));
  for (unsigned Round = 0; Round < 20; ++Round)
    Streams.credit({0, 1}, 10 * Streams.costOf({0, 1}), 10 * 3, 0);
  EXPECT_NEAR(Streams.costOf({0, 1}), 3, 0.01);
  EXPECT_EQ(Streams.costOf({0, 0}), 1);
}

TEST(Pool, IsBoundedAndPrefersGain) {
  Pool Cases;
  auto Rich = std::make_shared<TestCase>(), Poor = std::make_shared<TestCase>();
  Cases.add(Rich, 1000);
  for (unsigned Count = 0; Count < 10 * Pool::Capacity; ++Count)
    Cases.add(Poor, 1);
  EXPECT_EQ(Poor.use_count(), static_cast<long>(Pool::Capacity));
  Random Rng(1);
  unsigned RichDraws = 0;
  for (unsigned Draw = 0; Draw < 100; ++Draw)
    RichDraws += Cases.drawParent(Rng) == Rich;
  EXPECT_GT(RichDraws, 5U);
  EXPECT_LT(RichDraws, 50U);
}

TEST(Novelty, PrefersWhatNoFeatureSetHasJudged) {
  Novelty Judged;
  Judged.record(makeTrait("other", "add", {"s32"}));
  Program Candidates[] = {{.Traits = {makeTrait("set", "add", {"s32"})}},
                          {.Traits = {makeTrait("set", "mul", {"s32"})}}};
  EXPECT_THAT(Judged.choose(Candidates, Steering()).front().Traits,
              ElementsAre("set:mul s32"));
}

TEST(Novelty, TakesWhatWasJudgedLeast) {
  auto Doing = [](StringRef Operation) {
    return Program{.Case = {.Text = Operation.str()},
                   .Traits = {makeTrait("set", Operation, {"s32"})}};
  };
  Novelty Judged;
  Judged.record(Doing("add").Traits);
  Program Candidates[] = {Doing("add"), Doing("mul"), Doing("add"),
                          Doing("mul"), Doing("add"), Doing("xor")};
  std::vector<Program> Chosen = Judged.choose(Candidates, Steering());
  ASSERT_EQ(Chosen.size(), 2U);
  EXPECT_EQ(Chosen[0].Case.Text, "mul");
  EXPECT_EQ(Chosen[1].Case.Text, "xor");
}

TEST(ReachedSet, SharesOnlyBlocksAmongTargetsAndSurvivesStorage) {
  Coverage Opcode{makeFeature(FeatureKind::Opcode, 7)};
  Coverage Block{makeFeature(FeatureKind::Block, 7)};
  ReachedSet First;
  First.add("one", Opcode);
  First.add("one", Block);
  std::string Stored = First.encode();
  EXPECT_FALSE(ReachedSet::decode(StringRef(Stored).drop_back()));

  ReachedSet Second = ReachedSet::decode(Stored).value();
  EXPECT_EQ(Second.counts(), First.counts());
  EXPECT_EQ(Second.add("one", Opcode), 0U);
  EXPECT_EQ(Second.add("two", Block), 0U);
  EXPECT_GT(Second.add("two", Opcode), 0U);
}

TEST(ReachedSet, TakesNoOlderBuildsBlocksForPatterns) {
  // They had the number that patterns have now.
  std::string Stored = "1-1 8 \n" + std::string("\7\0\0\0\0\0\0\3", 8);
  EXPECT_EQ(ReachedSet::decode(Stored).value().counts(), ReachedSet().counts());
}

TEST(Journal, IsFollowedAsFarAsItIsWhole) {
  SmallString<64> File;
  ASSERT_FALSE(sys::fs::createTemporaryFile("journal", "", File));
  FileRemover Cleanup(File);
  std::string Path(File);
  cantFail(writeFile(Path, "parent a.ll\nlag 32\n0 5 0\n1 9"));
  Journal Second = must(Journal::open(Path));
  EXPECT_THAT(Second.Parents, ElementsAre("a.ll"));
  EXPECT_THAT(Second.settle(0, {1, 1}), ElementsAre(5, 0));
  EXPECT_THAT(Second.settle(1, {2, 3}), ElementsAre(2, 3));
  cantFail(Second.flush());
  EXPECT_THAT(must(Journal::open(Path)).settle(1, {0, 0}), ElementsAre(2, 3));

  cantFail(writeFile(Path, "lag 32\nwords\n"));
  EXPECT_THAT(errorOf(Journal::open(Path)), HasSubstr(":2: not a line"));
}

TEST(Schedule, SpendsLessOnCodeThatCannotBeRun) {
  SmallString<64> Folder;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("schedule", Folder));
  TargetSpec Run = testTarget("riscv64:im"), CompiledOnly = Run;
  CompiledOnly.Runner.clear();
  CampaignPlan Plan{.Targets = {{Run, CompiledOnly}},
                    .Generators = {must(findGenerator("ir"))},
                    .Selectors = {Selector::DAG},
                    .Levels = {1},
                    .Tools = Toolchain::linked(),
                    .Programs = 1'000'000};
  Schedule Rounds(Plan, 1, startOf(Plan),
                  must(Guide::load(Plan, Folder, {.Seed = 1}, consumeError)));
  unsigned Executed = 0, Others = 0;
  for (unsigned Count = 0; Count < 2000; ++Count) {
    Round Next = Rounds.next().value();
    ++(Next.Target.isExecuted() ? Executed : Others);
    Rounds.report(Next, {});
  }
  EXPECT_GT(Executed, 2 * Others);
  EXPECT_GT(Others, 0U);
  EXPECT_FALSE(sys::fs::remove_directories(Folder));
}

TEST(Schedule, ARerunTakesItsTimeOutsFromTheJournal) {
  SmallString<64> Folder;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("schedule", Folder));
  CampaignPlan Plan{.Targets = {{testTarget("riscv64:im")}},
                    .Generators = {must(findGenerator("ir"))},
                    .Selectors = {Selector::DAG},
                    .Levels = {1},
                    .Tools = Toolchain::linked(),
                    .Programs = 1000};
  auto SteeringAfter = [&](uint64_t Seed, bool TimedOut) {
    Schedule Rounds(
        Plan, Seed, startOf(Plan),
        must(Guide::load(Plan, Folder, {Seed, "plan"}, consumeError)));
    for (unsigned Count = 0; Count < 40; ++Count)
      Rounds.report(Rounds.next().value(),
                    {{{.Traits = {makeTrait("im", "udiv", {"s256"})},
                       .Teaches = Feedback(),
                       .TimedOut = TimedOut}}});
    cantFail(Rounds.save(/*Everything=*/false));
    return Rounds.position().Models;
  };
  std::vector<Steering> Slow = SteeringAfter(1, true);
  std::vector<Steering> Quick = SteeringAfter(2, false);
  EXPECT_NE(Slow, Quick);
  EXPECT_EQ(SteeringAfter(1, false), Slow);
  EXPECT_EQ(SteeringAfter(2, true), Quick);
  EXPECT_FALSE(sys::fs::remove_directories(Folder));
}

} // namespace
} // namespace iselfuzz
