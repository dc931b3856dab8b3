#include "triage/store/Merge.h"
#include "support/Files.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"
#include "triage/store/Join.h"

#include "llvm/Support/FileSystem.h"

namespace iselfuzz {
namespace {

using Names = std::set<Signature>;

void failOnDamage(Error Damage) {
  ADD_FAILURE() << toString(std::move(Damage));
}

Signature crashOf(StringRef Cause) {
  return {.Kind = Verdict::Crash,
          .Target = "x86_64",
          .Which = "dag",
          .Cause = Cause.str()};
}

class MergeTest : public testing::Test {
protected:
  MergeTest() { std::ignore = sys::fs::createUniqueDirectory("merge", Root); }
  ~MergeTest() override { std::ignore = sys::fs::remove_directories(Root); }

  Finding makeFinding(StringRef Id, StringRef Cause, StringRef Text) {
    Finding Made{.Id = Id.str(), .Name = crashOf(Cause)};
    Made.Original = {.Case = {.Text = Text.str()},
                     .Target = Target,
                     .Seen = {.Outcome = CompileFailure()}};
    return Made;
  }

  /// Each finding's evidence repeats its case.
  std::string store(ArrayRef<Finding> Findings) {
    std::string Path = freshPath();
    auto Folder =
        must(CampaignFolder::open(Path, CampaignFolder::Access::Create));
    for (const Finding &Each : Findings) {
      cantFail(Folder->save(Each));
      cantFail(
          writeFile(Folder->pathOf(Each) + "/issue.md", Each.best().Case.Text));
    }
    return Path;
  }

  std::string merge(ArrayRef<std::string> Inputs, std::string Out = "") {
    if (Out.empty())
      Out = freshPath();
    must(mergeFolders(Inputs, Out, failOnDamage));
    return Out;
  }

  static std::vector<Finding> load(StringRef Path) {
    return must(CampaignFolder::open(Path, CampaignFolder::Access::Read))
        ->loadFindings(failOnDamage);
  }

  static std::map<std::string, std::string> bytesOf(const std::string &Path) {
    std::map<std::string, std::string> Files;
    std::error_code Problem;
    for (sys::fs::recursive_directory_iterator Entry(Path, Problem), End;
         Entry != End; Entry.increment(Problem))
      if (sys::fs::is_regular_file(Entry->path()))
        Files[Entry->path().substr(Path.size())] =
            must(readFile(Entry->path()));
    return Files;
  }

  /// Few names and times, so that every kind of tie and clash comes up.
  std::vector<Finding> randomFindings(Random &Rng) {
    auto Below = [&](unsigned Bound) {
      return std::to_string(Rng.below(Bound));
    };
    std::vector<Finding> All;
    for (StringRef Id : {"a", "b", "c", "d"}) {
      std::string Cause = Below(12);
      Finding Made = makeFinding(Id, Cause, "; " + Below(12));
      if (Rng.chance(0.4))
        Made.Aliases.insert(crashOf(Below(12)));
      if (Rng.chance(0.5))
        Made.Reduced = makeFinding("", "", ";" + Below(3)).Original;
      Made.Types.insert("i" + Below(9));
      Made.LLVMVersion = "22." + Below(2);
      std::string Run = Below(3);
      Made.Sightings[Run] = {Rng.below(3) + 1, Rng.between(1, 4)};
      Made.Status = static_cast<FindingStatus>(Rng.below(3));
      Made.StatusTime = Rng.between(0, 4);
      Made.CheckedTime = Rng.between(Made.StatusTime, 5) * std::micro::den;
      All.push_back(std::move(Made));
    }
    return All;
  }

private:
  std::string freshPath() { return joinPath(Root, Twine(++Folders)); }

  const TargetSpec Target = testTarget("x86_64");
  SmallString<64> Root;
  unsigned Folders = 0;
};

/// The sets of names that \p Findings fall into, the slow way.
std::multiset<Names> causesOf(ArrayRef<Finding> Findings) {
  std::vector<std::vector<Finding>> Groups;
  for (const Finding &Each : Findings) {
    std::vector<Finding> Joined{Each};
    std::erase_if(Groups, [&](const std::vector<Finding> &Group) {
      if (none_of(Group, [&](auto &Other) { return isSameBug(Each, Other); }))
        return false;
      append_range(Joined, Group);
      return true;
    });
    Groups.push_back(std::move(Joined));
  }
  std::multiset<Names> Causes;
  for (const std::vector<Finding> &Group : Groups) {
    Names All;
    for (const Finding &Each : Group)
      All.merge(Each.names());
    Causes.insert(All);
  }
  return Causes;
}

TEST_F(MergeTest, IsTheUnionInAnyOrderAndAnyNumberOfTimes) {
  for (uint64_t Seed = 0; Seed < 40; ++Seed) {
    SCOPED_TRACE(Seed);
    Random Rng(Seed);
    std::vector<Finding> All = randomFindings(Rng), More = randomFindings(Rng);
    std::string A = store(All), B = store(More), Out = merge({A, B});
    append_range(All, More);
    auto ExpectUnion = [&](const std::string &Path) {
      std::multiset<Names> Causes;
      for (const Finding &Joined : load(Path)) {
        Causes.insert(Joined.names());
        EXPECT_EQ(must(readFile(Path + "/findings/" + Joined.Id + "/issue.md")),
                  Joined.best().Case.Text);
        for (const Finding &Part : All) {
          if (!Joined.names().contains(Part.Name))
            continue;
          EXPECT_THAT(Joined.Types, testing::IsSupersetOf(Part.Types));
          EXPECT_GE(Joined.count(), Part.count());
          EXPECT_LE(Joined.firstTime(), Part.firstTime());
        }
      }
      EXPECT_EQ(Causes, causesOf(All));
    };
    ExpectUnion(Out);

    auto Bytes = bytesOf(Out);
    EXPECT_EQ(bytesOf(merge({B, A})), Bytes);
    EXPECT_EQ(bytesOf(merge({Out})), Bytes);
    EXPECT_EQ(bytesOf(merge({B, A}, Out)), Bytes);

    ExpectUnion(merge({A, B}, A));
    Bytes = bytesOf(A);
    EXPECT_EQ(bytesOf(merge({B}, A)), Bytes);
  }
}

TEST_F(MergeTest, AFixHoldsUntilTheBugIsSeenAgain) {
  Finding Fixed = makeFinding("id", "bug", "; small");
  Fixed.Sightings["first"] = {1, 10};
  Finding Stale = Fixed, Later = makeFinding("other", "bug", "; a larger case");
  Fixed.Status = FindingStatus::Fixed;
  Fixed.StatusTime = 20;
  Fixed.CheckedTime = 20 * std::micro::den;
  Later.Sightings["second"] = {1, 30};
  Later.CheckedTime = 30 * std::micro::den;

  EXPECT_EQ(load(merge({store(Fixed), store(Stale)})).at(0).Status,
            FindingStatus::Fixed);
  Finding Back = load(merge({store(Fixed), store(Later)})).at(0);
  EXPECT_EQ(Back.Status, FindingStatus::Back);
  EXPECT_EQ(Back.StatusTime, 30);
  EXPECT_EQ(Back.Id, "id");
  EXPECT_EQ(Back.best().Case.Text, "; a larger case");

  // A copy from before the fix does not bring back the case that passes.
  EXPECT_EQ(load(merge({store(Back), store(Stale)})).at(0).best().Case.Text,
            "; a larger case");

  // The fix was never tried on this case.
  Later.CheckedTime = 15 * std::micro::den;
  EXPECT_EQ(load(merge({store(Fixed), store(Later)})).at(0).Status,
            FindingStatus::Back);

  // Nor with these options.
  Stale.Original.Target.LlcOptions = {"-combiner-disabled"};
  Finding Open = load(merge({store(Fixed), store(Stale)})).at(0);
  EXPECT_EQ(Open.Status, FindingStatus::Back);
  EXPECT_EQ(Open.Original.Target.LlcOptions, Stale.Original.Target.LlcOptions);
}

TEST_F(MergeTest, ASharedAliasJoinsNothing) {
  Finding One = makeFinding("one", "one", "; 1"),
          Two = makeFinding("two", "two", "; 2");
  One.Aliases = Two.Aliases = {crashOf("before reduction")};
  EXPECT_EQ(load(merge({store(One), store(Two)})).size(), 2U);
  Two.Aliases = {One.Name};
  EXPECT_EQ(load(merge({store(One), store(Two)})).size(), 1U);
}

} // namespace
} // namespace iselfuzz
