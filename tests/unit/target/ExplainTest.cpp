#include "target/compile/Compiler.h"
#include "target/compile/Pipeline.h"
#include "target/explain/LegalizerTrace.h"
#include "target/explain/Wording.h"
#include "target/mir/ParsedMIR.h"
#include "tests/unit/TestSupport.h"

#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/LegalizerHelper.h"
#include "llvm/CodeGen/GlobalISel/LostDebugLocObserver.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>

namespace iselfuzz {
namespace {

using namespace TargetOpcode;
using testing::HasSubstr;
using Kind = CompileFailure::Kind;

constexpr LLT S8 = LLT::scalar(8), S32 = LLT::scalar(32), S64 = LLT::scalar(64);

/// Rules that allow everything but G_AND, which each test gives a fault.
struct PlantedRules : LegalizerInfo {
  PlantedRules() {
    getActionDefinitionsBuilder({G_ANYEXT, G_ZEXT, G_TRUNC, G_CONSTANT,
                                 G_MERGE_VALUES, G_UNMERGE_VALUES})
        .alwaysLegal();
#if LLVM_VERSION_MAJOR < 23
    getLegacyLegalizerInfo().computeTables();
#endif
  }

  LegalizeRuleSet &forAnd() { return getActionDefinitionsBuilder(G_AND); }

  /// Undoes the artifact combiner, which makes a G_AND of zext(trunc).
  bool legalizeCustom(LegalizerHelper &Helper, MachineInstr &MI,
                      LostDebugLocObserver &) const override {
    MachineIRBuilder &Builder = Helper.MIRBuilder;
    Builder.buildZExt(MI.getOperand(0),
                      Builder.buildTrunc(S8, MI.getOperand(1)));
    MI.eraseFromParent();
    return true;
  }
};

/// The name of the loop that \p Rules take on a G_AND of s32, or "".
std::string loopOf(const LegalizerInfo &Rules) {
  auto Parsed = must(ParsedMIR::parse(R"(---
name: f
body: |
  bb.0:
    %0:_(s32) = COPY $w0
    %1:_(s32) = COPY $w1
    %2:_(s32) = G_AND %0, %1
    $w0 = COPY %2
...
)",
                                      testTarget("aarch64")));
  MachineFunction &MF = *Parsed->Functions.front();
  LegalizerTrace Trace;
  LostDebugLocObserver Locations("test");
  MachineIRBuilder Builder;
  auto Legalize = [&](auto... NoAnalyses) {
    return Legalizer::legalizeMachineFunction(MF, Rules, {}, Locations, Builder,
                                              NoAnalyses...)
        .FailedOn;
  };
#if LLVM_VERSION_MAJOR >= 23
  bool Failed = Legalize(nullptr, nullptr);
#else
  bool Failed = Legalize(nullptr);
#endif
  EXPECT_EQ(Failed, !Trace.cycle().empty());
  return printSteps(
      blameCycle(Trace.cycle(), *MF.getSubtarget().getInstrInfo()));
}

std::pair<unsigned, LLT> oneBitMore(const LegalityQuery &Query) {
  return {0, LLT::scalar(Query.Types[0].getSizeInBits() + 1)};
}

TEST(LegalizerTrace, CatchesRulesThatUndoEachOther) {
  PlantedRules Rules;
  Rules.forAnd().minScalar(0, S64).maxScalar(0, S32);
  EXPECT_EQ(loopOf(Rules), "G_AND NarrowScalar -> G_AND WidenScalar");
}

TEST(LegalizerTrace, NamesACycleAlikeFromEachEntryAndAtEachWidth) {
  PlantedRules Rules;
  Rules.forAnd().maxScalar(0, S8).minScalar(0, S32);
  EXPECT_EQ(loopOf(Rules), "G_AND NarrowScalar -> G_AND WidenScalar");
}

TEST(LegalizerTrace, CatchesALoopThroughTheArtifactCombiner) {
  PlantedRules Rules;
  Rules.forAnd().custom();
  EXPECT_EQ(loopOf(Rules), "G_AND Custom -> G_ZEXT Combine");
}

TEST(LegalizerTrace, CatchesTypesThatGrowWithoutEnd) {
  PlantedRules Rules;
  Rules.forAnd().widenScalarIf([](const LegalityQuery &) { return true; },
                               oneBitMore);
  EXPECT_EQ(loopOf(Rules), "G_AND WidenScalar");
}

TEST(LegalizerTrace, LetsTypesGrowToALegalOne) {
  PlantedRules Rules;
  Rules.forAnd()
      .legalFor({LLT::scalar(128)})
      .widenScalarIf([](const LegalityQuery &) { return true; }, oneBitMore);
  EXPECT_EQ(loopOf(Rules), "");
}

TEST(LegalizerTrace, LetsALongLegalizationEnd) {
  for (StringRef Type : {"<17 x i512>", "i4096"}) {
    // LLVM 19 has no rule for so wide a lane.
    if (LLVM_VERSION_MAJOR < 22 && Type.starts_with("<"))
      continue;
    TestCase Case{CaseKind::IR,
                  formatv("define void @f(ptr %p, ptr %q) {{\n"
                          "  %a = load {0}, ptr %p\n  %b = load {0}, ptr %q\n"
                          "  %r = mul {0} %a, %b\n  store {0} %r, ptr %p\n"
                          "  ret void\n}\n",
                          Type)};
    bool Legalized = false;
    PipelineResult Result = must(compileInProcess(
        Case,
        {testTarget("aarch64"), 0, Selector::GlobalISel, CompileMode::Quick},
        [&](StringRef Pass, MachineFunction &) {
          Legalized |= Pass == "legalizer";
          return !Legalized;
        }));
    EXPECT_TRUE(Legalized) << Result.Failure.value_or(CompileFailure()).Message;
  }
}

TEST(Wording, KeepsBothEndsOfALongLine) {
  std::string Line = oneLine("first\n  " + std::string(999, 'x') + " last\n");
  EXPECT_THAT(Line, testing::MatchesRegex("first x+ \\.\\.\\. x+ last"));
}

CompileFailure failureOf(const TestCase &Case, const CompileOptions &Options) {
  Worker Host;
  return must(Compiler(Toolchain::linked(), Host).compile(Case, Options))
      .Failure.value_or(CompileFailure{.Message = "it compiled"});
}

TEST(Explainer, NamesTheCallThatSelectionDAGCannotSelect) {
  // The instruction needs a feature that the target is not given.
  TestCase Case{CaseKind::IR, R"(
    define i32 @f(i32 %a) {
      %sum = call i32 @llvm.aarch64.crc32b(i32 %a, i32 1)
      ret i32 %sum
    })"};
  CompileOptions Options{testTarget("aarch64"), 2, Selector::DAG};
  CompileFailure Explained = failureOf(Case, Options);
  EXPECT_EQ(Explained.What, Kind::Selection);
  EXPECT_THAT(Explained.Explanation, HasSubstr("In the case: %sum = call i32"));
  EXPECT_THAT(Explained.Origin, testing::StartsWith("%sum = call i32"));

  Options.Mode = CompileMode::Quick;
  CompileFailure Plain = failureOf(Case, Options);
  EXPECT_EQ(Plain.Message, Explained.Message);
  EXPECT_EQ(Plain.Explanation, "");
}

TEST(CompileFailure, NumbersNodesAndKeepsTheirDump) {
  CompileFailure Failure = readFailure(
      {.Signal = SIGABRT,
       .Errors =
           "LLVM ERROR: Cannot select: 0x55aa0010: i8 = ctpop 0x55aa0f80\n"
           "  0x55aa0f80: i8 = undef\nIn function: f\n"});
  EXPECT_EQ(Failure.Message, "Cannot select: t0: i8 = ctpop t1");
  EXPECT_EQ(Failure.Explanation, "The node's operands:\n  t1: i8 = undef\n");
}

TEST(Compiler, CallsARegisterWithoutAClassAVerifierFailure) {
  TestCase Case{CaseKind::MIR, R"(---
name: f
legalized: true
regBankSelected: true
body: |
  bb.0:
    %0:gpr(s32) = IMPLICIT_DEF
    RET_ReallyLR implicit %0
...
)"};
  CompileFailure Failure =
      failureOf(Case, {testTarget("aarch64"), 2, Selector::GlobalISel});
  EXPECT_EQ(Failure.What, Kind::Verifier) << Failure.Log;
  EXPECT_EQ(Failure.Blamed.Pass, "InstructionSelect");
}

} // namespace
} // namespace iselfuzz
