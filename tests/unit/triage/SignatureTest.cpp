#include "oracles/judge/Shape.h"
#include "tests/unit/TestSupport.h"
#include "triage/signature/Cause.h"

#include <algorithm>
#include <csignal>

namespace iselfuzz {
namespace {

using Kind = CompileFailure::Kind;

Signature named(const std::string &Text) {
  return Signature::parse(Text).value();
}

/// Also checks that the signature, and the case, come back whole from storage.
std::string signatureFor(const Judgement &Seen, StringRef Target = "x86_64") {
  FailingCase Failing{.Target = testTarget(Target),
                      .Which = Selector::GlobalISel,
                      .Seen = Seen},
      Stored;
  Signature Name = signatureOf(Failing), Read;
  json::Path::Root Where;
  EXPECT_TRUE(fromJSON(toJSON(Failing), Stored, Where));
  EXPECT_EQ(toJSON(Stored), toJSON(Failing));
  EXPECT_EQ(signatureOf(Stored).str(), Name.str());
  EXPECT_TRUE(fromJSON(toJSON(Name), Read, Where));
  EXPECT_EQ(std::tie(Read.Target, Read.Which, Read.Cause, Read.Shape),
            std::tie(Name.Target, Name.Which, Name.Cause, Name.Shape));
  return Name.str();
}

std::string causeFor(const CompileFailure &Failure, StringRef Shape = "") {
  return named(signatureFor({.Outcome = Failure, .Shape = Shape.str()})).tail();
}

CompileFailure crash(StringRef Message, std::vector<std::string> Frames) {
  CompileFailure Failure = readFatalError(Message, "");
  Failure.Blamed.Frames = std::move(Frames);
  return Failure;
}

std::string unselected(const std::string &Message) {
  return causeFor(readFatalError(Message, ""));
}

TEST(Signature, IsReadAsItIsPrinted) {
  for (const char *Text :
       {"miscompile any dag:", "miscompile any dag: [] {plain}",
        "miscompile any any: G_ADD {odd}", "crash my board dag: a: [b] c {d}",
        "hang x86_64 gisel: Legalizer [vector mul] {-code-model i8}"})
    EXPECT_EQ(named(Text).str(), Text);
  EXPECT_EQ(named("crash any dag: a [b c] {d}").Shape, "b c");
  EXPECT_EQ(named("crash any dag: a [b c] {d}").Variant, "d");
  EXPECT_EQ(named("crash any dag: no such type {i8}").Variant, "");
  for (const char *Text :
       {"", "crash dag: a", "pass any dag:", "crash any dag"})
    EXPECT_FALSE(Signature::parse(Text)) << Text;
}

TEST(Signature, SelectionFailuresGoByOpcodeAndKindOfType) {
  auto Load = [](const std::string &Type) {
    return unselected("unable to legalize instruction: %1:_(" + Type +
                      ") = G_LOAD %0:_(p0) :: (load (s8))");
  };
  for (const char *Type : {"s24", "s96", "s192", "s512"})
    EXPECT_EQ(Load(Type), "unable to legalize G_LOAD odd");
  EXPECT_EQ(Load("s128"), "unable to legalize G_LOAD wide");
  EXPECT_EQ(Load("<3 x s8>"), "unable to legalize G_LOAD vector");
  EXPECT_EQ(unselected("Cannot select: t0: v4i8 = ctpop Register:v4i8 %0"),
            "cannot select ctpop vector");
  EXPECT_EQ(unselected("Cannot select: t0: v2i32 = addrspacecast[0 -> 3] t1"),
            "cannot select addrspacecast vector");
  EXPECT_EQ(unselected("unable to translate instruction: ret: '  ret i8 0'"),
            "unable to translate ret");
  EXPECT_EQ(unselected("unable to lower arguments: void (i7)"),
            "unable to lower arguments");
  EXPECT_EQ(unselected("Cannot select: intrinsic %llvm.aarch64.crc32b"),
            "cannot select llvm.aarchN.crcNb");
  EXPECT_EQ(unselected("Cannot select: t5: i32 = <<Unknown Target Node #9>>"),
            "cannot select  scalar");
}

TEST(Signature, ACrashNamesItsTargetOnlyIfItsFramesDo) {
  auto Crash = [](std::vector<std::string> Frames, StringRef Target) {
    return signatureFor({.Outcome = crash("bad lane 3", std::move(Frames))},
                        Target);
  };
  EXPECT_EQ(
      Crash({"APInt::trunc", "LegalizerHelper::lower", "LegalizerHelper::step"},
            "aarch64"),
      "crash any gisel: bad lane N in LegalizerHelper::lower < "
      "LegalizerHelper::step");
  EXPECT_EQ(
      Crash({"LegalizerHelper::lower", "X86LegalizerInfo::custom"}, "x86_64"),
      "crash x86_64 gisel: bad lane N in LegalizerHelper::lower < "
      "X86LegalizerInfo::custom");
  EXPECT_EQ(Crash({}, "x86_64"), "crash x86_64 gisel: bad lane N");
}

TEST(Signature, AnAssertionGoesByItsOwnMessage) {
  auto Cause = [](const std::string &Log) {
    CompileFailure Failure = readFailure({.Signal = SIGABRT, .Errors = Log});
    EXPECT_EQ(Failure.What, CompileFailure::Kind::Crash) << Log;
    Failure.Blamed.Frames = {"cast", "MachineOperand::getImm", "Toy::select"};
    return causeFor(Failure);
  };
  auto Assert = [&](const std::string &Condition) {
    return Cause("llc: /src/Toy.cpp:12: void f(): Assertion `" + Condition +
                 "' failed.\n");
  };
  EXPECT_EQ(Assert(R"(A && B && "Wider than " "64 bits")"),
            R"(assertion "Wider than 64 bits" in Toy::select)");
  EXPECT_EQ(Assert("Size < 32"), R"(assertion "Size < 32" in Toy::select)");
  EXPECT_EQ(Assert(R"(Ok && "internal error: no class")"),
            R"(assertion "internal error: no class" in Toy::select)");
  EXPECT_EQ(Cause("optional:477: T &operator*(): Assertion 'engaged' failed."),
            R"(assertion "engaged" in Toy::select)");
  EXPECT_THAT(Cause("Odd node\nUNREACHABLE executed at /src/Toy.cpp:12!\n"),
              testing::StartsWith("unreachable: Odd node in"));
}

TEST(Signature, ALoopGoesByItsRules) {
  auto Loop = [](const char *Cycle) {
    return causeFor(
        {.What = Kind::Hang, .Blamed = {.Steps = parseSteps(Cycle)}});
  };
  EXPECT_EQ(Loop("G_TRUNC Combine -> G_PHI MoreElements"),
            "G_PHI MoreElements");
  EXPECT_EQ(Loop("G_STORE Lower -> G_CTPOP Lower"),
            "bit-count Lower, access Lower");
  EXPECT_EQ(Loop("G_TRUNC Combine"), "G_TRUNC Combine");
}

std::string miscompiled(Blame Blamed, StringRef Shape = "add") {
  return signatureFor({.Outcome = Miscompile{.Expected = "0",
                                             .Actual = "1",
                                             .Blamed = std::move(Blamed)},
                       .Shape = Shape.str()});
}

TEST(Signature, AMiscompileGoesByTheBestBlameThereIs) {
  EXPECT_EQ(miscompiled({.Pass = "instruction-select"}),
            "miscompile x86_64 gisel: instruction-select [add]");
  EXPECT_EQ(miscompiled({.Pass = "instruction-select",
                         .Core = {"G_ABDS", "G_UADDE", "G_UADDO"}}),
            LLVM_VERSION_MAJOR >= 22
                ? "miscompile x86_64 gisel: instruction-select G_ABD carry"
                : "miscompile x86_64 gisel: instruction-select G_ABDS carry");
  EXPECT_EQ(miscompiled({.Pass = "legalizer",
                         .Steps = parseSteps("G_BITCAST Lower <4 x s3> s12")}),
            "miscompile any gisel: legalizer G_BITCAST Lower vector");
  EXPECT_EQ(miscompiled({.Pass = "legalizer",
                         .Steps = parseSteps("G_STORE Custom s32 p0")}),
            "miscompile x86_64 gisel: legalizer G_STORE Custom");
  EXPECT_EQ(miscompiled({.Pass = "x86-prelegalizer-combiner",
                         .Steps = parseSteps("G_ADD s8"),
                         .OnAnyTarget = true}),
            "miscompile any gisel: prelegalizer-combiner G_ADD");
  EXPECT_EQ(miscompiled({.Pass = "irtranslator", .IsConvention = true}),
            "miscompile x86_64 gisel: calling convention");
}

TEST(Signature, AStepOfSelectionDAGGoesByItsFunction) {
  auto Named = [](const char *Pass, const char *Steps, const char *Maker,
                  StringRef Shape = "add") {
    return miscompiled({.Pass = Pass,
                        .Steps = parseSteps(Steps),
                        .OnAnyTarget = true,
                        .Basis = Grounds::Comparison,
                        .Maker = Maker},
                       Shape);
  };
  std::string Name =
      Named("dag-combine1", "sub i8 -> abdu i8", "DAGCombiner::visitSUB");
  EXPECT_THAT(Name, testing::EndsWith(": dag-combine DAGCombiner::visitSUB"));
  EXPECT_EQ(Named("dag-combine2", "sub v4i32 -> abds v4i32",
                  "DAGCombiner::visitSUB", "vector smax"),
            Name);
  EXPECT_NE(
      Named("dag-combine1", "sub i8 -> abdu i8", "DAGCombiner::foldABSToABD"),
      Name);
  // One function promotes all kinds of nodes.
  EXPECT_NE(
      Named("legalize-dag", "fcopysign f16",
            "SelectionDAGLegalize::PromoteNode"),
      Named("legalize-dag", "fabs f16", "SelectionDAGLegalize::PromoteNode"));
  EXPECT_EQ(
      Named("gvn", "bitcast Fold <2 x i48>", "GVNPass::processInstruction"),
      Named("early-cse", "bitcast Fold <3 x i7>", "EarlyCSE::run"));
}

TEST(Signature, NamesAFamilyForItsMembers) {
  EXPECT_EQ(miscompiled({}, "uitofp"), "miscompile x86_64 gisel: [itofp]");
  EXPECT_EQ(causeFor(crash("Do not know how to", {}), "vector sdiv.fix.sat"),
            "Do not know how to [div.fix]");
  EXPECT_EQ(causeFor(crash("no", {"Expand_UREM", "SoftenFloatRes_FADD"})),
            "no in Expand_DIV < SoftenFloat");
  EXPECT_EQ(causeFor(crash("G_SREM or G_UREM only", {})),
            "G_DIV or G_DIV only");
  EXPECT_EQ(
      causeFor(restoreFailure(Kind::Verifier, "Bad", "%1:_(s8) = G_ZEXT %0")),
      "Bad after  cast");
  EXPECT_EQ(
      signatureFor(
          {.Outcome =
               CompileFailure{.What = Kind::Hang,
                              .Blamed = {.Pass = "X86PreLegalizerCombiner"}},
           .Shape = "or"}),
      "hang any gisel: PreLegalizerCombiner [or]");
}

TEST(Shape, NamesWhatTellsMost) {
  auto Shape = [](std::string Body) {
    LLVMContext Context;
    std::ranges::replace(Body, ';', '\n');
    auto M = parseTestModule(
        "define void @f(ptr %p) {\n" + Body + "\nret void\n}", Context);
    return shapeOf(*M->getFunction("f"), /*IsLifted=*/false);
  };
  EXPECT_EQ(Shape("%a = load i8, ptr %p; %b = zext i8 %a to i9"), "load zext");
  EXPECT_EQ(Shape("%a = load <2 x i8>, ptr %p; %b = mul <2 x i8> %a, %a"),
            "vector mul");
  EXPECT_EQ(Shape("%a = load <2 x i7>, ptr %p; %b = mul <2 x i7> %a, %a"),
            "packed.load");
  EXPECT_EQ(Shape("%a = load bfloat, ptr %p; store bfloat %a, ptr %p"),
            "bfloat");
  EXPECT_EQ(Shape("%a = load <1 x i8>, ptr %p; %b = mul <1 x i8> %a, %a"),
            "single-lane");
  EXPECT_TRUE(onlyMoves("vector load zext"));
  EXPECT_FALSE(onlyMoves("vector mul"));
}

} // namespace
} // namespace iselfuzz
