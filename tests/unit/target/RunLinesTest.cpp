#include "target/compile/RunLines.h"
#include "support/Random.h"
#include "target/compile/LiteralSed.h"
#include "target/compile/LlcCall.h"
#include "target/profile/LlcOptions.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A line for each RUN line that is passed over, then for each configuration.
static std::vector<std::string> describe(StringRef Text,
                                         const RunLineOverrides &Given = {},
                                         StringRef Path = "test.ll") {
  Worker Host;
  std::string File = Text.str() + "\ndefine void @f()";
  std::vector<std::string> Lines;
  auto PassOver = [&](unsigned Line, StringRef Why) {
    Lines.push_back(formatv("{0}: {1}", Line, Why));
  };
  for (const Configuration &Each : must(readRunLines(
           Path, File, "x86_64", Given, Toolchain::linked(), Host, PassOver))) {
    TargetSpec Target = Each.Target;
    Target.ABI.clear();
    Lines.push_back(formatv(
        "{0}: {1} -O{2} {3}{4}{5}{6}", Each.Line,
        join(targetFlags(Target), " "), Each.OptLevel, nameOf(Each.Which),
        Each.Tolerates.Selection ? "?" : "",
        Each.Tolerates.Verifier ? " unverified" : "",
        Each.Text ? StringRef(*Each.Text).split("\n=").second.split('\n').first
                  : ""));
  }
  return Lines;
}

TEST(RunLines, ReadsTheShellsForms) {
  EXPECT_THAT(
      describe("\xEF\xBB\xBF; RUN: llc -mtriple riscv64 -mattr=+m \\\r\n"
               ";; RUN:  -mattr '+a' --O3<%s 2>&1 | FileCheck %s\r\n"
               "# RUN: rm -f %t && env A=1 llc \"%s\" -o - -mattr -sse2 >%t\n"
               "// RUN: cat %s | llc -march=x86 -code-model small; true\n"
               "; RUN: llc -filetype=obj -mattr=-sse2 -print-after-all < %s\n"
               "; RUN: opt %s | FileCheck %s --check-prefix llc\n"
               "; END.\n; RUN: llc -O1 %s"),
      ElementsAre(
          "1: -mtriple=riscv64 -mattr=+m,+a -O3 dag",
          "3: -mtriple=x86_64 -mattr=-sse2 -O2 dag",
          "4: -mtriple=i386-unknown-unknown -code-model=small -O2 dag"));
}

TEST(RunLines, MakesLitsSubstitutions) {
  EXPECT_THAT(
      describe("; DEFINE: %{level} = -O1\n"
               "; DEFINE: %{run} = llc %{level} \\\n; DEFINE: < %s\n"
               "; RUN: %{run}\n; REDEFINE: %{level} = -O3\n"
               "; RUN: %if a %{ %{run} %} %else %{ llc %s %}\n"
               "; RUN: %if a %{ not %} llc -mattr=+avx %s\n"),
      ElementsAre("7: llc is expected to fail", "4: -mtriple=x86_64 -O1 dag",
                  "6: -mtriple=x86_64 -O3 dag", "6: -mtriple=x86_64 -O2 dag"));
  std::string Bomb = "; DEFINE: %{0} = x\n";
  for (unsigned Step = 1; Step < 60; ++Step)
    Bomb += "; DEFINE: %{" + utostr(Step) + "} = %{" + utostr(Step - 1) +
            "}%{" + utostr(Step - 1) + "}\n";
  EXPECT_THAT(describe(Bomb + "; RUN: llc %s %{59}"),
              ElementsAre("61: it is longer than 64 KiB"));
}

TEST(RunLines, ChoosesTheSelectorAsLlcDoes) {
  EXPECT_THAT(
      describe("; RUN: llc -O0 %s\n"
               "; RUN: llc -O0 %s -fast-isel=false -verify-machineinstrs=0\n"
               "; RUN: llc -O0 %s -mtriple=aarch64\n"
               "; RUN: llc -O0 %s -mtriple=riscv64\n"
               "; RUN: llc %s -global-isel -global-isel-abort=2\n"
               "; RUN: llc %s -global-isel -fast-isel -fast-isel-abort=1\n"
               "; RUN: llc %s -global-isel -O1 -stop-after=irtranslator\n"
               "; RUN: llc %s -global-isel -O3 -global-isel-abort=0\n"
               "; RUN: llc %s -global-isel -O3\n"),
      ElementsAre(
          "1: -mtriple=x86_64 -O0 fast",
          "2: -mtriple=x86_64 -O0 dag unverified",
          "3: -mtriple=aarch64 -O0 gisel?", "4: -mtriple=riscv64 -O0 dag",
          "5: -mtriple=x86_64 -O2 gisel?", "6: -mtriple=x86_64 -O2 fast",
          "7: -mtriple=x86_64 -O1 gisel?", "8: -mtriple=x86_64 -O3 gisel"));
  StringRef Run = "# RUN: llc -run-pass legalizer %s -o -\n";
  EXPECT_THAT(describe(Run.str() + "  %0 = G_IMPLICIT_DEF", {}, "a.mir"),
              ElementsAre("1: -mtriple=x86_64 -O2 gisel?"));
  EXPECT_THAT(describe(Run.str() + "  RET 0 ; G_ADD", {}, "a.mir"),
              ElementsAre("1: the MIR has no generic instruction"));
}

TEST(RunLines, PutsTheUsersOptionsFirst) {
  EXPECT_THAT(
      describe("; RUN: llc %s -mcpu=k8 -mattr=+avx -O3\n"
               "; RUN: llc %s -mattr=+avx -global-isel\n",
               {{.CPU = "nehalem", .Features = "+bmi"}, {1}, {Selector::Fast}}),
      ElementsAre("1: -mtriple=x86_64 -mcpu=nehalem -mattr=+avx,+bmi "
                  "-O1 fast"));
}

TEST(RunLines, SaysWhyALineIsPassedOver) {
  for (auto [Command, Why] :
       {std::pair<StringRef, StringRef>("not --crash llc %s", "expected to"),
        {"llc %s\n; XFAIL: *", "XFAIL"},
        {"opt -O2 %s | llc", "the output of opt"},
        {"opt -mtriple=riscv64 %s", "never llc"},
        {"llc %t.ll", "not the test"},
        {"llc %s @options", "not the test"},
        {"llc -O2", "does not read the test"},
        {"llc -help %s", "compiles nothing"},
        {"llc -run-pass=gc-lowering %s", "only some passes"},
        {"llc -load=a.so %s", "may name a file"},
        {"llc --load-pass-plugin a.so %s", "may name a file"},
        {"llc -basic-block-sections=blocks %s", "may name a file"},
        {"llc -exec-on-ir-change=true %s", "may name a file"},
        {"llc -no-such-option %s", "Unknown command line argument"},
        {"llc -mattr=+no-such %s", "unknown feature"},
        {"llc -O7 %s", "no level"},
        {"llc '%s", "not closed"},
        {"llc %s \\", "no RUN line follows"},
        {"sed -n p %s | llc", "the output of sed -n"},
        {"sed 's/a/b/w out' %s | llc", "more than replace"}})
    EXPECT_THAT(describe("; RUN: " + Command.str()),
                ElementsAre(HasSubstr(Why.str())));
  EXPECT_THAT(describe("; RUN: llc %s\n; XFAIL: target=lanai{{.*}}"),
              ElementsAre("1: -mtriple=x86_64 -O2 dag"));
}

TEST(RunLines, EditsTheTextAsSedWould) {
  EXPECT_THAT(describe("; RUN: sed 's/iN/i8/g' %s | llc\n"
                       "; RUN: sed -e s/iN/iM/ < %s | sed s,M,9, | llc\n"
                       "= iN iN"),
              ElementsAre("1: -mtriple=x86_64 -O2 dag i8 i8",
                          "2: -mtriple=x86_64 -O2 dag i9 iN"));
  EXPECT_EQ(must(applyLiteralSed(R"(s/a\./\{a\}/; s/b//g)", "a.a.b\nba.", 99)),
            "{a}a.\n{a}");
  for (StringRef Script : {"s/a.//", "s/a/&/", "s/\\(a\\)/\\1/", "s///", "1d",
                           "s/a/b", "s/a/b/e", "s/a/aaaa/g"})
    EXPECT_NE(errorOf(applyLiteralSed(Script, "aaa", 10)), "") << Script.str();
}

TEST(RunLines, LetsNoFileThroughInAnyOrderOfWords) {
  const StringRef Words[] = {"llc",      "%s",
                             "-o",       "secret",
                             "-load",    "--load=secret",
                             "<",        ">",
                             "|",        "'",
                             "\\",       "-o=secret",
                             "%if a %{", "%}",
                             "@secret",  "-stats-file",
                             "sed",      "-code-model=small",
                             "-mattr",   "2>&1",
                             "-O1",      "-info-output-file"};
  Random Dice(1);
  unsigned Calls = 0;
  for (unsigned Round = 0; Round < 5000; ++Round) {
    std::string Line = "; RUN: llc %s";
    for (unsigned Count = Dice.below(7); Count--;)
      Line += " " + Words[Dice.below(std::size(Words))].str();
    LitScript Script = LitScript::read(Line);
    for (const ShellPipeline &Each : Script.Lines.at(0).Pipelines)
      if (auto Call = expectedToOptional(LlcCall::read(Each)); Call && *Call) {
        ++Calls;
        erase((*Call)->Flags.LlcOptions, "-code-model=small");
        EXPECT_THAT((*Call)->Flags.LlcOptions, IsEmpty()) << Line;
      }
  }
  EXPECT_GT(Calls, 1000U);
}

} // namespace iselfuzz
