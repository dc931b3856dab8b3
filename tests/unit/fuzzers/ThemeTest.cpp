#include "fuzzers/mutate/Mutator.h"
#include "fuzzers/mutate/Siblings.h"
#include "oracles/judge/CaseFile.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"

#include <set>

using namespace iselfuzz;
using namespace testing;

namespace {

constexpr StringLiteral VectorTest = R"(
  declare void @sink(i32)
  define void @reversed(ptr %p, ptr %q, i32 %s) nounwind {
    %v = load <4 x i32>, ptr %p, align 16
    %i = insertelement <4 x i32> poison, i32 %s, i32 0
    %b = shufflevector <4 x i32> %i, <4 x i32> poison, <4 x i32> zeroinitializer
    %a = add nsw <4 x i32> %v, %b
    %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
    store <4 x i32> %r, ptr %q, align 16
    ret void
  }
  define <2 x double> @zipped(<2 x double> %x, <2 x double> %y, i32 signext %n) {
    call void @sink(i32 %n)
    %r = shufflevector <2 x double> %x, <2 x double> %y, <2 x i32> <i32 0, i32 2>
    ret <2 x double> %r
  }
  define <vscale x 4 x i32> @clamped(<vscale x 4 x i32> %x, i32 %s) {
    %i = insertelement <vscale x 4 x i32> poison, i32 %s, i32 0
    %b = shufflevector <vscale x 4 x i32> %i, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
    %r = call <vscale x 4 x i32> @llvm.ssub.sat.nxv4i32(<vscale x 4 x i32> %x, <vscale x 4 x i32> %b)
    ret <vscale x 4 x i32> %r
  }
  define <8 x i8> @narrowed(<8 x i16> %x) {
    %r = call <8 x i8> @llvm.aarch64.neon.sqshrn.v8i8(<8 x i16> %x, i32 3)
    ret <8 x i8> %r
  })";

constexpr StringLiteral ScalarTest = R"(
  define i64 @pick(ptr %p, i64 %y) {
    %x = load i32, ptr %p, align 4
    %c = icmp ult i32 %x, 100
    %w = zext i32 %x to i64
    %d = sub nuw nsw i64 %y, %w
    %r = select i1 %c, i64 %d, i64 %y
    ret i64 %r
  })";

constexpr StringLiteral MIRTest = R"(---
name: shifted
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $w0, $w1
    %0:_(s32) = COPY $w0
    %1:_(s32) = COPY $w1
    %2:_(s32) = G_CONSTANT i32 7
    %3:_(s32) = G_AND %0, %1
    %4:_(s32) = G_ASHR %3, %2(s32)
    $w0 = COPY %4
    RET_ReallyLR implicit $w0
...
)";

class ThemeTest : public Test {
protected:
  std::vector<ThemedCase> load(StringRef Text, StringRef Path = "test.ll") {
    CaseFile File;
    File.Path = Path;
    File.Whole = caseFromBytes(Text);
    return must(loadThemedCases(File, Target, /*OwnProcessor=*/false, Host));
  }

  /// One mutant of each of \p Parents, which all descend from \p Root.
  std::vector<Mutant> breed(const ThemedCase &Root, ArrayRef<Mutant> Parents) {
    std::vector<Mutation> Recipes;
    for (const Mutant &Parent : Parents)
      Recipes.push_back({&Parent.Case, Rng.next(), nullptr, &Root.About});
    return must(mutateCases(Recipes, {Target}, Host));
  }

  static std::vector<Mutant> copiesOf(const ThemedCase &Root, size_t Count) {
    Mutant Copy;
    Copy.Case = Root.Case;
    return {Count, Copy};
  }

  void expectKept(const ThemedCase &Root, const char *Spelling) {
    std::vector<Mutant> Line = copiesOf(Root, 12);
    unsigned Count = 0, Held = 0, Unchanged = 0;
    for (unsigned Generation = 0; Generation != 10; ++Generation) {
      Line = breed(Root, Line);
      for (const Mutant &Made : Line) {
        ++Count;
        Held += Matches(ContainsRegex(Spelling))(Made.Case.Text);
        Unchanged += Made.Edits.empty();
      }
    }
    EXPECT_GE(Held, 0.9 * Count) << Root.Name;
    EXPECT_LE(Unchanged, 0.05 * Count) << Root.Name;
  }

  TargetSpec Target = testTarget("aarch64:sve");
  Worker Host;
  Random Rng{1};
};

TEST_F(ThemeTest, IsWhatAFunctionHasBesideGlue) {
  std::vector<ThemedCase> Cases = load(VectorTest);
  ASSERT_THAT(Cases, SizeIs(4));
  EXPECT_EQ(Cases[0].Name, "reversed");
  const Motif Wanted[] = {{"shufflevector", "integer vectors"},
                          {"shufflevector", "float vectors"},
                          {"llvm.ssub.sat", "scalable integer vectors"},
                          {"llvm.aarch64.neon.sqshrn", "integer vectors"}};
  for (auto [Case, Only] : zip_equal(Cases, Wanted))
    EXPECT_THAT(Case.About.Motifs, ElementsAre(Only)) << Case.Name;
}

TEST_F(ThemeTest, FollowsTheWholeFileAndItsName) {
  auto Leader = [&](const std::string &Text, StringRef Path) {
    return load(Text, Path).front().About.Motifs.front().Operation;
  };
  EXPECT_EQ(Leader(ScalarTest.str(), "test.ll"), "select");
  EXPECT_EQ(Leader(ScalarTest.str(), "narrow-loads.ll"), "load");
  EXPECT_EQ(Leader(ScalarTest.str() + R"(
    define i8 @other(i8 %x, i8 %y) {
      %r = sub i8 %x, %y
      ret i8 %r
    })",
                   "test.ll"),
            "sub");
}

TEST_F(ThemeTest, LastsForGenerations) {
  const char *Spellings[] = {
      "shufflevector <[0-9]+ x i[0-9]+> %", "shufflevector <[0-9]+ x [a-hj-z]",
      "call <vscale .*@llvm.ssub.sat", "call .*sqshrn.v8i8.*, i32 3"};
  for (auto [Case, Spelling] : zip_equal(load(VectorTest), Spellings))
    expectKept(Case, Spelling);
  expectKept(load(MIRTest, "test.mir").front(), "G_ASHR");
}

TEST_F(ThemeTest, MutantsMakeEachNearestEdit) {
  auto Expect = [&](const ThemedCase &Root, ArrayRef<const char *> Wanted) {
    std::set<std::string> Texts;
    for (const Mutant &Made : breed(Root, copiesOf(Root, 500)))
      Texts.insert(Made.Case.Text);
    for (const char *Spelling : Wanted)
      EXPECT_TRUE(any_of(Texts, Matches(ContainsRegex(Spelling)))) << Spelling;
  };
  Expect(load(ScalarTest).front(),
         {"%x, 101", "%x, 99", "%x, 128", "%x, -100", "icmp slt", "icmp ule",
          "sext i32 %x", "add i64 %y, %w", "sub nuw i64", "zext nneg",
          "i64 %w, %y", "i64 %y, i64 %d", "store i64 %d", "load i16",
          "load volatile", "align 2", "getelementptr i8, ptr %p"});
  Expect(load(VectorTest)[1], {"<i32 poison, i32 2>", "<i32 0, i32 3>",
                               "<4 x double>", "<2 x float>"});
  Expect(load(MIRTest, "test.mir").front(), {"i32 8", "i32 6", "G_LSHR", "G_OR",
                                             "exact", "G_AND %1, %0", "G_XOR"});
}

TEST_F(ThemeTest, IsNotFoldedAway) {
  ThemedCase Root = load(R"(
    define i8 @rotated(i8 %x, i8 %y) {
      %r = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 1)
      ret i8 %r
    })")
                        .front();
  for (const Mutant &Made : breed(Root, copiesOf(Root, 100)))
    EXPECT_THAT(Made.Case.Text, Not(ContainsRegex("fshl.i8.*, i8 (0|8)\\)")));
}

TEST_F(ThemeTest, IsNeverTradedForAFreshProgram) {
  ThemedCase Root = load(ScalarTest).front();
  Root.About = {{{"llvm.aarch64.crc32b", "integers"}}};
  for (const Mutant &Made : breed(Root, copiesOf(Root, 3))) {
    EXPECT_EQ(Made.Case.Text, Root.Case.Text);
    EXPECT_THAT(Made.Edits, IsEmpty());
  }
}

TEST(SiblingsTest, AreOperationsThatExist) {
  EXPECT_THAT(siblingsOf("llvm.ssub.sat"),
              UnorderedElementsAre("llvm.usub.sat", "llvm.sadd.sat"));
  EXPECT_THAT(siblingsOf("G_ZEXT"), UnorderedElementsAre("G_SEXT", "G_ANYEXT"));
  EXPECT_THAT(siblingsOf("shufflevector"), IsEmpty());
  EXPECT_THAT(siblingsOf("llvm.aarch64.neon.smax"), IsEmpty());
}

} // namespace
