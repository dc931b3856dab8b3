#include "fuzzers/campaign/Shapes.h"
#include "fuzzers/campaign/RoundPrograms.h"
#include "target/coverage/SelectorBlocks.h"
#include "target/patterns/Trials.h"
#include "tests/unit/TestSupport.h"

namespace iselfuzz {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

constexpr StringLiteral Rotation = R"(define i32 @f(i32 %x) {
  %l = shl i32 %x, 5
  %h = lshr i32 %x, 27
  %r = or i32 %l, %h
  ret i32 %r
})";

constexpr StringLiteral BuriedRotation =
    R"(define i32 @f(i32 %a, i32 %b, i32 %c) {
  %q = udiv i32 %a, %b
  %p = sdiv i32 %q, %c
  %x = udiv i32 %p, %b
  %l = shl i32 %x, 5
  %h = lshr i32 %x, 27
  %o = or i32 %l, %h
  %s = udiv i32 %o, %c
  %t = sdiv i32 %s, %b
  %r = udiv i32 %t, %a
  ret i32 %r
})";

struct ShapesTest : testing::Test {
  Outcome judged(StringRef Text) {
    auto Rewrites =
        must(tryModules(Text.str(), FeatureKind::Rewrite, Target, Host));
    return {.Case = {CaseKind::IR, Text.str()},
            .Reached = Rewrites.front().value_or(Coverage())};
  }
  Round deal(unsigned Count) {
    Round Next{.Target = Target, .Seed = Rng.next(), .Count = Count};
    Known.deal(Next, 0, Rng);
    return Next;
  }

  TargetSpec Target = testTarget("aarch64:neon");
  Worker Host;
  Random Rng{1};
  Shapes Known{1};
};

TEST_F(ShapesTest, ACombineIsCutOutOfALargerProgram) {
  Outcome Whole = judged(BuriedRotation);
  ASSERT_THAT(Whole.Reached, Not(IsEmpty()));
  auto Cut = must(cutShapes(
      {std::make_shared<TestCase>(Whole.Case), Whole.Reached}, Target, Host));
  ASSERT_THAT(Cut, SizeIs(1));
  EXPECT_THAT(Cut[0].Case.Text,
              testing::AllOf(HasSubstr(" shl "), HasSubstr(" lshr "),
                             HasSubstr(" or "), Not(HasSubstr("div"))));
}

TEST_F(ShapesTest, ARoundHasItsCountWithNewShapesAmongTheMutants) {
  Known.learn(0, judged(BuriedRotation));
  EXPECT_FALSE(Known.hasAny(0));
  Known.learn(
      0, judged("define i8 @f(i8 %x) {\n  %r = udiv i8 %x, 8\n  ret i8 %r\n}"));
  ASSERT_TRUE(Known.hasAny(0));
  auto Programs = must(programsOf(deal(6), LLVM_VERSION_MAJOR, Host));
  ASSERT_THAT(Programs, SizeIs(6));
  EXPECT_THAT(Programs[0].Case.Text, HasSubstr(" or "));
  EXPECT_THAT(deal(6).ShapeSources, IsEmpty());
}

TEST_F(ShapesTest, MutantsLieOnBothSidesOfTheConditions) {
  Outcome Shape = judged(Rotation);
  Known.learn(0, Shape);
  unsigned Firing = 0;
  constexpr unsigned Count = 40;
  for (const Program &Each :
       must(programsOf(deal(Count), LLVM_VERSION_MAJOR, Host)))
    Firing +=
        std::ranges::includes(judged(Each.Case.Text).Reached, Shape.Reached);
  EXPECT_GT(Firing, Count / 10);
  EXPECT_LT(Firing, Count * 9 / 10);
}

TEST_F(ShapesTest, NeitherAFindingNorAKnownCombineIsKept) {
  Outcome Failing = judged(Rotation);
  Failing.IsFinding = true;
  Known.learn(0, Failing);
  EXPECT_FALSE(Known.hasAny(0));
  Known.learn(0, judged(Rotation));
  Known.learn(0, judged(BuriedRotation));
  EXPECT_THAT(deal(8).ShapeSources, IsEmpty());
}

#ifdef __x86_64__
TEST_F(ShapesTest, TheCompilersConstantsHoldTheMasksOfAByteSwap) {
  EXPECT_THAT(comparedConstants(Target), testing::Contains(0xff00));
}
#endif

} // namespace
} // namespace iselfuzz
