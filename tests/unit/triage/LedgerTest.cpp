#include "triage/intake/Ledger.h"
#include "oracles/judge/Shape.h"
#include "support/Files.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"
#include "triage/intake/Intake.h"
#include "triage/signature/Cause.h"
#include "triage/signature/Variant.h"
#include "triage/store/Generated.h"
#include "triage/store/KnownFailures.h"
#include "triage/store/Merge.h"
#include "triage/store/Sightings.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cstdio>
#include <fcntl.h>
#include <filesystem>

/// Every change to a campaign folder ends in a rename, so these are the moments
/// at which a kill can make a difference.
static thread_local llvm::function_ref<void()> BeforeRename;

extern "C" int rename(const char *From, const char *To) noexcept {
  if (BeforeRename)
    BeforeRename();
  return renameat(AT_FDCWD, From, AT_FDCWD, To);
}

namespace iselfuzz {
namespace {

void failOnDamage(Error Damage) {
  ADD_FAILURE() << toString(std::move(Damage));
}

/// A miscompile under SelectionDAG of a function with \p Body, whose operands
/// %x and %y have \p Type.
FailingCase miscompile(StringRef Type, StringRef Body) {
  static const TargetSpec Target = testTarget("x86_64");
  std::string Text = ("define void @f(" + Type + " %x, " + Type + " %y) {\n  " +
                      Body + "\n  ret void\n}\n")
                         .str();
  LLVMContext Context;
  return {.Case = {.Text = Text},
          .Target = Target,
          .Seen = {.Outcome = Miscompile{.Expected = "i8 0", .Actual = "i8 1"},
                   .Shape = shapeOf(
                       *parseTestModule(Text, Context)->getFunction("f"),
                       /*IsLifted=*/false)}};
}

FailingCase binary(StringRef Opcode, StringRef Type) {
  return miscompile(Type, formatv("%r = {0} {1} %x, %y", Opcode, Type).str());
}

Finding findingOf(FailingCase Original, std::optional<FailingCase> Reduced) {
  Finding Made{.Original = std::move(Original), .Reduced = std::move(Reduced)};
  Made.nameAfterCase();
  return Made;
}

Finding findingOf(const FailingCase &Reduced) {
  return findingOf(Reduced, Reduced);
}

TEST(Variant, TellsApartBugsWithOneSignature) {
  auto ExpectApart = [](const FailingCase &A, const FailingCase &B) {
    EXPECT_EQ(signatureOf(A), signatureOf(B));
    EXPECT_NE(bugName(A), bugName(B));
    EXPECT_EQ(bugName(A).withoutVariant(), signatureOf(A));
  };
  ExpectApart(miscompile("i32", "%r = sitofp i32 %x to bfloat"),
              miscompile("i256", "%r = sitofp i256 %x to float"));
  ExpectApart(binary("sub", "<1 x i8>"), binary("shl", "<1 x i8>"));
  ExpectApart(binary("add", "<2 x i65>"), binary("add", "<4 x i64>"));
  FailingCase WithOption = binary("add", "i8");
  WithOption.Target.LlcOptions = {"-code-model=large"};
  ExpectApart(WithOption, binary("add", "i8"));
}

TEST(Variant, IsOneForManyOddWidths) {
  EXPECT_EQ(bugName(binary("add", "i35")).str(),
            "miscompile x86_64 dag: [add] {odd}");
  EXPECT_EQ(bugName(binary("add", "i7")), bugName(binary("add", "i96")));
}

TEST(KnownFailures, TakesEverySignature) {
  FailingCase Shared = binary("add", "i8"), Odd = Shared;
  Shared.Seen.miscompile()->Blamed.OnAnyTarget =
      Shared.Seen.miscompile()->Blamed.OnAnySelector = true;
  Odd.Target.Name = "my board: 2";
  Odd.Seen = {.Outcome = CompileFailure{
                  .Message = "Assertion `*I && \"a\tb \xC3\xA9\"' failed."}};
  for (const Signature &Name : {bugName(Shared), bugName(Odd)})
    EXPECT_TRUE(must(KnownFailures::parse(
                         "format: 1\nsignature: " + Name.str() + "\nreason: r",
                         "known"))
                    .match(Name))
        << Name.str();
}

class LedgerTest : public testing::Test {
protected:
  LedgerTest() { std::ignore = sys::fs::createUniqueDirectory("ledger", Root); }
  ~LedgerTest() override { std::ignore = sys::fs::remove_directories(Root); }

  std::unique_ptr<CampaignFolder> open(const Twine &Name) {
    return must(CampaignFolder::open(joinPath(Root, Name),
                                     CampaignFolder::Access::Create));
  }

  std::unique_ptr<Ledger> startRun(const CampaignFolder &Folder) {
    return std::make_unique<Ledger>(Folder, Folder.loadFindings(failOnDamage),
                                    std::to_string(++Runs), Toolchain());
  }

  SmallString<64> Root;
  unsigned Runs = 1000;
};

TEST_F(LedgerTest, AMildFindingCanBeLeftUnreduced) {
  auto Folder = open("c");
  auto Run = startRun(*Folder);
  FailingCase Unselected = binary("sub", "i7");
  Unselected.Seen.Outcome = CompileFailure{
      .What = CompileFailure::Kind::Selection, .Message = "Cannot select"};
  must(Run->add(findingOf(Unselected, std::nullopt)));
  must(Run->add(findingOf(binary("mul", "i7"), std::nullopt)));
  EXPECT_TRUE(Run->takeUnreduced(Verdict::Verifier));
  EXPECT_FALSE(Run->takeUnreduced(Verdict::Verifier));
  EXPECT_TRUE(Run->takeUnreduced());
}

TEST_F(LedgerTest, WithNoTimeLeftOnlyAKnownCauseGoesUnexamined) {
  auto Crash = [](StringRef Opcode, StringRef Verb) {
    FailingCase Failing = binary(Opcode, "i7");
    Failing.Seen.Outcome =
        CompileFailure{.What = CompileFailure::Kind::Crash,
                       .Message = ("Do not know how to " + Verb).str()};
    return Failing;
  };
  auto Folder = open("c");
  auto Run = startRun(*Folder);
  must(Run->add(findingOf(Crash("add", "promote"))));
  Judge TheJudge(Toolchain::linked());
  Intake Triage(*Run, Clock::time_point::max(), {});
  // An examination shows that none of these fails, and so counts nothing.
  auto CountAfter = [&](const FailingCase &Failing) {
    cantFail(Triage.admit(Failing, "ir", TheJudge));
    return Run->findings().front().count();
  };
  EXPECT_EQ(CountAfter(Crash("sdiv", "promote")), 1U);
  Triage.rationShapes(0);
  EXPECT_EQ(CountAfter(Crash("sdiv", "promote")), 2U);
  EXPECT_EQ(CountAfter(Crash("sdiv", "split")), 2U);
}

TEST_F(LedgerTest, WhatReducesToAFixedFindingBringsItBack) {
  auto Folder = open("c");
  Finding Fixed =
      *must(startRun(*Folder)->add(findingOf(binary("add", "i35"))));
  Fixed.markFixed();
  cantFail(Folder->saveRecord(Fixed));

  auto Run = startRun(*Folder);
  FailingCase Live = binary("add", "i7");
  must(Run->add(findingOf(binary("mul", "i7"), std::nullopt)));
  must(Run->setReduced(Run->takeUnreduced()->Id, Live));
  std::vector<Finding> All = Folder->loadFindings(failOnDamage);
  ASSERT_EQ(All.size(), 1U);
  EXPECT_EQ(All[0].Status, FindingStatus::Back);
  EXPECT_EQ(All[0].best().Case.Text, Live.Case.Text);
  EXPECT_THAT(All[0].Types, testing::ElementsAre("i35", "i7"));
}

TEST_F(LedgerTest, KeepsVariantsUpToItsBound) {
  auto Folder = open("c");
  auto Run = startRun(*Folder);
  uint64_t Added = 0, Counted = 0;
  for (StringRef Opcode : {"add", "sub", "mul", "and", "or"})
    for (StringRef Type : {"<1 x i8>", "<1 x i16>", "<1 x i32>", "<1 x i64>"}) {
      must(Run->add(findingOf(binary(Opcode, Type))));
      ++Added;
    }
  for (const Finding &Each : Run->findings())
    Counted += Each.count();
  EXPECT_EQ(Run->findings().size(), Ledger::MaxVariants);
  EXPECT_EQ(Counted, Added);
}

TEST_F(LedgerTest, ItsCensusAndCountsHoldOverManyRuns) {
  auto Folder = open("c");
  Random Rng(1);
  auto Draw = [&] { return binary(Rng.chance(0.9) ? "add" : "sub", "i8"); };
  for (uint64_t Added = 1; Added <= 2 * MaxSightings; ++Added) {
    auto Run = startRun(*Folder);
    if (Rng.chance(0.7)) {
      must(Run->add(findingOf(Draw())));
    } else {
      must(Run->add(findingOf(binary("mul", "i" + std::to_string(Added + 1)),
                              std::nullopt)));
      if (std::optional<Finding> Next = Run->takeUnreduced())
        must(Run->setReduced(Next->Id, Draw()));
    }
    std::vector<Finding> All = Folder->loadFindings(failOnDamage);
    uint64_t Counted = 0;
    for (const Finding &Each : All) {
      Counted += Each.count();
      ASSERT_LE(Each.Sightings.size(), MaxSightings);
    }
    ASSERT_EQ(Counted, Added);
    ASSERT_EQ(Run->census()[Verdict::Miscompile], All.size());
    ASSERT_TRUE(any_of(All, [&](const Finding &Each) {
      return Each.Sightings.contains(std::to_string(Runs));
    }));
  }
}

TEST_F(LedgerTest, AKnownSignatureCoversOneBug) {
  auto Folder = open("c");
  Finding First = *must(startRun(*Folder)->add(findingOf(binary("add", "i8"))));
  Finding Second =
      *must(startRun(*Folder)->add(findingOf(binary("add", "i64"))));
  auto Covers = [&](StringRef Pattern) {
    KnownFailures Known = must(KnownFailures::parse(
        ("format: 1\nsignature: " + Pattern + "\nreason: r").str(), "known"));
    const Finding All[] = {First, Second};
    const OldestFindings Oldest(All);
    return std::pair<bool, bool>(Known.match(First, Oldest),
                                 Known.match(Second, Oldest));
  };
  EXPECT_EQ(Covers(First.Name.withoutVariant().str()), std::pair(true, false));
  EXPECT_EQ(Covers("miscompile * *: [add]"), std::pair(true, false));
  EXPECT_EQ(Covers(Second.Name.str()), std::pair(false, true));
  EXPECT_EQ(Covers("miscompile * *: [add] *"), std::pair(true, true));
}

/// Three campaign folders, and a compiler whose bugs come and go.
class World {
public:
  World(uint64_t Seed, std::string Root) : Rng(Seed), Root(std::move(Root)) {
    for (unsigned Home = 0; Home < Homes; ++Home)
      open(Home);
  }

  /// Half of the steps are killed at some rename: the folder, and what it has
  /// been told, go back to how they were at that moment.
  void step() {
    namespace fs = std::filesystem;
    unsigned Home = Rng.below(Homes);
    uint64_t RenamesLeft = Rng.chance(0.5) ? Rng.below(12) : UINT64_MAX;
    std::string Snapshot = joinPath(Root, "killed");
    std::optional<Knowledge> AtKill;
    auto Kill = [&] {
      if (RenamesLeft-- != 0)
        return;
      fs::copy(pathOf(Home), Snapshot, fs::copy_options::recursive);
      AtKill = Told[Home];
    };
    if (Rng.chance(0.15))
      return annotate(Home);
    SaveAndRestore Hook(BeforeRename, function_ref<void()>(Kill));
    if (Rng.chance(0.15))
      replay(Home);
    else if (Rng.chance(0.35))
      merge(Rng.below(Homes), Home);
    else
      run(Home);
    if (!AtKill)
      return;
    fs::remove_all(pathOf(Home));
    fs::rename(Snapshot, pathOf(Home));
    Told[Home] = *AtKill;
    ++Kills;
  }

  unsigned Kills = 0;

  void check() {
    for (unsigned Home = 0; Home < Homes; ++Home) {
      auto Folder = open(Home);
      std::set<unsigned> Stored, Open;
      std::set<std::string> Texts;
      for (const Finding &Found : Folder->loadFindings(failOnDamage)) {
        Stored.insert(bugOf(Found));
        EXPECT_EQ(Found.best().Target.LlcOptions.empty(), bugOf(Found) != 5);
        EXPECT_EQ(
            must(readFile(joinPath(Folder->pathOf(Found), Found.bestFile()))),
            Found.best().fileText());
        if (Found.Status != FindingStatus::Fixed)
          Open.insert(bugOf(Found));
        Inventory Held = must(Inventory::take(Folder->pathOf(Found)));
        for (const auto &[Name, Digest] : Held.Users)
          Texts.insert(must(readFile(joinPath(Held.Folder, Name))));
      }
      for (auto [Bug, Time] : Told[Home].LastFailed) {
        EXPECT_TRUE(Stored.contains(Bug)) << "lost " << Bug;
        if (Time > Told[Home].LastPassed[Bug])
          EXPECT_TRUE(Open.contains(Bug)) << "called fixed " << Bug;
      }
      EXPECT_THAT(Texts, testing::IsSupersetOf(Told[Home].Notes));
    }
  }

private:
  static constexpr unsigned Homes = 3, Bugs = 6;

  /// What a folder must know. Times are by bug.
  struct Knowledge {
    std::map<unsigned, unsigned> LastFailed, LastPassed;
    std::set<std::string> Notes;
  };

  /// The first three share a signature, and so do the next two. The last is the
  /// first with an option.
  static FailingCase reducedCase(unsigned Bug, unsigned Form) {
    static constexpr StringLiteral Types[] = {"i8",       "i35",      "i256",
                                              "<1 x i8>", "<1 x i8>", "i8"};
    FailingCase Made = miscompile(
        Types[Bug], formatv("%r{0} = {1} {2} %x, %y ; bug {3}", Form,
                            Bug == 4 ? "shl" : "add", Types[Bug], Bug)
                        .str());
    if (Bug == 5)
      Made.Target.LlcOptions = {"-combiner-disabled"};
    return Made;
  }

  /// Its name is no reduced case's.
  static FailingCase wholeCase(unsigned Bug, unsigned Form) {
    FailingCase Whole = reducedCase(Bug, Form);
    Whole.Seen.Shape = formatv("unreduced{0}{1}", Bug, Form);
    Whole.Case.Text += "; whole\n";
    return Whole;
  }

  static unsigned bugOf(const Finding &Found) {
    return StringRef(Found.best().Case.Text).split("; bug ").second[0] - '0';
  }

  std::string pathOf(unsigned Home) { return joinPath(Root, Twine(Home)); }

  std::unique_ptr<CampaignFolder> open(unsigned Home) {
    return must(
        CampaignFolder::open(pathOf(Home), CampaignFolder::Access::Create));
  }

  void run(unsigned Home) {
    auto Folder = open(Home);
    Ledger Known(*Folder, Folder->loadFindings(failOnDamage),
                 std::to_string(++Now), Toolchain());
    auto Document = [&](unsigned Bug, const std::optional<Finding> &Found) {
      Told[Home].LastFailed[Bug] = Now;
      if (Found)
        cantFail(writeGenerated(Folder->pathOf(*Found),
                                {{"issue.md", Found->best().Case.Text}},
                                IfEdited::Stays));
    };
    for (unsigned Count = Rng.below(3); Count--;) {
      unsigned Bug = Rng.below(Bugs), Form = Rng.below(2);
      std::optional<FailingCase> Reduced;
      if (Rng.chance(0.5))
        Reduced = reducedCase(Bug, Form);
      Document(Bug, must(Known.add(findingOf(wholeCase(Bug, Form), Reduced))));
    }
    while (Rng.chance(0.5))
      if (std::optional<Finding> Next = Known.takeUnreduced())
        Document(bugOf(*Next),
                 must(Known.setReduced(
                     Next->Id, reducedCase(bugOf(*Next), Rng.below(2)))));
    cantFail(Known.flush());
  }

  /// On an LLVM that has some of the bugs.
  void replay(unsigned Home) {
    auto Folder = open(Home);
    uint64_t Present = Rng.next();
    ++Now;
    for (Finding &Found : Folder->loadFindings(failOnDamage)) {
      bool Fails = (Present >> bugOf(Found)) & 1;
      Fails ? Found.markFailing() : Found.markFixed();
      if (!Fails)
        Told[Home].LastPassed[bugOf(Found)] = Now;
      cantFail(Folder->saveRecord(Found));
      if (Fails)
        Told[Home].LastFailed[bugOf(Found)] = Now;
    }
  }

  /// A fix may arrive at any moment of a merge, and all else has by its end.
  void merge(unsigned From, unsigned Into) {
    auto Tell = [&](auto Times) {
      for (auto [Bug, Time] : Told[From].*Times)
        (Told[Into].*Times)[Bug] = std::max((Told[Into].*Times)[Bug], Time);
    };
    Tell(&Knowledge::LastPassed);
    must(mergeFolders({pathOf(From)}, pathOf(Into), failOnDamage));
    Tell(&Knowledge::LastFailed);
    Told[Into].Notes.merge(std::set(Told[From].Notes));
  }

  void annotate(unsigned Home) {
    auto Folder = open(Home);
    for (const Finding &Found : Folder->loadFindings(failOnDamage)) {
      std::string Path = joinPath(Folder->pathOf(Found),
                                  Rng.chance(0.5) ? "issue.md" : "notes.tmp");
      if (auto Before = expectedToOptional(readFile(Path)))
        Told[Home].Notes.erase(*Before);
      cantFail(writeFile(
          Path, *Told[Home].Notes.insert(std::to_string(++Now)).first));
    }
  }

  Random Rng;
  const std::string Root;
  unsigned Now = 1000;
  Knowledge Told[Homes];
};

TEST_F(LedgerTest, NoSequenceOfStepsLosesABugOrANote) {
  unsigned Kills = 0;
  for (uint64_t Seed = 0; Seed < 12; ++Seed) {
    World Tested(Seed, joinPath(Root, Twine(Seed)));
    for (unsigned Step = 0; Step < 30; ++Step) {
      Tested.step();
      Tested.check();
      ASSERT_FALSE(HasFailure()) << "seed " << Seed << ", step " << Step;
    }
    Kills += Tested.Kills;
  }
  EXPECT_GT(Kills, 30U);
}

} // namespace
} // namespace iselfuzz
