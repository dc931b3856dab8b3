#include "oracles/stages/PassCheck.h"
#include "oracles/stages/Turn.h"
#include "support/Random.h"
#include "target/ir/IRText.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FormatVariadic.h"

using namespace iselfuzz;
using testing::HasSubstr;

namespace {

class DAGCheckTest : public testing::Test {
protected:
  /// Compiles \p Compiled, and holds it to what \p Meant does.
  PassReport check(StringRef TargetName, StringRef Compiled, StringRef Meant,
                   unsigned OptLevel = 2) {
    TargetSpec Target = testTarget(TargetName);
    std::unique_ptr<Module> M = must(parseIR(Meant, "case", Context, &Target));
    const Function &F = *M->getFunction("f");
    std::vector<Trial> Trials = findTrials(F, Target.Semantics, 24).trials();
    return must(
        checkPasses({CaseKind::IR, Compiled.str()},
                    {Target, OptLevel, Selector::DAG, CompileMode::Quick}, F,
                    Trials, PassCheckMode::Detect, Checker));
  }
  PassReport check(StringRef TargetName, StringRef IR, unsigned OptLevel = 2) {
    return check(TargetName, IR, IR, OptLevel);
  }

  LLVMContext Context;
  Worker Checker;
};

constexpr StringLiteral Targets[] = {"x86_64", "aarch64", "riscv64", "amdgcn"};

std::string binary(StringRef Opcode, StringRef Ty) {
  return formatv(
      "define {1} @f({1} %a, {1} %b) {{\n %r = {0} {1} %a, %b\n ret {1} %r\n}",
      Opcode, Ty);
}

TEST_F(DAGCheckTest, FollowsArithmeticToTheSelector) {
  for (StringRef Target : Targets)
    for (StringRef Opcode : {"add", "mul", "ashr", "xor"})
      for (StringRef Ty :
           {"i8", "i19", "i64", "i128", "<4 x i32>", "<3 x i16>"}) {
        PassReport Report = check(Target, binary(Opcode, Ty));
        EXPECT_TRUE(Report.isClean())
            << Target.str() << binary(Opcode, Ty) << Report.Obstacle;
        EXPECT_EQ(Report.LastRightPass, "dag-combine2");
      }
}

TEST_F(DAGCheckTest, SeesThatADAGComputesSomethingElse) {
  for (StringRef Target : Targets)
    for (StringRef Ty : {"i8", "i128", "<4 x i32>"}) {
      PassReport Report = check(Target, binary("sub", Ty), binary("add", Ty));
      EXPECT_FALSE(Report.isClean()) << Target.str() << ' ' << Ty.str();
      EXPECT_EQ(Report.LastRightPass, "");
    }
}

/// The second block's DAG is built from what is known of the first one's last.
TEST_F(DAGCheckTest, FollowsValuesFromBlockToBlock) {
  for (StringRef Target : Targets)
    for (unsigned OptLevel : {0, 2}) {
      PassReport Report = check(Target, R"(
        define i32 @f(ptr %p, i32 %n) {
        entry:
          %first = load i8, ptr %p
          %count = and i32 %n, 7
          br label %loop
        loop:
          %i = phi i32 [%count, %entry], [%next, %loop]
          %sum = phi i32 [%n, %entry], [%more, %loop]
          %wide = zext i8 %first to i32
          %more = xor i32 %sum, %wide
          %next = add i32 %i, -1
          %done = icmp eq i32 %i, 0
          br i1 %done, label %exit, label %loop
        exit:
          ret i32 %more
        })",
                                OptLevel);
      EXPECT_TRUE(Report.isClean()) << Target.str() << ": " << Report.Obstacle;
    }
}

TEST_F(DAGCheckTest, FollowsAnArgumentThatOnlyAPhiReads) {
  PassReport Report = check("aarch64", R"(
    define i64 @f(i64 %a, i64 %b, i1 %which) {
    entry:
      br i1 %which, label %other, label %exit
    other:
      br label %exit
    exit:
      %r = phi i64 [%a, %entry], [%b, %other]
      ret i64 %r
    })",
                            /*OptLevel=*/0);
  EXPECT_TRUE(Report.isClean()) << Report.Obstacle;
}

TEST_F(DAGCheckTest, FollowsCallsOfFunctionsAndHelpers) {
  for (StringRef Target : {"x86_64", "aarch64", "riscv64"}) {
    PassReport Report = check(Target, R"(
      define i128 @f(i128 %a, i128 %b, [12 x i64] %many) {
        %q = udiv i128 %a, %b
        %last = call i64 @g([12 x i64] %many)
        %wide = zext i64 %last to i128
        %r = add i128 %q, %wide
        ret i128 %r
      }
      define internal i64 @g([12 x i64] %many) noinline {
        %last = extractvalue [12 x i64] %many, 11
        ret i64 %last
      })");
    EXPECT_TRUE(Report.isClean()) << Target.str() << ": " << Report.Obstacle;
  }
}

TEST_F(DAGCheckTest, AssumesNothingOfAMachineThatItDoesNotKnow) {
  // VE puts the low half of a register at offset 32.
  EXPECT_FALSE(check("ve", binary("sub", "i8")).Fault);
  // WebAssembly's calls have no sequence around them.
  EXPECT_FALSE(check("wasm32", R"(
    define void @f(i16 %x, ptr %p) {
      %unused = call i16 @g(i16 %x)
      store i8 1, ptr %p
      ret void
    }
    define internal i16 @g(i16 %x) { ret i16 %x })",
                     /*OptLevel=*/0)
                   .Fault);
}

TEST_F(DAGCheckTest, NamesTheNodeThatEndsTheCheck) {
  PassReport Report = check("x86_64", R"(
    define i64 @f(ptr %p, i64 %old, i64 %new) {
      %both = cmpxchg ptr %p, i64 %old, i64 %new monotonic monotonic
      %r = extractvalue { i64, i1 } %both, 0
      ret i64 %r
    })");
  EXPECT_FALSE(Report.Fault);
  EXPECT_THAT(Report.Obstacle, HasSubstr("X86ISD::LCMPXCHG"));
  EXPECT_NE(Report.LastRightPass, "");
}

TEST(TurnTest, FindsTheFirstWrongMomentAmongUnclearOnes) {
  Random Draw(1);
  for (unsigned Round = 0; Round != 500; ++Round) {
    int64_t Count = 2 + Draw.below(200), FirstWrong = 1 + Draw.below(Count - 1);
    std::vector<StageState> States;
    for (int64_t Index : seq(Count)) {
      bool IsKnown = Index % 4 == 0 || Index + 1 == FirstWrong ||
                     Index == FirstWrong || Draw.chance(0.5);
      States.push_back(!IsKnown             ? StageState::Unclear
                       : Index < FirstWrong ? StageState::Right
                                            : StageState::Wrong);
    }
    Turn Found = findTurn({0, Count - 1, true},
                          [&](int64_t First, int64_t Limit)
                              -> std::optional<std::pair<int64_t, StageState>> {
                            for (int64_t Index : seq(First, Limit))
                              if (States[Index] != StageState::Unclear)
                                return {{Index, States[Index]}};
                            return std::nullopt;
                          });
    EXPECT_EQ(Found.FirstWrong, FirstWrong);
    EXPECT_EQ(Found.LastRight, FirstWrong - 1);
  }
}

} // namespace
