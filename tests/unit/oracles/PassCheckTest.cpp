#include "oracles/stages/PassCheck.h"
#include "oracles/lift/LiftCase.h"
#include "target/ir/IRText.h"
#include "tests/unit/TestSupport.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace iselfuzz;
using testing::HasSubstr;

namespace {

using Sabotage = function_ref<void(MachineInstr &)>;

class PassCheckTest : public testing::Test {
protected:
  void load(StringRef TargetName, const TestCase &Case) {
    Question.Case = Case;
    Question.Name = "f";
    Question.Target = testTarget(TargetName);
    Options = {Question.Target, 2, Selector::GlobalISel, CompileMode::Quick};
    std::string IR = Case.Text;
    if (Case.Kind == CaseKind::MIR)
      IR = must(liftCase(Case, Question.Target, Checker)).at(0).IR;
    M = must(parseIR(IR, "case", Context, &Question.Target));
    Question.Trials =
        findTrials(*M->getFunction("f"), Question.Target.Semantics, 32)
            .trials();
  }
  void load(StringRef TargetName, StringRef IR) {
    load(TargetName, TestCase{CaseKind::IR, IR.str()});
  }

  PassReport check(PassCheckMode Mode = PassCheckMode::Detect) {
    return must(checkPasses(Question.Case, Options, *M->getFunction("f"),
                            Question.Trials, Mode, Checker));
  }

  /// As if \p Pass had also done \p Harm to each instruction with \p Opcode.
  PassReport checkSabotaged(StringRef Pass, unsigned Opcode, Sabotage Harm,
                            PassCheckMode Mode = PassCheckMode::Detect) {
    Question.Mode = Mode;
    auto Compile = [&](const TestCase &Case, PassObserver Observer,
                       IRObserver OfIR) {
      auto Spoil = [&](StringRef Done, MachineFunction &MF) {
        for (MachineBasicBlock &Block : MF)
          for (MachineInstr &MI : Block)
            if (Done == Pass && MI.getOpcode() == Opcode)
              Harm(MI);
        return Observer(Done, MF);
      };
      return compileInProcess(Case, Options, Spoil, OfIR);
    };
    PassReport Report = must(checkMIRInProcess(Question, Compile));
    if (Report.Fault)
      Report.Fault->Blamed.Steps = Report.Fault->Made.Steps;
    return Report;
  }

  template <unsigned Opcode> static void turnInto(MachineInstr &MI) {
    MI.setDesc(MI.getMF()->getSubtarget().getInstrInfo()->get(Opcode));
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  PassQuestion Question;
  CompileOptions Options;
  Worker Checker;
};

constexpr StringLiteral OddShift = R"(
  define i32 @f(i32 %a, i32 %b) {
    %x = trunc i32 %a to i19
    %y = trunc i32 %b to i19
    %n = and i19 %y, 15
    %s = ashr i19 %x, %n
    %r = zext i19 %s to i32
    ret i32 %r
  })";

TEST_F(PassCheckTest, CatchesAFaultInTheLegalizerWithoutHardware) {
  load("amdgcn", OddShift);
  PassReport Sound = check();
  EXPECT_TRUE(Sound.isClean()) << Sound.Obstacle;
  EXPECT_EQ(Sound.Compared, Question.Trials.size());

  PassReport Report = checkSabotaged("legalizer", TargetOpcode::G_ASHR,
                                     turnInto<TargetOpcode::G_LSHR>);
  ASSERT_TRUE(Report.Fault);
  EXPECT_EQ(Report.Fault->Blamed.Pass, "legalizer");
  EXPECT_THAT(printSteps(Report.Fault->Blamed.Steps),
              testing::MatchesRegex("G_ASHR [is]32 -> G_LSHR [is]32"));
  EXPECT_EQ(Report.Fault->What.Expected,
            formatValue(Question.Trials[Report.Fault->Trial].Reference.Result));
  EXPECT_NE(Report.Fault->What.Actual, Report.Fault->What.Expected);
  EXPECT_THAT(Report.Fault->Before, HasSubstr("G_ASHR"));
  EXPECT_THAT(Report.Fault->After, HasSubstr("G_LSHR"));
  EXPECT_NE(Report.LastRightPass, "");
}

TEST_F(PassCheckTest, FillsOpenBitsWithHostileValues) {
  load("aarch64", "define i64 @f(i32 %a) {\n"
                  "  %r = zext i32 %a to i64\n  ret i64 %r\n}");
  PassReport Report = checkSabotaged("irtranslator", TargetOpcode::G_ZEXT,
                                     turnInto<TargetOpcode::G_ANYEXT>);
  ASSERT_TRUE(Report.Fault);
  EXPECT_EQ(Report.Fault->Blamed.Pass, "irtranslator");
  EXPECT_TRUE(Report.Fault->What.RestsOnOpenBits);
}

TEST_F(PassCheckTest, PrefersAnInputThatIsWrongWhateverTheOpenBitsAre) {
  load("aarch64", "define i64 @f(i32 %a, i32 %b) {\n"
                  "  %x = sub i32 %a, %b\n  %r = zext i32 %x to i64\n"
                  "  ret i64 %r\n}");
  // The upper half is left open, and the lower is right if nothing is taken.
  auto Spoil = [](MachineInstr &MI) {
    turnInto<TargetOpcode::G_ADD>(MI);
    turnInto<TargetOpcode::G_ANYEXT>(*MI.getNextNode());
  };
  auto TakesNothing = [](const Trial &Each) {
    return Each.Input.Arguments[1].Lanes[0].Bits.shl(1).isZero();
  };
  ASSERT_NE(std::stable_partition(Question.Trials.begin(),
                                  Question.Trials.end(), TakesNothing),
            Question.Trials.begin());
  PassReport Report =
      checkSabotaged("irtranslator", TargetOpcode::G_SUB, Spoil);
  ASSERT_TRUE(Report.Fault);
  EXPECT_FALSE(Report.Fault->What.RestsOnOpenBits);
  EXPECT_FALSE(TakesNothing(Question.Trials[Report.Fault->Trial]));
}

TEST_F(PassCheckTest, SparesOpenBitsThatALaterPassSettlesRightly) {
  load("aarch64", "define i64 @f(i64 %a) {\n"
                  "  %x = trunc i64 %a to i8\n  %r = zext i8 %x to i64\n"
                  "  ret i64 %r\n}");
  // The combiner makes %a of it.
  auto Check = [&] {
    return checkSabotaged("irtranslator", TargetOpcode::G_ZEXT,
                          turnInto<TargetOpcode::G_ANYEXT>);
  };
  PassReport Report = Check();
  ASSERT_TRUE(Report.Fault);
  EXPECT_EQ(Report.Fault->Blamed.Pass, "irtranslator");

  erase_if(Question.Trials, [](const Trial &Each) {
    return !Each.Input.Arguments[0].Lanes[0].Bits.isIntN(8);
  });
  ASSERT_FALSE(Question.Trials.empty());
  EXPECT_TRUE(Check().isClean());
}

TEST_F(PassCheckTest, ComparesMemory) {
  load("amdgcn", R"(
    define void @f(ptr addrspace(1) %p, i32 %a) {
      %old = load i32, ptr addrspace(1) %p
      %new = add i32 %old, %a
      store i32 %new, ptr addrspace(1) %p
      ret void
    })");
  StringRef Pass = LLVM_VERSION_MAJOR >= 20 && LLVM_VERSION_MAJOR <= 22
                       ? "regbankselect"
                       : "amdgpu-regbankselect";
  PassReport Report =
      checkSabotaged(Pass, TargetOpcode::G_ADD, turnInto<TargetOpcode::G_SUB>);
  ASSERT_TRUE(Report.Fault);
  EXPECT_EQ(Report.Fault->Blamed.Pass, Pass);
  EXPECT_THAT(Report.Fault->What.Actual, HasSubstr("buffer 0"));
  EXPECT_THAT(printSteps(Report.Fault->Blamed.Steps),
              testing::MatchesRegex("G_ADD [is]32 -> G_SUB [is]32"));
}

TEST_F(PassCheckTest, BlamesAFlagOnlyOnceExecutionHasFailed) {
  load("aarch64", "define i32 @f(i32 %a, i32 %b) {\n"
                  "  %r = add i32 %a, %b\n  ret i32 %r\n}");
  auto Promise = [](MachineInstr &MI) { MI.setFlag(MachineInstr::NoUWrap); };
  EXPECT_TRUE(
      checkSabotaged("legalizer", TargetOpcode::G_ADD, Promise).isClean());
  PassReport Report = checkSabotaged("legalizer", TargetOpcode::G_ADD, Promise,
                                     PassCheckMode::Blame);
  ASSERT_TRUE(Report.Fault);
  EXPECT_EQ(Report.Fault->Blamed.Pass, "legalizer");
  EXPECT_FALSE(Report.Fault->IsConcrete);
  EXPECT_EQ(Report.Fault->What.Actual, "i32 poison");
}

TEST_F(PassCheckTest, SparesAFlagThatAWidenedAddKeeps) {
  load("aarch64", "define i14 @f(i14 %a, i14 %b) {\n"
                  "  %r = add nsw i14 %a, %b\n  ret i14 %r\n}");
  EXPECT_TRUE(check(PassCheckMode::Blame).isClean());
  PassReport Report =
      checkSabotaged("regbankselect", TargetOpcode::G_ADD,
                     turnInto<TargetOpcode::G_SUB>, PassCheckMode::Blame);
  ASSERT_TRUE(Report.Fault);
  EXPECT_EQ(Report.Fault->Blamed.Pass, "regbankselect");
}

TEST_F(PassCheckTest, NamesThePassOfKnownMiscompiles) {
  // The selector gets the carry wrong, so every generic stage is right.
  load("x86_64", "define i128 @f(i128 %a, i128 %b) {\n"
                 "  %s = add i128 %a, %b\n  ret i128 %s\n}");
  EXPECT_TRUE(check(PassCheckMode::Blame).isClean());

  load("aarch64", R"(
    define i32 @f(i32 %a, i32 %b) {
      %wrap = sub i32 %b, %a
      %exact = sub nsw i32 %b, %a
      %d = select i1 false, i32 %exact, i32 %wrap
      %pos = icmp sgt i32 %d, 0
      %r = select i1 %pos, i32 5, i32 9
      ret i32 %r
    })");
  EXPECT_TRUE(check().isClean());
  PassReport Report = check(PassCheckMode::Blame);
  if (LLVM_VERSION_MAJOR == 22) {
    ASSERT_TRUE(Report.Fault);
    EXPECT_EQ(Report.Fault->Blamed.Pass, "aarch64-prelegalizer-combiner");
  }
}

TEST_F(PassCheckTest, ChecksHandWrittenMIR) {
  load("aarch64", TestCase{CaseKind::MIR, R"(---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $w0, $w1
    %b:_(s32) = COPY $w1
    %a:_(s32) = COPY $w0
    %r:_(s32) = G_UADDSAT %a, %b
    $w0 = COPY %r
    RET_ReallyLR implicit $w0
...
)"});
  PassReport Report = check();
  EXPECT_TRUE(Report.isClean()) << Report.Obstacle;
}

TEST_F(PassCheckTest, NamesTheOpcodeThatEndsTheCheck) {
  load("amdgcn", "define float @f(float %a, float %b) {\n"
                 "  %r = fdiv float %a, %b\n  ret float %r\n}");
  PassReport Report = check();
  EXPECT_FALSE(Report.Fault);
  EXPECT_THAT(Report.Obstacle, HasSubstr("llvm.amdgcn."));
  EXPECT_NE(Report.LastRightPass, "");
}

TEST_F(PassCheckTest, FollowsBranchesTablesAndHelpers) {
  for (StringRef Target : {"x86_64", "aarch64", "riscv64", "amdgcn"}) {
    load(Target, R"(
      define i32 @f(i32 %a, i32 %n) {
      entry:
        %count = and i32 %n, 7
        br label %loop
      loop:
        %i = phi i32 [%count, %entry], [%next, %join]
        %v = phi i32 [%a, %entry], [%w, %join]
        %odd = trunc i32 %v to i1
        br i1 %odd, label %up, label %join
      up:
        %thrice = mul i32 %v, 3
        br label %join
      join:
        %u = phi i32 [%thrice, %up], [%v, %loop]
        %w = lshr i32 %u, 1
        %next = add i32 %i, -1
        %done = icmp eq i32 %i, 0
        br i1 %done, label %exit, label %loop
      exit:
        ret i32 %w
      })");
    PassReport Report = check();
    EXPECT_TRUE(Report.isClean()) << Target.str() << ": " << Report.Obstacle;
  }
  load("aarch64", R"(
    define i128 @f(i128 %a, i128 %b, i2 %k) {
      switch i2 %k, label %d [i2 0, label %x  i2 1, label %y  i2 2, label %z]
    x: %q = udiv i128 %a, %b
       ret i128 %q
    y: %r = srem i128 %a, %b
       ret i128 %r
    z: ret i128 %b
    d: ret i128 %a
    })");
  PassReport Report = check();
  EXPECT_FALSE(Report.Fault);
  // LLVM 19 cannot legalize it.
  EXPECT_TRUE(Report.isClean() || LLVM_VERSION_MAJOR < 22) << Report.Obstacle;
}

/// Whatever the type, a value that goes in must come out: through registers,
/// the stack and memory for the result.
TEST_F(PassCheckTest, UndoesEachCallingConvention) {
  for (StringRef Target : {"x86_64", "aarch64", "riscv64", "amdgcn"}) {
    unsigned Checked = 0;
    for (StringRef Ty :
         {"i1", "i8", "i48", "i128", "half", "double", "ptr", "<4 x i32>",
          "<3 x i16>", "{ i8, float }", "[9 x i64]"}) {
      for (StringRef Before : {"", "[33 x i32] %first, "}) {
        load(Target,
             formatv("define {0} @f({1}{0} %v) {{ ret {0} %v }", Ty, Before)
                 .str());
        auto Answer =
            checkPasses(Question.Case, Options, *M->getFunction("f"),
                        Question.Trials, PassCheckMode::Detect, Checker);
        // LLVM 19 crashes on some of these.
        if (LLVM_VERSION_MAJOR < 22 && Answer.errorIsA<WorkerDeath>()) {
          consumeError(Answer.takeError());
          continue;
        }
        PassReport Report = must(std::move(Answer));
        EXPECT_FALSE(Report.Fault && Report.LastRightPass.empty())
            << Target.str() << ": " << Question.Case.Text;
        Checked += !Report.LastRightPass.empty();
      }
    }
    EXPECT_GE(Checked, LLVM_VERSION_MAJOR < 22 ? 7U : 8U) << Target.str();
  }
}

} // namespace
