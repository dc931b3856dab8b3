#include "oracles/inputs/InputText.h"
#include "oracles/lift/LiftCase.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace iselfuzz;
using testing::HasSubstr;

namespace {

class LiftTest : public testing::Test {
protected:
  /// A hand-written function whose instructions are separated by ';'.
  static TestCase handWritten(StringRef Body, StringRef Fields = "") {
    std::string Text = ("---\nname: f\n" + Fields + "body: |\n  bb.0:\n").str();
    for (StringRef Line : split(Body, ';')) {
      Line = Line.trim();
      Text += ((Line.starts_with("bb.") ? "  " : "    ") + Line + "\n").str();
    }
    return {CaseKind::MIR, Text + "...\n"};
  }

  LiftedFunction lift(const TestCase &Case, StringRef Target = "aarch64") {
    return must(liftCase(Case, testTarget(Target), Lifter)).at(0);
  }

  /// What the reference makes of the call, as `interp` would print it.
  static std::string run(const LiftedFunction &Lifted, StringRef Arguments) {
    if (Lifted.IR.empty())
      return Lifted.Reason;
    LLVMContext Context;
    std::unique_ptr<Module> M = parseTestModule(Lifted.IR, Context);
    const Function &F = *M->getFunction(Lifted.Name);
    RefOutcome Outcome = interpret(F, must(parseInput(Arguments, F)), {});
    return Outcome.End == RefOutcome::Kind::Returned
               ? formatValue(Outcome.Result)
               : Outcome.Reason;
  }

  /// The value of %r. %a and %b are s8 constants.
  std::string evaluate(int A, int B, StringRef Body) {
    std::string Whole = formatv("%a:_(s8) = G_CONSTANT i8 {0};"
                                "%b:_(s8) = G_CONSTANT i8 {1};"
                                "{2}; RET_ReallyLR implicit %r",
                                A, B, Body);
    return run(lift(handWritten(Whole)), "");
  }

  Worker Lifter;
};

TEST_F(LiftTest, KeepsToWhatBigEndianMIRDefines) {
  auto Evaluate = [&](const std::string &Body) {
    return run(
        lift(handWritten(
                 "%a:_(s8) = G_CONSTANT i8 1; %b:_(s8) = G_CONSTANT i8 2;"
                 "%v:_(<2 x s8>) = G_BUILD_VECTOR %a, %b;" +
                 Body + "; BLR8 implicit $lr8, implicit $rm, implicit %r"),
             "ppc64"),
        "");
  };
  EXPECT_EQ(Evaluate("%r:_(s16) = G_MERGE_VALUES %a, %b"), "i16 513");
  EXPECT_EQ(Evaluate("%r:_(s16) = G_BITCAST %v"), "i16 258");
  EXPECT_EQ(Evaluate("%r:_(s8), %s:_(s8) = G_UNMERGE_VALUES %v"), "i8 1");
  EXPECT_THAT(Evaluate("%w:_(<4 x s8>) = G_CONCAT_VECTORS %v, %v;"
                       "%r:_(s16), %s:_(s16) = G_UNMERGE_VALUES %w"),
              HasSubstr("big-endian"));
}

TEST_F(LiftTest, ReadsArgumentsFromTheStackInAnyOrder) {
  TestCase Case{CaseKind::MIR, R"(--- |
  define i32 @f(i32, i32) { ret i32 0 }
...
---
name: f
fixedStack:
  - { id: 0, offset: 4, size: 4, isImmutable: true }
  - { id: 1, offset: 0, size: 4, isImmutable: true }
body: |
  bb.0:
    %0:_(p0) = G_FRAME_INDEX %fixed-stack.1
    %1:_(s32) = G_LOAD %0 :: (invariant load (s32) from %fixed-stack.1)
    $eax = COPY %1
    RET 0, implicit $eax
...
)"};
  EXPECT_EQ(run(lift(Case, "i686"), "i32 5, i32 6"), "i32 5");
}

TEST_F(LiftTest, GivesOpcodesTheirMeaning) {
  const struct {
    int A, B;
    const char *Body, *Result;
  } Rows[] = {
      {-56, 3, "%r:_(s8) = G_UMULH %a, %b", "i8 2"},
      {-56, 3, "%r:_(s8) = G_SMULH %a, %b", "i8 -1"},
      {-100, 100, "%r:_(s8) = G_ABDS %a, %b", "i8 -56"},
      {-1, -2, "%r:_(s8) = G_UAVGCEIL %a, %b", "i8 -1"},
      {-3, 0, "%r:_(s8) = G_SAVGFLOOR %a, %b", "i8 -2"},
      {-7, 2, "%q:_(s8), %r:_(s8) = G_SDIVREM %a, %b", "i8 -1"},
      {-127, 9, "%r:_(s8) = G_ROTL %a, %b", "i8 3"},
      {45, 1, "%w:_(s8) = G_CONSTANT i8 5; %r:_(s8) = G_SBFX %a, %b(s8), %w",
       "i8 -10"},
      {12, 0, "%r:_(s8) = G_SEXT_INREG %a, 4", "i8 -4"},
      {-5, 0, "%r:_(s4) = G_TRUNC_SSAT_U %a", "i4 0"},
      {100, 0, "%r:_(s4) = G_TRUNC_SSAT_S %a", "i4 7"},
      {-1, 0,
       "%c:_(s1) = G_CONSTANT i1 1; %s:_(s8), %r:_(s1) = G_UADDE %a, %b, %c",
       "i1 true"},
      {-128, -1,
       "%c:_(s1) = G_CONSTANT i1 1; %s:_(s8), %r:_(s1) = G_SADDE %a, %b, %c",
       "i1 false"},
      {5, 5,
       "%c:_(s1) = G_CONSTANT i1 1; %s:_(s8), %r:_(s1) = G_USUBE %a, %b, %c",
       "i1 true"},
      {1, 2, "%r:_(s16) = G_MERGE_VALUES %a, %b", "i16 513"},
      {1, 2,
       "%v:_(<2 x s8>) = G_BUILD_VECTOR %a, %b; %w:_(s16) = G_BITCAST %v;"
       "%r:_(s8) = G_EXTRACT %w, 4",
       "i8 32"},
      {1, 2, "%r:_(s32) = G_ICMP intpred(ult), %a, %b", "i32 1"},
      {1, 2,
       "%v:_(<2 x s8>) = G_BUILD_VECTOR %a, %b;"
       "%w:_(<2 x s8>) = G_BUILD_VECTOR %b, %b;"
       "%r:_(<2 x s8>) = G_ICMP intpred(ult), %v, %w",
       "<2 x i8> <i8 -1, i8 0>"},
      {3, 0, "%f:_(s16) = G_SITOFP %a; %r:_(s16) = G_FMUL %f, %f", "i16 18560"},
  };
  const Regex Recent("G_ABD|AVG|G_TRUNC_");
  for (const auto &Row : Rows) {
    if (LLVM_VERSION_MAJOR < 22 && Recent.match(Row.Body))
      continue;
    EXPECT_EQ(evaluate(Row.A, Row.B, Row.Body), Row.Result) << Row.Body;
  }
}

TEST_F(LiftTest, KnowsTheOpcodesOfLLVM23) {
  if (LLVM_VERSION_MAJOR < 23)
    GTEST_SKIP() << "this LLVM lacks them";
  EXPECT_EQ(evaluate(0xF2, 0, "%r:_(s8) = G_CTLS %a"), "i8 3");
  EXPECT_EQ(evaluate(0, 0, "%r:_(s8) = G_CTLS %a"), "i8 7");
  EXPECT_EQ(evaluate(3, 7, "%r:_(s8) = G_CLMUL %a, %b"), "i8 9");
  EXPECT_EQ(
      evaluate(3, 0, "%f:_(bf16) = G_SITOFP %a; %r:_(bf16) = G_FMUL %f, %f"),
      "i16 16656");
}

TEST_F(LiftTest, NeverDefinesWhatMIRLeavesOpen) {
  EXPECT_EQ(evaluate(1, 8, "%r:_(s8) = G_SHL %a, %b"), "i8 poison");
  EXPECT_EQ(evaluate(1, 0,
                     "%n:_(s16) = G_CONSTANT i16 257;"
                     "%r:_(s8) = G_SHL %a, %n(s16)"),
            "i8 poison");
  EXPECT_EQ(evaluate(1, 5, "%r:_(s8) = G_UBFX %a, %b(s8), %b"), "i8 poison");
  EXPECT_EQ(evaluate(1, 0, "%r:_(s8) = G_UBFX %a, %b(s8), %b"), "i8 poison");
  EXPECT_EQ(evaluate(127, 1, "%r:_(s8) = nsw G_ADD %a, %b"), "i8 poison");
  EXPECT_EQ(evaluate(16, 0, "%r:_(s8) = G_ASSERT_ZEXT %a, 4"), "i8 poison");
  EXPECT_EQ(evaluate(2, 0, "%r:_(s8) = G_SELECT %a(s8), %a, %b"), "i8 poison");
  EXPECT_EQ(
      evaluate(0, 0, "%u:_(s8) = G_IMPLICIT_DEF; %r:_(s8) = G_SUB %u, %u"),
      "i8 undef");
  EXPECT_THAT(evaluate(1, 0, "%r:_(s16) = G_ANYEXT %a"),
              HasSubstr("0xFF00 unspecified"));
}

TEST_F(LiftTest, HoldsAccessesToWhatTheyClaim) {
  const struct {
    const char *Body, *Result;
  } Rows[] = {
      {"%r:_(s8) = G_LOAD %p :: (load (s8) from %stack.0)", "i8 7"},
      {"%r:_(s8) = G_LOAD %p :: (load (s8) from %stack.0 + 1)", "!tbaa"},
      {"%r:_(s8) = G_ATOMICRMW_ADD %p, %a ::"
       " (load store monotonic (s8) on %stack.1)",
       "!tbaa"},
      {"%r:_(s8) = G_LOAD %p :: (invariant load (s8))", "an invariant load"},
      {"%r:_(s8) = G_LOAD %p :: (load (s8) from got)", "an invariant load"},
      {"%r:_(s8) = G_LOAD %p :: (load (s8), addrspace 1)",
       "another address space"},
      {"G_MEMSET %p, %a(s8), %n(s64), 0 :: (store (s8)); %r:_(s8) = COPY %a",
       "i8 7"},
      {"G_MEMSET %p, %a(s8), %n(s64), 1 :: (store (s8)); %r:_(s8) = COPY %a",
       "a tail call"},
      {"%w:_(s64), %r:_(s1) = G_ATOMIC_CMPXCHG_WITH_SUCCESS %p, %n, %n ::"
       " (load store monotonic (s8))",
       "another size in memory"},
      {"%r:_(p0) = G_DYN_STACKALLOC %n(s64), 1", "an alloca's size depends"},
      {"%d:_(p0) = G_DYN_STACKALLOC %n(s64), 16; %r:_(s4) = G_PTRTOINT %d",
       "i4 0"},
  };
  for (const auto &Row : Rows) {
    std::string Whole =
        formatv("%a:_(s8) = G_CONSTANT i8 7; %n:_(s64) = G_CONSTANT i64 1;"
                "%p:_(p0) = G_FRAME_INDEX %stack.0;"
                "G_STORE %a, %p :: (store (s8) into %stack.0);"
                "{0}; RET_ReallyLR implicit %r",
                Row.Body);
    StringRef Frame = "stack: [{id: 0, size: 2}, {id: 1, size: 1}, {id: 2, "
                      "type: variable-sized}]\n";
    EXPECT_THAT(run(lift(handWritten(Whole, Frame)), ""), HasSubstr(Row.Result))
        << Row.Body;
  }
}

TEST_F(LiftTest, JumpsOnlyThroughTheAddressOfTheTable) {
  auto Jump = [&](StringRef Pointer) {
    std::string Body =
        formatv("successors: %bb.1, %bb.2; %i:_(s64) = G_CONSTANT i64 1;"
                "%p:_(p0) = {0}; G_BRJT %p(p0), %jump-table.0, %i(s64);"
                "bb.1:; %a:_(s8) = G_CONSTANT i8 1; RET_ReallyLR implicit %a;"
                "bb.2:; %b:_(s8) = G_CONSTANT i8 2; RET_ReallyLR implicit %b",
                Pointer);
    StringRef Tables = "jumpTable: {kind: block-address, entries: ["
                       "{id: 0, blocks: ['%bb.1', '%bb.2']},"
                       "{id: 1, blocks: ['%bb.2', '%bb.1']}]}\n";
    return run(lift(handWritten(Body, Tables)), "");
  };
  EXPECT_EQ(Jump("G_JUMP_TABLE %jump-table.0"), "i8 2");
  for (StringRef Other :
       {"G_JUMP_TABLE %jump-table.1", "G_IMPLICIT_DEF", "G_INTTOPTR %i(s64)"})
    EXPECT_THAT(Jump(Other), HasSubstr("not its table's")) << Other.str();
}

TEST_F(LiftTest, KeepsTheDefinedHalfOfAMerge) {
  EXPECT_EQ(evaluate(7, 0,
                     "%u:_(s8) = G_IMPLICIT_DEF;"
                     "%m:_(s16) = G_MERGE_VALUES %u, %a;"
                     "%low:_(s8), %r:_(s8) = G_UNMERGE_VALUES %m"),
            "i8 7");
}

TEST_F(LiftTest, NamesWhatItCannotLift) {
  EXPECT_EQ(evaluate(0, 0, "%r:_(s64) = G_READCYCLECOUNTER"),
            "cannot lift G_READCYCLECOUNTER");
  EXPECT_THAT(evaluate(0, 0,
                       "%n:_(s64) = G_CONSTANT i64 16; %r:_(p0) = "
                       "G_DYN_STACKALLOC %n(s64), 1"),
              HasSubstr("without a variable-sized stack object"));
  EXPECT_THAT(evaluate(0, 0, "%r:_(s8) = G_FADD %a, %b"),
              HasSubstr("G_FADD of a width"));
  EXPECT_THAT(evaluate(0, 0, "%r:_(s8) = nsw G_ABS %a"), HasSubstr("flag"));
  EXPECT_THAT(
      evaluate(1, 1, "%n:_(s2) = G_TRUNC %b; %r:_(s8) = G_ROTL %a, %n(s2)"),
      HasSubstr("too narrow"));
  EXPECT_EQ(
      evaluate(1, 7, "%n:_(s3) = G_TRUNC %b; %r:_(s8) = G_ROTL %a, %n(s3)"),
      "i8 -128");
}

TEST_F(LiftTest, RefusesMalformedMIR) {
  EXPECT_THAT(errorOf(liftCase(handWritten("%0:_(s8) = G_NONSENSE"),
                               testTarget("aarch64"), Lifter)),
              HasSubstr("G_NONSENSE"));
  TestCase Narrowing =
      handWritten("%0:_(s8) = G_IMPLICIT_DEF; %1:_(s4) = G_ZEXT %0");
  EXPECT_THAT(errorOf(liftCase(Narrowing, testTarget("aarch64"), Lifter)),
              HasSubstr("not valid MIR"));
}

TEST_F(LiftTest, FollowsLoopsAndFrameObjects) {
  LiftedFunction Sum = lift(handWritten(
      "liveins: $w0; %n:_(s32) = COPY $w0; %zero:_(s32) = G_CONSTANT i32 0;"
      "%one:_(s32) = G_CONSTANT i32 1; %p:_(p0) = G_FRAME_INDEX %stack.0;"
      "G_STORE %zero, %p :: (store (s8));"
      "bb.1:; %i:_(s32) = G_PHI %n, %bb.0, %next, %bb.1;"
      "%old:_(s32) = G_SEXTLOAD %p :: (load (s8)); %new:_(s32) = G_ADD %old, "
      "%i;"
      "G_STORE %new, %p :: (store (s8)); %next:_(s32) = G_SUB %i, %one;"
      "%more:_(s1) = G_ICMP intpred(ne), %next, %zero; G_BRCOND %more, %bb.1;"
      "bb.2:; %r:_(s32) = G_SEXTLOAD %p :: (load (s8)); $w0 = COPY %r",
      "tracksRegLiveness: true\nstack:\n  - {id: 0, size: 1}\n"));
  EXPECT_EQ(run(Sum, "i32 20"), "i32 -46");
  EXPECT_FALSE(Sum.Executable);
  EXPECT_EQ(Sum.Reason, "it has no return instruction");
}

TEST_F(LiftTest, InfersTheConventionsOrderAndTypes) {
  LiftedFunction Lifted =
      lift(handWritten("liveins: $edi, $rsi, $xmm0; %b:_(s64) = COPY $rsi;"
                       "%a:_(s32) = COPY $edi; %c:_(s32) = G_TRUNC %b;"
                       "%r:_(s32) = G_SUB %a, %c; %f:_(s32) = G_SITOFP %r;"
                       "$xmm0 = COPY %f; RET 0, implicit $xmm0",
                       "tracksRegLiveness: true\n"),
           "x86_64");
  EXPECT_EQ(run(Lifted, "i32 5, i64 3"), "float 2.000000e+00");
  EXPECT_TRUE(Lifted.Executable) << Lifted.Reason;
}

TEST_F(LiftTest, DoesNotExecuteUnusualRegisters) {
  for (StringRef Body :
       {"liveins: $w1; %a:_(s32) = COPY $w1; $w0 = COPY %a;"
        "RET_ReallyLR implicit $w0",
        "liveins: $w0; %a:_(s32) = COPY $w0; $w0 = COPY %a; RET_ReallyLR"}) {
    LiftedFunction Lifted =
        lift(handWritten(Body, "tracksRegLiveness: true\n"));
    EXPECT_EQ(run(Lifted, "i32 9"), "i32 9");
    EXPECT_FALSE(Lifted.Executable) << Body.str();
  }
}

TEST_F(LiftTest, LeavesOpenWhatTheABIDoes) {
  auto WithParameter = [&](StringRef Parameter) {
    TestCase Case = handWritten("liveins: $x0; %a:_(s64) = COPY $x0;"
                                "$x0 = COPY %a; RET_ReallyLR implicit $x0",
                                "tracksRegLiveness: true\n");
    Case.Text = ("--- |\n  define i64 @f(" + Parameter +
                 " %a) { unreachable }\n...\n" + Case.Text)
                    .str();
    return run(lift(Case), "i8 1");
  };
  EXPECT_THAT(WithParameter("i8"), HasSubstr("0xFFFFFFFFFFFFFF00 unspecified"));
  EXPECT_THAT(WithParameter("i8 zeroext"),
              HasSubstr("0xFFFFFFFF00000000 unspecified"));
}

} // namespace
