#include "triage/reduce/Search.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Config/llvm-config.h"

namespace iselfuzz {
namespace {

TEST(SearchTest, NeverGivesUpAWrongBitForAnOpenOne) {
  if (LLVM_VERSION_MAJOR != 22)
    GTEST_SKIP() << "only LLVM 22 is known to drop these lanes";
  Judge TheJudge;
  TestCase Case{CaseKind::IR, "define <2 x bfloat> @f() {\n"
                              "  ret <2 x bfloat> zeroinitializer\n}"};
  auto Tested =
      must(TheJudge.prepare(Case, "f", testTarget("amdgcn"), {.Count = 1}));
  FailingCase Open =
      recordJudgement(*Tested, "f", Selector::GlobalISel, 0,
                      must(TheJudge.judge(*Tested, Selector::GlobalISel, 0,
                                          CompileMode::Quick)));
  ASSERT_TRUE(Open.Seen.restsOnOpenBits());
  ReduceOptions Options;
  EXPECT_TRUE(Search(Open, TheJudge, Options).test(Open, 0));

  FailingCase Certain = Open;
  Certain.Seen.miscompile()->RestsOnOpenBits = false;
  Search State(Certain, TheJudge, Options);
  EXPECT_FALSE(State.test(Open, 0));

  // A stored finding may not say which it is.
  ASSERT_FALSE(errorToBool(State.start()));
  EXPECT_TRUE(State.test(Open, 0));
}

} // namespace
} // namespace iselfuzz
