#include "target/compile/Compiler.h"
#include "target/compile/Pipeline.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <unistd.h>

namespace iselfuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using Kind = CompileFailure::Kind;

TestCase addConstant(StringRef Type, unsigned Constant) {
  return {CaseKind::IR,
          formatv("@g = dso_local global {0} 7\n"
                  "define {0} @f({0} %a) {{\n"
                  "  %v = load {0}, ptr @g\n  %m = xor {0} %a, %v\n"
                  "  %r = add {0} %m, {1}\n  ret {0} %r\n}\n",
                  Type, Constant)};
}

TEST(Compiler, ReusedPipelineEmitsWhatAFreshOneDoes) {
  Worker Host;
  Compiler Linked(Toolchain::linked(), Host);
  for (StringRef Name : {"x86_64", "aarch64", "riscv64", "amdgcn"})
    for (Selector Which : {Selector::DAG, Selector::GlobalISel})
      for (unsigned Round = 0; Round < 3; ++Round) {
        SCOPED_TRACE(Name.str());
        TestCase Case = addConstant(Round % 2 ? "i32" : "i64", Round + 3);
        CompileOptions Options{testTarget(Name), 2, Which, CompileMode::Quick};
        CompileResult Reused = must(Linked.compile(Case, Options));
        ASSERT_FALSE(Reused.Failure) << Reused.Failure->Log;
        Options.Mode = CompileMode::Thorough;
        EXPECT_TRUE(Reused.Output ==
                    must(Linked.compile(Case, Options)).Output);
      }
}

std::vector<std::string> passesSeen(Selector Which) {
  std::vector<std::string> Seen;
  must(compileInProcess(addConstant("i32", 1),
                        {testTarget("aarch64"), 0, Which},
                        [&](StringRef Pass, MachineFunction &) {
                          Seen.push_back(Pass.str());
                          return true;
                        }));
  return Seen;
}

TEST(Compiler, UsesOnlyTheSelectorThatWasAskedFor) {
  EXPECT_THAT(passesSeen(Selector::GlobalISel), Contains("legalizer"));
  EXPECT_THAT(passesSeen(Selector::DAG), Not(Contains("legalizer")));
}

TEST(Compiler, FastISelRunsAtAnyLevelAndOnlyOnRequest) {
  // SelectionDAG folds this to zero, and FastISel takes it as it comes.
  TestCase Case{CaseKind::IR, "define i32 @f(i32 %a, i32 %b) {\n"
                              "  %p = mul i32 %a, %b\n"
                              "  %r = sub i32 %p, %p\n  ret i32 %r\n}\n"};
  Worker Host;
  Compiler Linked(Toolchain::linked(), Host);
  for (unsigned Level : {0, 2}) {
    auto Assembly = [&](Selector Which) {
      return must(Linked.compile(Case, {testTarget("x86_64"), Level, Which,
                                        CompileMode::Quick, /*Assembly=*/true}))
          .Output;
    };
    EXPECT_THAT(Assembly(Selector::Fast), HasSubstr("imul"));
    EXPECT_THAT(Assembly(Selector::DAG), Not(HasSubstr("imul")));
  }
}

TEST(Compiler, OtherBackendsCompileOneModuleAfterAnother) {
  Worker Host;
  Compiler Linked(Toolchain::linked(), Host);
  for (StringRef Name : {"avr", "hexagon", "lanai", "mips", "nvptx64", "s390x",
                         "sparc", "wasm32", "xcore"})
    for (unsigned Round = 0; Round < 4; ++Round) {
      CompileResult Result = must(Linked.compile(
          addConstant("i32", Round),
          {testTarget(Name), 2, Selector::DAG, CompileMode::Quick}));
      ASSERT_FALSE(Result.Failure) << Name.str() << Result.Failure->Log;
    }
}

/// The IRTranslator declines callbr.
TestCase untranslatable() {
  return {CaseKind::IR, R"(
    define void @f() {
      callbr void asm "", "!i"() to label %on [label %off]
    on:
      ret void
    off:
      ret void
    })"};
}

Expected<Done> failAndDie(const CompileOptions &Options) {
  cantFail(compileInProcess(untranslatable(), Options));
  report_fatal_error("later");
}
const Job FailAndDie("fail-and-die", failAndDie);

TEST(Compiler, AFailureOutlastsALaterDeath) {
  Worker Host;
  std::optional<CompileFailure> Failure;
  handleAllErrors(
      Host.run(FailAndDie, {testTarget("aarch64"), 2, Selector::GlobalISel}, 10)
          .takeError(),
      [&](const WorkerDeath &Death) {
        Failure = failureBeforeDeath(Death.End);
      });
  ASSERT_TRUE(Failure);
  EXPECT_EQ(Failure->What, Kind::Selection);
  EXPECT_EQ(Failure->Blamed.stage(), Blame::Stage::Translator);
  EXPECT_EQ(printSteps(Failure->Blamed.Steps), "callbr");
}

Expected<pid_t> tellProcess(const Done &) { return getpid(); }
const Job TellProcess("tell-process", tellProcess);

TEST(Compiler, AFatalErrorThatIsOutlivedReadsLikeADeathAndSpoilsNothing) {
  TestCase Lacking{CaseKind::IR, R"(
    define i32 @f(i32 %a) {
      %r = call i32 @llvm.x86.bmi.pdep.32(i32 %a, i32 %a)
      ret i32 %r
    })"};
  CompileOptions Options{testTarget("x86_64:baseline"),
                         2,
                         Selector::DAG,
                         CompileMode::Quick,
                         false,
                         Probing::Selection};
  Worker Host;
  Compiler Linked(Toolchain::linked(), Host);
  CompileResult Good = must(Linked.compile(addConstant("i32", 1), Options));
  pid_t Process = must(Host.run(TellProcess, {}, 10));
  CompileFailure First = must(Linked.compile(Lacking, Options)).Failure.value();
  EXPECT_EQ(First.What, Kind::Selection);
  EXPECT_EQ(must(Host.run(TellProcess, {}, 10)), Process);
  // One of these does end the worker, as the leaks must be bounded.
  for (unsigned Round = 0; Round < 70; ++Round) {
    CompileFailure Next =
        must(Linked.compile(Lacking, Options)).Failure.value();
    ASSERT_EQ(Next.Message, First.Message);
    ASSERT_EQ(Next.Blamed.Pass, First.Blamed.Pass);
    ASSERT_EQ(Next.Blamed.Frames.at(0), First.Blamed.Frames.at(0));
    CompileResult Again = must(Linked.compile(addConstant("i32", 1), Options));
    ASSERT_TRUE(Again.Output == Good.Output);
    ASSERT_EQ(Again.Reached, Good.Reached);
  }
  EXPECT_NE(must(Host.run(TellProcess, {}, 10)), Process);
}

TEST(Compiler, OneWorkerServesEachModelAsANewOneWould) {
  TestCase Case{CaseKind::IR, "@g = external dso_local global i32\n"
                              "define ptr @f() { ret ptr @g }"};
  auto Compile = [&](Worker &Host, std::vector<std::string> Models) {
    CompileOptions Options{testTarget("x86_64"), 2, Selector::DAG};
    Options.Target.LlcOptions = std::move(Models);
    return must(Compiler(Toolchain::linked(), Host).compile(Case, Options))
        .Output;
  };
  const std::vector<std::string> Choices[] = {
      {}, {"-relocation-model=pic"}, {"-code-model=large"}, {}};
  Worker Shared;
  pid_t Process = must(Shared.run(TellProcess, {}, 10));
  std::string Last;
  for (const std::vector<std::string> &Models : Choices) {
    Worker New;
    std::string Object = Compile(Shared, Models);
    EXPECT_TRUE(Object == Compile(New, Models));
    EXPECT_TRUE(Object != std::exchange(Last, Object));
  }
  EXPECT_EQ(must(Shared.run(TellProcess, {}, 10)), Process);
}

TEST(Compiler, GlobalISelFailureNeverFallsBack) {
  Worker Host;
  CompileResult Result =
      must(Compiler(Toolchain::linked(), Host)
               .compile(untranslatable(),
                        {testTarget("aarch64"), 2, Selector::GlobalISel}));
  ASSERT_TRUE(Result.Failure);
  EXPECT_EQ(Result.Failure->What, Kind::Selection);
  EXPECT_THAT(Result.Failure->Message, HasSubstr("unable to translate"));
}

TEST(CompileFailure, TellsTheKindsApart) {
  auto KindOf = [](int Signal, const char *Log) {
    return readFailure({.Signal = Signal, .Errors = Log}).What;
  };
  EXPECT_EQ(KindOf(SIGABRT, "LLVM ERROR: Cannot select: t3: i8 = ctpop t2\n"),
            Kind::Selection);
  EXPECT_EQ(KindOf(SIGABRT, "LLVM ERROR: Do not know how to split\n"),
            Kind::Crash);
  EXPECT_EQ(KindOf(SIGABRT, "LLVM ERROR: out of memory\n"), Kind::Hang);
  EXPECT_EQ(KindOf(SIGXCPU, ""), Kind::Hang);
  EXPECT_EQ(KindOf(SIGSEGV, ""), Kind::Crash);
  EXPECT_EQ(KindOf(0, "llc: error: llc: <stdin>:1:1: error: expected type\n"),
            Kind::Unreadable);
  EXPECT_EQ(KindOf(0, "error: unsupported call\n"), Kind::Refused);
  EXPECT_EQ(KindOf(0, "Toy.cpp:9:3: runtime error: division by zero\n"),
            Kind::Crash);
}

TEST(CompileFailure, NamesThePassThatTheVerifierFollowed) {
  CompileFailure Failure = readFailure(
      {.Signal = SIGABRT,
       .Errors = "# After Some Pass\n# Machine code for function f\n"
                 "*** Bad machine code: Bad operand ***\n"
                 "- instruction: $k0 = KMOV $k1\n"
                 "LLVM ERROR: Found 1 machine code errors.\n"});
  EXPECT_EQ(Failure.What, Kind::Verifier);
  EXPECT_EQ(Failure.Message, "Bad operand");
  EXPECT_EQ(Failure.Blamed.Pass, "Some Pass");
  EXPECT_EQ(Failure.Instruction, "$k0 = KMOV $k1");
  EXPECT_EQ(printSteps(Failure.Blamed.Steps), "KMOV");
}

} // namespace
} // namespace iselfuzz
