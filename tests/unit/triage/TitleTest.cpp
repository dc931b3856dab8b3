// Titles, and the drafts that they head.

#include "triage/title/Title.h"
#include "oracles/core/Effect.h"
#include "oracles/judge/Topic.h"
#include "tests/unit/TestSupport.h"
#include "triage/evidence/Documents.h"
#include "triage/evidence/Upstream.h"

#include "llvm/IR/DerivedTypes.h"

namespace iselfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

/// Of 32-bit lanes.
RefValue valueOf(Type *Element, ArrayRef<uint32_t> Lanes) {
  RefValue Made{Lanes.size() == 1 ? Element
                                  : FixedVectorType::get(Element, Lanes.size()),
                {}};
  for (uint32_t Bits : Lanes)
    Made.Lanes.push_back(Lane::exactly(APInt(32, Bits)));
  return Made;
}

TEST(Effect, OfFloats) {
  LLVMContext Context;
  auto Effect = [Ty = Type::getFloatTy(Context)](ArrayRef<uint32_t> Right,
                                                 ArrayRef<uint32_t> Wrong) {
    return describeEffect(valueOf(Ty, Right), valueOf(Ty, Wrong));
  };
  constexpr uint32_t Sign = 1U << 31, One = 0x3F800000, Infinity = 0x7F800000,
                     Quiet = 0x7FC00001, Signalling = 0x7F800001;
  EXPECT_EQ(Effect(Sign, 0U), "loses the sign of zero");
  EXPECT_EQ(Effect(0U, Sign), "gives -0.0 for +0.0");
  EXPECT_EQ(Effect(One, One | Sign), "gives the wrong sign");
  EXPECT_EQ(Effect(Signalling, Quiet), "quiets a signalling NaN");
  EXPECT_EQ(Effect(Quiet, Quiet | Sign), "gives a NaN of the wrong sign");
  EXPECT_EQ(Effect(One, Quiet), "gives NaN for a number");
  EXPECT_EQ(Effect(Quiet, One), "gives a number for NaN");
  EXPECT_EQ(Effect(Infinity, One), "gives a finite number for infinity");
  EXPECT_EQ(Effect(1U, 0U), "flushes a denormal to zero");
  EXPECT_EQ(Effect(One, One - 1), "is off by one in the last place");
  EXPECT_EQ(Effect(One, One + 2), "gives a wrong result");
  EXPECT_EQ(Effect({Sign, Sign}, {0, 0}), "loses the sign of zero");
  EXPECT_EQ(Effect({Sign, One}, {0, Quiet}), "gives a wrong result");
}

TEST(Effect, OfIntegersAndLanes) {
  LLVMContext Context;
  Type *Ty = Type::getInt32Ty(Context);
  auto Effect = [&](ArrayRef<uint32_t> Right, ArrayRef<uint32_t> Wrong) {
    return describeEffect(valueOf(Ty, Right), valueOf(Ty, Wrong));
  };
  EXPECT_EQ(Effect(0xFFFF8000U, 0x8000U), "gets the high bits wrong");
  EXPECT_EQ(Effect(7U, 8U), "is off by one");
  EXPECT_EQ(Effect(0U, 1U), "gives a wrong result");
  EXPECT_EQ(Effect({1, 5, 9}, {5, 1, 9}), "puts lanes in the wrong order");
  EXPECT_EQ(Effect({1, 5, 9}, {1, 9, 9}), "gets one lane wrong");

  // A stage of the compiler gives values that are as loose as the reference's.
  RefValue Right = valueOf(Ty, {1, 5}), Wrong{nullptr, Right.Lanes};
  Wrong.Lanes[0] = Lane::poison(32);
  EXPECT_EQ(describeEffect(Right, Wrong), "becomes poison");
  Right.Lanes[0] = Lane::poison(32);
  Wrong.Lanes[1] = Lane::partly(APInt(32, 5), APInt(32, 0xF0));
  EXPECT_EQ(describeEffect(Right, Wrong), "leaves bits undefined");
}

std::string topic(StringRef Body) {
  LLVMContext Context;
  auto M = parseTestModule(
      ("define void @f(i32 %x, half %h, ptr %p) {\n" + Body + "\nret void\n}")
          .str(),
      Context);
  return topicOf(*M->getFunction("f"));
}

TEST(Topic, NamesTheTellingOperations) {
  EXPECT_EQ(topic("%a = freeze half %h"), "freeze of half");
  EXPECT_EQ(topic("%a = sitofp i32 %x to bfloat"), "sitofp from i32 to bfloat");
  EXPECT_EQ(topic("%a = load <12 x i14>, ptr %p\n%b = add <12 x i14> %a, %a"),
            "load of <12 x i14>");
  EXPECT_EQ(topic("%a = mul i32 %x, 3\n%b = zext i32 %a to i64\n"
                  "%c = sub i64 1, %b\nstore i64 %c, ptr %p"),
            "sub of mul");
  EXPECT_EQ(topic("%a = fadd half %h, %h\n%b = fneg half %a"),
            "fneg of fadd on half");
  // "Of" is only for an operand.
  EXPECT_EQ(topic("%a = mul i32 %x, 3\n%b = sub i32 1, %x"),
            "code with sub and mul");
  EXPECT_EQ(topic("%a = mul i32 %x, 3\n%b = sub i32 1, %a\n%c = or i32 %b, 1\n"
                  "%d = shl i32 %c, 1"),
            "code with shl, or and 2 more operations");
  EXPECT_EQ(topic(""), "passing half");
}

TEST(Topic, OfMIR) {
  EXPECT_EQ(topicOfMIR(R"(name: f
body: |
  bb.0:
    %0:_(s64) = COPY $x0
    %1:_(s33) = G_TRUNC %0
    %2:_(s33) = G_CONSTANT i33 1
    %3:_(s33) = nsw G_ADD %1, %2
    %4:_(s33) = G_CTLZ %3(s33)
    %5:_(s64) = G_ANYEXT %4
    $x0 = COPY %5
)"),
            "G_CTLZ of G_ADD on s33");
}

Finding unrunFinding() {
  Finding Found{.Name = *Signature::parse("miscompile amdgcn dag: [add]")};
  Found.Original.Case.Text = "define i32 @f(i32 %x) {\n"
                             "  %r = add i32 %x, 12345\n  ret i32 %r\n}\n";
  Found.Original.Target = testTarget("amdgcn");
  Found.Original.Seen.Outcome =
      Miscompile{.Input = "i32 1", .Expected = "i32 12346", .Actual = "i32 0"};
  return Found;
}

TEST(Title, OfAFindingWithoutTopicOrEffect) {
  FailingCase Old = unrunFinding().Original;
  Old.Seen.Shape = "vector fcmp select";
  Old.Seen.miscompile()->Actual = "fault: SIGSEGV";
  EXPECT_EQ(titleOf(Old).str(),
            "[AMDGPU] vector code with fcmp, select faults");
}

TEST(Title, OnlyMarkupIsQuoted) {
  EXPECT_EQ((Title{"[X86]", "G_LOAD of <2 x s8> faults"}.markdown()),
            "[X86] G_LOAD of <2 x s8> faults");
  for (StringRef Text : {"<img src=x>", "a *b*", "_a_", "@name", "[a](b)"})
    EXPECT_EQ((Title{"[X86]", Text.str()}.markdown()),
              "[X86] `" + Text.str() + "`");
}

TEST(Draft, ShowsTheGuiltyStep) {
  Finding Found = unrunFinding();
  Found.Original.Seen.Topic = "add of i32";
  Miscompile &Wrong = *Found.Original.Seen.miscompile();
  Wrong.Effect = "gives zero";
  Wrong.Garbage = "argument 1 is dirty";
  Wrong.Blamed = {.Pass = "dag-combine",
                  .Steps = {{.Opcode = "add"}},
                  .Basis = Grounds::Comparison,
                  .Maker = "DAGCombiner::visitADD",
                  .Before = "t3: i32 = add t1, t2\nt4: i32 = freeze t3",
                  .After = "t5: i32 = Constant<0>",
                  .Workaround = "-combiner-disabled"};
  Facts Known{.Found = Found,
              .Failing = Found.best(),
              .Upstream = {"https://example.org/1"}};
  EXPECT_THAT(issueDraft(Known),
              StartsWith("# [AMDGPU] add of i32 gives zero\n"));
  EXPECT_THAT(issueDraft(Known), Not(HasSubstr("when it is run")));
  for (const std::string &Text : {issueDraft(Known), summary(Known)})
    for (const char *Part :
         {"dag-combine", "DAGCombiner::visitADD", "right before this step",
          "t4: i32 = freeze t3\n", "Constant<0>", "-combiner-disabled",
          "argument 1 is dirty", "https://example.org/1"})
      EXPECT_THAT(Text, HasSubstr(Part));
}

TEST(Upstream, LinksOnlyTheSameVariant) {
  KnownFailures Reports = must(KnownFailures::parse(
      "format: 1\nsignature: miscompile any dag: [add] {i8}\nlink: https://a",
      "list"));
  auto Links = [&](StringRef Name) {
    return likelyReports(Signature::parse(Name).value(), Reports);
  };
  EXPECT_THAT(Links("miscompile any dag: [add] {i8}"),
              ElementsAre("https://a"));
  EXPECT_THAT(Links("miscompile any dag: [add] {i16}"), IsEmpty());
}

TEST(Upstream, EachInstalledEntryIsFound) {
  ASSERT_THAT(upstreamReports().entries(), Not(IsEmpty()));
  for (const KnownFailures::Entry &Each : upstreamReports().entries())
    EXPECT_THAT(likelyReports(Signature::parse(Each.Pattern).value()),
                testing::Contains(Each.Link));
}

} // namespace
} // namespace iselfuzz
