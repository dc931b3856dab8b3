#include "support/Random.h"
#include "target/compile/Code.h"
#include "tests/unit/TestSupport.h"
#include "triage/compare/Baseline.h"
#include "triage/report/SideBySide.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {
namespace {

using Lines = std::vector<std::string>;

TEST(SideBySide, ShowsEachLineOnceAndInOrder) {
  Random Rng(1);
  auto Draw = [&] {
    Lines Drawn(Rng.below(8));
    for (std::string &Line : Drawn)
      Line = Rng.pick({"a", "b", "c"});
    return Drawn;
  };
  for (unsigned Round = 0; Round < 500; ++Round) {
    Lines Left = Draw(), Right = Draw(), ShownLeft, ShownRight;
    std::string Text = sideBySide("L", Left, "R", Right);
    for (StringRef Row : drop_begin(split(StringRef(Text).drop_back(), '\n'))) {
      char Mark = Row[3];
      if (Mark != '>')
        ShownLeft.emplace_back(Row.take_front());
      if (Mark != '<')
        ShownRight.emplace_back(Row.take_back());
      EXPECT_EQ(Mark == ' ', Row.front() == Row.back()) << Text;
    }
    EXPECT_EQ(ShownLeft, Left);
    EXPECT_EQ(ShownRight, Right);
  }
}

TEST(SideBySide, AlignsWhatFollowsAnInsertion) {
  EXPECT_EQ(sideBySide("L", Lines{"a", "c"}, "R", Lines{"a", "b", "c"}),
            "L     R\na     a\n   >  b\nc     c\n");
}

TEST(AssemblyListing, HasOnlyInstructionsAndBlocks) {
  AssemblyListing Code("\t.text\nf: # @f\n# %bb.0:\n\tsub\ta0, a0, a1 # note\n"
                       ".LBB0_1:\n\tadd\ta0, a0, a1\n.Lfunc_end0:\n",
                       "#");
  EXPECT_EQ(Code.Lines,
            (Lines{"f:", "  sub a0, a0, a1", ".LBB0_1:", "  add a0, a0, a1"}));
  EXPECT_EQ(Code.Mnemonics, (Lines{"add", "sub"}));
}

TEST(CodeDigest, SeesCalleesAndConstantsButNotFileNames) {
  Judge TheJudge;
  auto DigestOf = [&](StringRef File, StringRef Callee, StringRef Constant) {
    std::string Text = ("source_filename = \"" + File + "\"\ndeclare void @" +
                        Callee + "(double)\ndefine void @f() {\n  call void @" +
                        Callee + "(double " + Constant + ")\n  ret void\n}\n")
                           .str();
    CompileResult Compiled = must(TheJudge.Compile.compile(
        {CaseKind::IR, Text}, {.Target = testTarget("x86_64")}));
    EXPECT_GT(codeBytes(Compiled.Output), 0U);
    return codeDigest(Compiled.Output);
  };
  uint64_t Plain = DigestOf("a.ll", "g", "1.5");
  EXPECT_EQ(DigestOf("another.ll", "g", "1.5"), Plain);
  EXPECT_NE(DigestOf("a.ll", "h", "1.5"), Plain);
  EXPECT_NE(DigestOf("a.ll", "g", "2.5"), Plain);
}

} // namespace
} // namespace iselfuzz
