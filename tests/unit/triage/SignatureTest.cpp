#include "triage/signature/Signature.h"
#include "oracles/judge/Shape.h"
#include "tests/unit/TestSupport.h"

#include <algorithm>
#include <csignal>

namespace iselfuzz {
namespace {

std::string signatureFor(const Judgement &Seen, StringRef Target = "x86_64") {
  return signatureOf(Seen, testTarget(Target), Selector::GlobalISel);
}

using Kind = CompileFailure::Kind;

Judgement failure(Kind What, CompileFailure Failure) {
  Failure.What = What;
  return {.Outcome = Failure};
}

std::string unselected(const std::string &Message) {
  std::string Whole =
      signatureFor(failure(Kind::Selection, {.Message = Message}));
  return StringRef(Whole).split(": ").second.str();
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
}

TEST(Signature, ACrashNamesItsTargetOnlyIfItsFramesDo) {
  auto Crash = [](std::vector<std::string> Frames, StringRef Target) {
    return signatureFor(failure(Kind::Crash, {.Message = "bad lane 3",
                                              .Frames = std::move(Frames)}),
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
    Failure.Frames = {"cast", "MachineOperand::getImm", "Toy::select"};
    std::string Whole = signatureFor(failure(Kind::Crash, Failure));
    return StringRef(Whole).split(": ").second.str();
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
    return signatureFor(failure(Kind::Hang, {.Subject = Cycle}));
  };
  EXPECT_EQ(Loop("G_TRUNC Combine -> G_PHI MoreElements"),
            Loop("G_PHI MoreElements"));
  EXPECT_NE(Loop("G_PHI WidenScalar"), Loop("G_PHI MoreElements"));
}

TEST(Signature, AMiscompileGoesByTheBestBlameThereIs) {
  Judgement Seen{.Outcome =
                     Miscompile{.Blamed = {.Pass = "instruction-select"}},
                 .Shape = "add"};
  EXPECT_EQ(signatureFor(Seen),
            "miscompile x86_64 gisel: instruction-select [add]");
  Seen.miscompile()->Blamed.Core = "G_UADDE G_UADDO";
  EXPECT_EQ(signatureFor(Seen),
            "miscompile x86_64 gisel: instruction-select carry");
  Seen = {.Outcome = Miscompile{
              .Blamed = {.Pass = "legalizer",
                         .Culprit = "G_BITCAST Lower <4 x s3> s12"}}};
  EXPECT_EQ(signatureFor(Seen),
            "miscompile any gisel: legalizer G_BITCAST Lower vector");
  Seen.miscompile()->Blamed.Culprit = "G_STORE Custom s32 p0";
  EXPECT_EQ(signatureFor(Seen),
            "miscompile x86_64 gisel: legalizer G_STORE Custom");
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
