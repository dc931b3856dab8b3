#include "fuzzers/campaign/StoredCorpus.h"
#include "fuzzers/campaign/Corpus.h"
#include "fuzzers/campaign/Journal.h"
#include "fuzzers/campaign/MergeGuidance.h"
#include "fuzzers/campaign/Reached.h"
#include "fuzzers/campaign/Resume.h"
#include "fuzzers/registry/Generators.h"
#include "support/Files.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>

namespace iselfuzz {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using Files = std::map<std::string, std::string>;

void failOnDamage(Error Damage) {
  ADD_FAILURE() << toString(std::move(Damage));
}

Feature pair(uint64_t Detail) { return makeFeature(FeatureKind::Pair, Detail); }
Feature block(uint64_t Detail) {
  return makeFeature(FeatureKind::Block, Detail);
}

std::string nameOfText(StringRef Text) {
  TargetSpec Target;
  Target.FeatureSet = "set";
  return corpusFileName({.Text = Text.str()}, Target, 2);
}

Files filesIn(const std::string &Folder) {
  Files All;
  if (fs::exists(Folder))
    for (const auto &Entry : fs::recursive_directory_iterator(Folder))
      if (Entry.is_regular_file())
        All[Entry.path().string().substr(Folder.size() + 1)] =
            must(readFile(Entry.path().string()));
  return All;
}

void put(const std::string &Path, StringRef Text) {
  cantFail(createFolder(fs::path(Path).parent_path().string()));
  cantFail(writeFile(Path, Text));
}

class StoredCorpusTest : public testing::Test {
protected:
  using Offers = std::vector<std::pair<std::string, Coverage>>;

  std::string freshFolder() {
    return joinPath(Root.path(), formatv("a folder {0}", ++Folders));
  }

  void setRoom(uint64_t Programs) {
    Layout.MaxBytes = Programs * CorpusLayout::PageBytes;
  }

  /// As one run does.
  void keep(const std::string &Folder, const Offers &Programs) {
    StoredCorpus Stored(Folder, Layout, failOnDamage);
    for (const auto &[Text, Reached] : Programs) {
      Stored.offer(nameOfText(Text), Text, Reached);
      cantFail(Stored.savePrograms(parentsOfJournals(Folder)));
    }
    cantFail(Stored.savePrograms(parentsOfJournals(Folder)));
    cantFail(Stored.saveWitnesses());
  }

  void merge(ArrayRef<std::string> Inputs, StringRef Out) {
    cantFail(mergeCorpora("corpus", Layout, Inputs, Out, failOnDamage));
  }

  static std::string pathOf(const std::string &Folder, StringRef Text) {
    return Folder + "/corpus/t/" + nameOfText(Text);
  }

  static std::set<std::string> textsIn(const std::string &Folder) {
    std::set<std::string> Texts;
    for (const auto &[Name, Text] : filesIn(Folder + "/corpus"))
      Texts.insert(Text);
    return Texts;
  }

  /// There are few, so that folders have some in common.
  static std::string drawText(Random &Rng) {
    return std::string(1 + Rng.below(12), 'x') + char('a' + Rng.below(2));
  }
  static Offers drawOffers(Random &Rng) {
    Offers Drawn(Rng.below(10));
    for (auto &[Text, Reached] : Drawn) {
      Text = drawText(Rng);
      Reached = {pair(Rng.below(12)), pair(Rng.below(12)), block(Rng.below(4))};
    }
    return Drawn;
  }

  TemporaryFolder Root = must(TemporaryFolder::create());
  unsigned Folders = 0;
  CorpusLayout Layout = corpusOfTarget("t");
};

TEST_F(StoredCorpusTest, HoldsTheSmallestWitnessOfEachFeatureAndNoMore) {
  for (uint64_t Seed = 0; Seed < 20; ++Seed) {
    Random Rng(Seed);
    std::string Folder = freshFolder();
    std::map<Feature, std::tuple<size_t, std::string, std::string>> Least;
    for (unsigned Run = 0; Run < 3; ++Run) {
      Offers Programs = drawOffers(Rng);
      keep(Folder, Programs);
      for (const auto &[Text, Reached] : Programs)
        for (Feature Each : Reached) {
          std::tuple Rank(Text.size(), nameOfText(Text), Text);
          auto &Best = Least.try_emplace(Each, Rank).first->second;
          Best = std::min(Best, Rank);
        }
    }
    std::set<std::string> Needed;
    for (const auto &[Each, Best] : Least)
      Needed.insert(std::get<2>(Best));
    ASSERT_EQ(textsIn(Folder), Needed) << Seed;
  }
}

TEST_F(StoredCorpusTest, AFullOneKeepsWhatIsWorthMost) {
  setRoom(2);
  std::string Folder = freshFolder();
  put(pathOf(Folder, "unmeasured"), "unmeasured");
  keep(Folder, {{"pair", {pair(1)}}});
  EXPECT_THAT(textsIn(Folder), ElementsAre("pair", "unmeasured"));
  keep(Folder, {{"block", {block(1)}},
                {"opcode", {makeFeature(FeatureKind::Opcode, 1)}},
                {std::string(3 * CorpusLayout::PageBytes, 'x'), {block(2)}}});
  EXPECT_THAT(textsIn(Folder), ElementsAre("block", "opcode"));
}

TEST_F(StoredCorpusTest, OutlastsARebuild) {
  std::string Folder = freshFolder();
  keep(Folder, {{"of a block", {block(1)}}, {"of a pair", {pair(1)}}});
  std::string Path = joinPath(Folder, Layout.WitnessFile);
  put(Path, "blocks other\n" +
                StringRef(must(readFile(Path))).split('\n').second.str());
  keep(Folder, {{"new", {block(1), pair(1)}}});
  EXPECT_THAT(textsIn(Folder), ElementsAre("new", "of a block"));
}

TEST_F(StoredCorpusTest, NeverRemovesAUsersFile) {
  std::string Folder = freshFolder(), Out = freshFolder();
  keep(Folder, {{"the first", {pair(1)}}, {"the second", {pair(2)}}});
  put(pathOf(Folder, "the first"), "edited before");
  put(Folder + "/corpus/t/mine.ll", "added");
  put(Folder + "/corpus/notes.txt", "notes");
  setRoom(1);
  StoredCorpus Stored(Folder, Layout, failOnDamage);
  put(pathOf(Folder, "the second"), "edited during");
  Stored.offer(nameOfText("small"), "small", {pair(1), pair(2)});
  cantFail(Stored.savePrograms({}));
  merge({Folder}, Out);
  for (const std::string &Each : {Folder, Out})
    EXPECT_THAT(textsIn(Each), ElementsAre("added", "edited before",
                                           "edited during", "notes", "small"));
}

TEST_F(StoredCorpusTest, MergesInAnyOrderAgainAndAfterAKill) {
  for (uint64_t Seed = 0; Seed < 40; ++Seed) {
    Random Rng(Seed);
    unsigned Room = Seed % 2 ? 3 : 100;
    setRoom(Room);
    std::vector<std::string> Shards(4);
    for (std::string &Shard : Shards) {
      Shard = freshFolder();
      keep(Shard, drawOffers(Rng));
      // One that an older release has stored, or a user has edited.
      std::string Text = drawText(Rng);
      put(pathOf(Shard, Text),
          Rng.chance(0.7) ? Text : "mine " + drawText(Rng));
    }
    std::string Start = Shards.back();
    Shards.pop_back();
    auto CopyOf = [&](const std::string &From) {
      std::string Copy = freshFolder();
      fs::copy(From, Copy, fs::copy_options::recursive);
      return Copy;
    };
    std::string Out = CopyOf(Start), Reversed = CopyOf(Start);
    merge(Shards, Out);
    const Files Merged = filesIn(Out);
    ASSERT_LE(StoredCorpus(Out, Layout, failOnDamage).paths().size(), Room);
    merge({Shards[2], Shards[1], Shards[0]}, Reversed);
    ASSERT_EQ(filesIn(Reversed), Merged) << Seed;
    merge(Shards, Out);
    ASSERT_EQ(filesIn(Out), Merged) << Seed;

    // Killed after some of the programs have come, and some have gone.
    std::string Killed = CopyOf(Start);
    for (const std::string &Path :
         StoredCorpus(Out, Layout, failOnDamage).paths())
      if (Rng.chance(0.7))
        put(Killed + Path.substr(Out.size()), must(readFile(Path)));
    for (const auto &[Name, Text] : filesIn(Start + "/corpus"))
      if (!Merged.contains("corpus/" + Name) && Rng.chance(0.5))
        fs::remove(fs::path(Killed) / "corpus" / Name);
    merge(Shards, Killed);
    ASSERT_EQ(filesIn(Killed), Merged) << Seed;
  }
}

TEST_F(StoredCorpusTest, AMergeHoldsWhatOneRunWould) {
  for (uint64_t Seed = 0; Seed < 10; ++Seed) {
    Random Rng(Seed);
    std::string Whole = freshFolder(), Out = freshFolder();
    for (unsigned Count = 0; Count < 3; ++Count) {
      Offers Programs = drawOffers(Rng);
      std::string Shard = freshFolder();
      keep(Shard, Programs);
      keep(Whole, Programs);
      merge({Shard}, Out);
    }
    ASSERT_EQ(filesIn(Out), filesIn(Whole)) << Seed;
  }
}

TEST_F(StoredCorpusTest, AMergeUnitesWhatWasReached) {
  std::vector<std::string> Shards;
  for (uint64_t Own : {1, 2}) {
    ReachedSet Reached;
    Reached.add("t", {pair(0), pair(Own), block(Own)});
    put(joinPath(Shards.emplace_back(freshFolder()), ReachedFile),
        Reached.encode());
  }
  std::string Out = freshFolder();
  cantFail(mergeGuidance(Shards, Out, failOnDamage));
  ReachedSet Joined = must(ReachedSet::load(Out));
  EXPECT_THAT(Joined.features("t", FeatureKind::Pair),
              ElementsAre(pair(0), pair(1), pair(2)));
  EXPECT_THAT(Joined.features("t", FeatureKind::Block), SizeIs(2));
  cantFail(mergeGuidance({Shards[0]}, Shards[1], failOnDamage));
  EXPECT_EQ(filesIn(Shards[1]), filesIn(Out));
}

TEST_F(StoredCorpusTest, AParentStaysAsLongAsItsJournal) {
  std::string Folder = freshFolder();
  auto JournalOf = [&](unsigned Seed) {
    return formatv("{0}/guidance/{1}-{2:x-16}.journal", Folder, Seed, 0).str();
  };
  keep(Folder, {{"the parent", {pair(1)}}});
  std::string Parent = "corpus/t/" + nameOfText("the parent");
  put(JournalOf(0), "parent " + Parent + "\nlag 8\n");
  put(Folder + "/guidance/my.journal", "mine");
  fs::last_write_time(JournalOf(0),
                      fs::file_time_type::clock::now() - std::chrono::hours(1));
  keep(Folder, {{"child", {pair(1)}}});
  EXPECT_THAT(textsIn(Folder), ElementsAre("child"));
  for (unsigned Seed = 1; Seed <= MaxJournals; ++Seed) {
    EXPECT_EQ(must(readFile(placeOfParent(Folder, Parent))), "the parent");
    put(JournalOf(Seed), "lag 8\n");
    dropOldJournals(Folder, JournalOf(Seed));
  }
  EXPECT_FALSE(fs::exists(JournalOf(0)));
  EXPECT_TRUE(fs::exists(JournalOf(1)));
  EXPECT_TRUE(fs::exists(Folder + "/guidance/my.journal"));
  EXPECT_THAT(filesIn(Folder + "/guidance/parents"), IsEmpty());
}

TEST_F(StoredCorpusTest, AFullJournalRecordsNoMore) {
  std::string Path = joinPath(Root.path(), "journal");
  put(Path, "parent " + std::string(Journal::MaxBytes - 15, 'x') + "\nlag 8\n");
  Journal First = must(Journal::open(Path));
  First.settle(0, {5});
  First.settle(1, {6});
  cantFail(First.flush());
  Journal Second = must(Journal::open(Path));
  EXPECT_THAT(Second.settle(0, {0}), ElementsAre(5));
  EXPECT_THAT(Second.settle(1, {0}), ElementsAre(0));
}

TEST_F(StoredCorpusTest, AnOldRunIsShortAndCanBeResumed) {
  auto Folder =
      must(CampaignFolder::open(freshFolder(), CampaignFolder::Access::Create));
  CampaignPlan Plan{.Targets = {{testTarget("riscv64:im")}},
                    .Generators = {must(findGenerator("ir"))},
                    .Seed = 0};
  SchedulePosition Position = startOf(Plan);
  Position.NextRound = 7;
  Position.Models[0].record({makeTrait("set", "add", {"s32"})}, true);
  for (uint64_t Seed = 0; Seed <= WholeRuns; ++Seed)
    cantFail(
        Folder->save(RunRecord{.Id = std::to_string(Seed),
                               .Seed = Seed,
                               .StartTime = int64_t(Seed),
                               .Timeline = std::vector<ProgressSample>(100),
                               .Resume = resumeState(Position, {})}));
  cantFail(shortenOldRuns(*Folder));
  std::vector<RunRecord> Runs = Folder->loadRuns(failOnDamage);
  EXPECT_LE(Runs[0].Timeline.size(), 16U);
  EXPECT_THAT(Runs[1].Timeline, SizeIs(100));
  SchedulePosition Resumed = findStartingPoint(Plan, Runs).Position;
  EXPECT_EQ(Resumed.NextRound, 7U);
  EXPECT_EQ(Resumed.Models, startOf(Plan).Models);
  Plan.Seed = 1;
  EXPECT_EQ(findStartingPoint(Plan, Runs).Position.Models, Position.Models);
}

} // namespace
} // namespace iselfuzz
