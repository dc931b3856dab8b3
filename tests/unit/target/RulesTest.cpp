#include "target/compile/Compiler.h"
#include "target/coverage/PatternCensus.h"
#include "target/coverage/RuleTable.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TestCase function(StringRef Body, StringRef Type = "i32") {
  return {
      CaseKind::IR,
      formatv(
          "define {0} @f({0} %a, {0} %b, {0} %c) {{\n{1}\n  ret {0} %r\n}\n",
          Type, Body)};
}

constexpr StringLiteral MultiplyAdd =
    "%m = mul i32 %a, %b\n%r = add i32 %m, %c";

struct Rules : testing::Test {
  CompileResult compile(const TestCase &Case, Probing Probes) {
    return must(Linked.compile(Case, {.Target = Target,
                                      .Which = Selector::GlobalISel,
                                      .Mode = CompileMode::Quick,
                                      .Probes = Probes}));
  }
  Coverage fired(FeatureKind Kind, const TestCase &Case) {
    return unfiredPatterns(Kind, compile(Case, Probing::Selection).Reached, {});
  }
  std::string describe(const Coverage &Fired) {
    std::string Text;
    for (const PatternGroup &Group :
         must(describePatterns(Fired, Target, 8, Host)))
      Text += Group.Root + ": " + join(Group.Examples, "\n") + "\n";
    return Text;
  }

  TargetSpec Target = testTarget("aarch64:neon");
  Worker Host;
  Compiler Linked{Toolchain::linked(), Host};
};

TEST_F(Rules, TheOneThatSelectsIsNamed) {
  Coverage Fired = fired(FeatureKind::SelectionRule,
                         function("%r = udiv i64 %a, %b", "i64"));
  EXPECT_THAT(
      describe(Fired),
      testing::MatchesRegex(
          R"(G_UDIV: \(G_UDIV:[si]64 \?:[si]64, \?:[si]64\) -> UDIVXr  \[before [0-9]+\]
)"));
}

TEST_F(Rules, OneWhoseCodeRefusesHasNotFired) {
  // The rule that makes a shift is tried on each multiplication.
  EXPECT_THAT(describe(fired(FeatureKind::CombinerRule,
                             function("%r = mul i32 %a, 8"))),
              HasSubstr("G_MUL in aarch64-prelegalizer-combiner"));
  EXPECT_THAT(fired(FeatureKind::CombinerRule, function("%r = mul i32 %a, %b")),
              IsEmpty());
}

TEST_F(Rules, OnlyThoseOfTheFeaturesAreAllowed) {
  TestCase HalfSum = function("%r = fadd half %a, %b", "half");
  Coverage Plain = must(allowedPatterns(Target, Selector::GlobalISel, Host));
  EXPECT_TRUE(
      std::ranges::includes(Plain, fired(FeatureKind::SelectionRule, HalfSum)));
  Target.Features += ",+fullfp16";
  Coverage Native = fired(FeatureKind::SelectionRule, HalfSum);
  ASSERT_THAT(Native, Not(IsEmpty()));
  EXPECT_FALSE(std::ranges::includes(Plain, Native));
  EXPECT_TRUE(std::ranges::includes(
      must(allowedPatterns(Target, Selector::GlobalISel, Host)), Native));
}

TEST_F(Rules, MarksAndACensusLeaveTheCodeAsItIs) {
  for (StringRef Name : {"aarch64:neon", "riscv64:gc", "x86_64:baseline"}) {
    Target = testTarget(Name);
    for (StringRef Body : {MultiplyAdd.data(), "%r = udiv i32 %a, 10",
                           "%s = sub i32 0, %a\n%r = add i32 %s, %b"}) {
      Host.retire();
      std::string Plain = compile(function(Body), Probing::None).Output;
      ASSERT_NE(Plain, "") << Name.str() << Body.str();
      EXPECT_THAT(must(allowedPatterns(Target, Selector::GlobalISel, Host)),
                  Not(IsEmpty()));
      EXPECT_TRUE(compile(function(Body), Probing::Selection).Output == Plain);
      EXPECT_TRUE(compile(function(Body), Probing::None).Output == Plain);
    }
  }
}

TEST(RuleTable, GivesEachRuleTheChecksOfItsGroup) {
  std::vector<uint8_t> Table;
  writeStep(Table, GIM_Try, {28});
  writeStep(Table, GIM_CheckOpcode, {0, 77});
  writeStep(Table, GIM_Try, {18});
  writeStep(Table, GIM_CheckSimplePredicate, {5});
  writeStep(Table, GIR_Done);
  writeStep(Table, GIM_Try, {27});
  writeStep(Table, GIM_CheckHasOneUse, {300});
  writeStep(Table, GIR_Done);
  writeStep(Table, GIM_Reject);
  writeStep(Table, GIM_Reject);
  std::vector<std::optional<unsigned>> Numbers;
  auto Note = [&](RuleSteps Rule) {
    EXPECT_EQ(Rule[1].Operands[1], 77U);
    Numbers.push_back(combinerNumberOf(Rule));
  };
  EXPECT_EQ(forEachRule(Table.data(), Note), Table.size());
  EXPECT_THAT(Numbers, ElementsAre(4, std::nullopt));

  Table.back() = GIU_NumOpcodes;
  EXPECT_EQ(forEachRule(Table.data(), Note), std::nullopt);
}

} // namespace
} // namespace iselfuzz
