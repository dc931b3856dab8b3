#include "target/arch/Architecture.h"
#include "tests/unit/target/RunnerSupport.h"

#include <map>

namespace iselfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Ending = MachineResult::Ending;

/// An entry that stores the i64 %r, which \p Body computes from the i64 %x.
std::string entry(const std::string &Body) {
  return "define void @entry(ptr %in, ptr %out) {\n%x = load i64, ptr %in\n" +
         Body + "\nstore i64 %r, ptr %out\nret void\n}\n";
}

MachineCall callWith(uint64_t X, endianness Order = endianness::little) {
  std::vector<uint8_t> Bytes(8);
  support::endian::write64(Bytes.data(), X, Order);
  return {{{arena::Arguments, Bytes}}, {{arena::Result, 8}}};
}

/// The assembly that the tests need.
struct Dialect {
  std::string SpareRegister, ReadFloatRegister, Illegal, ExitWithNine;
  std::string UpsetControlState = {};
};

const Dialect &dialectOf(const std::string &Profile) {
  static const Dialect RISCV{"x29", "fmv.x.w $0, f9", ".word 0xffffffff",
                             "li a7, 94; li a0, 9; ecall"},
      PowerPC{"r11", "mfvsrwz $0, 45", ".long 0", "li 0, 234; li 3, 9; sc"};
  static const std::map<std::string, Dialect> All = {
      {"x86_64",
       {"r11d", "movd %xmm9, $0", ".byte 6",
        "mov $$231, %eax; mov $$9, %edi; syscall", "std"}},
      {"i686",
       {"edx", "movd %xmm7, $0", ".byte 0x0f, 4",
        "mov $$252, %eax; mov $$9, %ebx; int $$0x80", "std"}},
      {"aarch64",
       {"w11", "mov ${0:w}, v20.s[3]", ".inst 0x00010000",
        "mov x8, 94; mov x0, 9; svc 0"}},
      {"armv7",
       {"r12", "vmov $0, s9", "udf 0", "mov r7, 248; mov r0, 9; svc 0"}},
      {"riscv32", RISCV},
      {"riscv64", RISCV},
      {"ppc64", PowerPC},
      {"ppc64le", PowerPC}};
  return All.at(Profile);
}

class RunnerTest : public TestWithRunner {
protected:
  void loadEntry(ArrayRef<std::string> Modules,
                 const StringMap<uint64_t> &Externals = {}) {
    Symbols = must(load(Modules, Externals));
  }

  std::vector<MachineResult> run(ArrayRef<uint64_t> Inputs,
                                 double CpuSeconds = 5) {
    auto Calls =
        map_range(Inputs, [&](uint64_t X) { return callWith(X, Order); });
    return must(
        Machine->run(Symbols.at("entry"), to_vector(Calls), CpuSeconds));
  }

  std::vector<uint64_t> results(ArrayRef<uint64_t> Inputs) {
    std::vector<uint64_t> Values;
    for (const MachineResult &Result : run(Inputs)) {
      EXPECT_EQ(Result.End, Ending::Returned) << Result.Reason;
      if (!Result.Read.empty())
        Values.push_back(support::endian::read64(Result.Read[0].data(), Order));
    }
    return Values;
  }

  /// How \p Action ends. The calls before it and after it must be unharmed.
  MachineResult endingOf(const std::string &Action, double CpuSeconds = 5) {
    loadEntry({"@constant = constant i64 1\n" + entry(R"(
      %bad = icmp eq i64 %x, 0
      br i1 %bad, label %act, label %done
    act:
      )" + Action + R"(
      br label %done
    done:
      %r = add i64 %x, 1)")});
    std::vector<MachineResult> Results = run({1, 0, 2}, CpuSeconds);
    EXPECT_EQ(Results.size(), 2U);
    EXPECT_EQ(Results.front().End, Ending::Returned);
    EXPECT_THAT(results({7}), ElementsAre(8));
    return Results.back();
  }

  StringMap<uint64_t> Symbols;
};

/// For what only entry code in assembly does, and only JITLink says.
class InstalledRunnerTest : public RunnerTest {
protected:
  const Dialect &Own = dialectOf(Spec.Name);
};

std::string assembly(const std::string &Text) {
  return "call void asm sideeffect \"" + Text + "\", \"\"()\n";
}

TEST_P(RunnerTest, NewCodeReplacesOldCode) {
  for (uint64_t N : {3, 5, 9}) {
    loadEntry({entry("%r = xor i64 %x, " + utostr(N))});
    EXPECT_THAT(results({0, 16}), ElementsAre(N, 16 + N));
  }
}

TEST_P(RunnerTest, LinksObjectsThatReferToOneAnother) {
  loadEntry({R"(
    @common = common global i64 0
    @outside = external global i64
    @absent = extern_weak global i64
    declare hidden i64 @pick(i64)
    define internal i64 @local() noinline { ret i64 100 }
    define weak i64 @back() { %r = call i64 @local()
                              ret i64 %r })" +
                 entry(R"(
      %a = call i64 @pick(i64 %x)
      %b = load i64, ptr @common
      %c = add i64 %a, %b
      %d = add i64 %c, ptrtoint (ptr @absent to i64)
      %r = add i64 %d, ptrtoint (ptr @outside to i64))"),
             R"(
    declare i64 @back()
    define hidden i64 @pick(i64 %x) {
      switch i64 %x, label %e [i64 0, label %a  i64 1, label %b  i64 2, label %c
                               i64 3, label %d  i64 4, label %b  i64 5, label %a]
    a: ret i64 10
    b: ret i64 20
    c: %r = call i64 @back()
       ret i64 %r
    d: ret i64 40
    e: ret i64 50
    })"},
            {{"outside", arena::Buffers}});
  constexpr uint64_t Base = arena::Buffers;
  EXPECT_THAT(results({0, 2, 4, 9}),
              ElementsAre(Base + 10, Base + 100, Base + 20, Base + 50));
  EXPECT_TRUE(Symbols.contains("local"));
}

TEST_P(RunnerTest, AddressesOfFunctionsCanBeCalled) {
  loadEntry({R"(
    @table = global ptr @twice
    define i64 @twice(i64 %x) { %r = shl i64 %x, 1
                                ret i64 %r })" +
             entry(R"(
      %stored = load volatile ptr, ptr @table
      store volatile ptr @twice, ptr @table
      %made = load volatile ptr, ptr @table
      %a = call i64 %stored(i64 %x)
      %r = call i64 %made(i64 %a))")});
  EXPECT_THAT(results({3}), ElementsAre(12));
}

TEST_P(RunnerTest, RelocationsKeepTheirInstructions) {
  loadEntry({R"(
    @word = dso_local global i32 -2
    define internal i64 @first(i64 %x) { ret i64 0 }
    define internal i64 @second(i64 %x) { ret i64 %x })" +
             entry(R"(
      %narrow = load volatile i32, ptr @word
      %wide = sext i32 %narrow to i64
      %r = call i64 @second(i64 %wide))")});
  EXPECT_THAT(results({0}), ElementsAre(-2));
}

TEST_P(RunnerTest, ConditionalCallsReturn) {
  loadEntry({"declare void @mark()\n@marks = global i64 0\n" + entry(R"(
      %wanted = icmp eq i64 %x, 0
      br i1 %wanted, label %call, label %done
    call:
      call void @mark()
      br label %done
    done:
      %seen = load i64, ptr @marks
      %r = add i64 %seen, 1)"),
             R"(
    @marks = external global i64
    define void @mark() { store i64 4, ptr @marks
                          ret void })"});
  EXPECT_THAT(results({0, 1}), ElementsAre(5, 1));
}

TEST_P(RunnerTest, CallsBetweenObjectsKeepEveryArgumentRegister) {
  std::string Parameters, Arguments, Sum = "%s0 = add i64 0, 0\n";
  for (int I = 1; I <= 14; ++I) {
    std::string N = itostr(I), Comma = I > 1 ? ", " : "";
    Parameters += (Twine(Comma) + "i64 %p" + N).str();
    Arguments += (Twine(Comma) + "i64 " + N).str();
    Sum +=
        ("%s" + Twine(N) + " = add i64 %s" + Twine(I - 1) + ", %p" + N + "\n")
            .str();
  }
  loadEntry({"declare fastcc i64 @sum(" + Parameters + ")\n" +
                 entry("%r = call fastcc i64 @sum(" + Arguments + ")"),
             "define fastcc i64 @sum(" + Parameters + ") {" + Sum +
                 "ret i64 %s14 }"});
  EXPECT_THAT(results({0}), ElementsAre(105));
}

TEST_P(RunnerTest, EachCallStartsFromTheSameMemory) {
  loadEntry({"@set = global i64 5\n@zero = global i64 0\n" + entry(R"(
    %a = load i64, ptr @set
    %b = load i64, ptr @zero
    %c = load i64, ptr %out
    store i64 %x, ptr @set
    store i64 %x, ptr @zero
    %s = add i64 %a, %b
    %r = add i64 %s, %c)")});
  EXPECT_THAT(results({1, 2}), ElementsAre(5, 5));
  EXPECT_THAT(results({3}), ElementsAre(5));
}

TEST_P(InstalledRunnerTest, LeavesTheSameGarbageEachTime) {
  auto FromRegister = [](const std::string &Text, const std::string &Output) {
    return "%w = call i32 asm \"" + Text + "\", \"=" + Output +
           "\"()\n%r = zext i32 %w to i64";
  };
  for (const std::string &Body :
       {std::string("%p = alloca [500 x i64]\n%r = load volatile i64, ptr %p\n"
                    "store volatile i64 0, ptr %p"),
        FromRegister("", "{" + Own.SpareRegister + "}"),
        FromRegister(Own.ReadFloatRegister, "r")}) {
    loadEntry({entry(Body)});
    std::vector<uint64_t> Seen = results({1, 2});
    ASSERT_THAT(Seen, ElementsAre(testing::_, Seen[0])) << Body;
    for (int Byte = 0; Byte < 4; ++Byte)
      EXPECT_NE(Seen[0] >> (8 * Byte) & 0xFF, 0U) << Body;
    Machine = must(startProcessRunner(Spec));
    loadEntry({entry(Body)});
    EXPECT_THAT(results({3}), ElementsAre(Seen[0]));
  }
}

TEST_P(RunnerTest, ReportsFaults) {
  EXPECT_EQ(endingOf("store volatile i8 0, ptr inttoptr (i64 8 to ptr)").Reason,
            "SIGSEGV");
  EXPECT_EQ(endingOf("store volatile i8 0, ptr @entry").End, Ending::Faulted);
  EXPECT_EQ(endingOf("store volatile i8 0, ptr @constant").End,
            Ending::Faulted);
  // QEMU loops on SPARC's register window that it cannot store.
  if (!Triple(Spec.TripleName).isSPARC())
    EXPECT_EQ(endingOf("call void @entry(ptr %in, ptr %out)").Reason,
              "SIGSEGV");
}

TEST_P(InstalledRunnerTest, ATrapIsAFault) {
  EXPECT_EQ(endingOf("call void @llvm.trap()").End, Ending::Faulted);
}

TEST_P(RunnerTest, ReportsLoops) {
  EXPECT_EQ(endingOf("br label %act\nnever:", 0.05).End, Ending::Looped);
}

TEST_P(InstalledRunnerTest, AnIllegalInstructionIsUnsupported) {
  MachineResult Result = endingOf(assembly(Own.Illegal));
  EXPECT_EQ(Result.End, Ending::IllegalInstruction);
  EXPECT_EQ(Result.Reason, "SIGILL");
}

TEST_P(InstalledRunnerTest, BlamesTheCallThatLosesTheProcess) {
  MachineResult Result = endingOf(assembly(Own.ExitWithNine));
  EXPECT_EQ(Result.End, Ending::Unsupported);
  EXPECT_THAT(Result.Reason, HasSubstr("exit status 9"));
}

TEST_P(InstalledRunnerTest, ControlStateDoesNotOutliveACall) {
  if (LLVM_VERSION_MAJOR < 22 && Triple(Spec.TripleName).isPPC())
    GTEST_SKIP() << "this LLVM cannot select llvm.set.rounding";
  loadEntry({entry("%n = trunc i64 %x to i32\n%f = sitofp i32 %n to float\n%r "
                   "= fptosi float %f to i64\n"
                   "store volatile i64 %r, ptr %out\n"
                   "call void @llvm.set.rounding(i32 2)\n" +
                   assembly(Own.UpsetControlState))});
  EXPECT_THAT(results({0x1000001, 0x1000001}),
              ElementsAre(0x1000000, 0x1000000));
}

TEST_P(RunnerTest, RunsCodeWithAStackProtector) {
  loadEntry({"define i64 @guarded(i64 %x) sspreq { ret i64 %x }\n" +
             entry("%r = call i64 @guarded(i64 %x)")});
  EXPECT_THAT(results({4}), ElementsAre(4));
}

TEST_P(RunnerTest, ResetsThreadLocalVariablesForEachCall) {
  loadEntry(
      {"@t = thread_local global i64 40\n" + entry("%old = load i64, ptr @t\n"
                                                   "%r = add i64 %old, %x\n"
                                                   "store i64 %r, ptr @t")});
  EXPECT_THAT(results({1, 2}), ElementsAre(41, 42));
}

TEST_P(RunnerTest, SaysWhatItCannotLoad) {
  EXPECT_EQ(
      errorOf(load({"declare i64 @erff()\n" + entry("%r = call i64 @erff()")})),
      "missing runtime symbol erff");
  EXPECT_THAT(errorOf(load({"@t = thread_local global i64 0, align 512\n" +
                            entry("%r = load i64, ptr @t")})),
              testing::ContainsRegex("thread-local variable.* aligned"));
  EXPECT_THAT(errorOf(load({"@g = global [99999999 x i8] zeroinitializer"})),
              HasSubstr("too large"));
  EXPECT_THAT(errorOf(Machine->load({"junk"}, {})), HasSubstr("bad object"));
  EXPECT_THAT(errorOf(Machine->run(arena::Image, {callWith(0)}, 1)),
              HasSubstr("no code is loaded"));
}

TEST_P(InstalledRunnerTest, RefusesASecondDefinition) {
  EXPECT_THAT(errorOf(load({"@g = global i8 0", "@g = global i8 1"})),
              HasSubstr("defined twice"));
}

TEST_P(RunnerTest, VariablesThatStartAsZeroCanBeWritten) {
  loadEntry({"@zero = global i64 0\n" + entry(R"(
    store volatile i64 %x, ptr @zero
    %r = load volatile i64, ptr @zero)")});
  EXPECT_THAT(results({6}), ElementsAre(6));
}

TEST_P(RunnerTest, StaysWithinTheArena) {
  loadEntry({entry("%r = add i64 %x, 0")});
  auto ErrorOfCall = [&](const MachineCall &Call) {
    return errorOf(Machine->run(Symbols.at("entry"), {Call}, 1));
  };
  EXPECT_THAT(ErrorOfCall({.WriteBefore = {{arena::Image, {0}}}}),
              HasSubstr("cannot write"));
  EXPECT_THAT(
      ErrorOfCall({.ReadAfter = {{arena::Buffers + 1, arena::BuffersSize}}}),
      HasSubstr("cannot read"));
  EXPECT_THAT(ErrorOfCall({.ReadAfter = {{arena::Buffers, ~0ULL}}}),
              HasSubstr("cannot read"));

  std::vector<uint8_t> Large(1 << 20, 7);
  MachineCall Echo{{{arena::Buffers, Large}}, {{arena::Buffers, Large.size()}}};
  EXPECT_TRUE(must(Machine->run(Symbols.at("entry"), {Echo}, 5))[0].Read[0] ==
              Large);
}

const auto Installed = testing::Values("x86_64", "aarch64", "riscv64", "i686",
                                       "armv7", "armv7:thumb", "riscv32",
                                       "ppc64le", "ppc64le:pwr10", "ppc64");
INSTANTIATE_TEST_SUITE_P(Installed, RunnerTest, Installed,
                         TestWithRunner::nameOf);
INSTANTIATE_TEST_SUITE_P(Installed, InstalledRunnerTest, Installed,
                         TestWithRunner::nameOf);
INSTANTIATE_TEST_SUITE_P(Built, RunnerTest,
                         testing::ValuesIn(TargetsWithBuiltRunners),
                         TestWithRunner::nameOf);

class KeptRegisterTest : public RunnerTest {};

TEST_P(KeptRegisterTest, ChangingItIsAFault) {
  static const std::map<std::string, std::string> Spoilers = {
      {"s390x", "lghi %r9, 0"},      {"loongarch64", "move $$s3, $$zero"},
      {"mips", "move $$19, $$0"},    {"arm", "mov r6, #0"},
      {"hexagon", "r20 = #0"},       {"ppc", "li 20, 0"},
      {"aarch64_be", "fmov d9, xzr"}};
  EXPECT_THAT(endingOf(assembly(Spoilers.at(Spec.Name))).Reason,
              HasSubstr("callee-saved"));
}

INSTANTIATE_TEST_SUITE_P(Built, KeptRegisterTest,
                         testing::Values("s390x", "loongarch64", "mips", "arm",
                                         "hexagon", "ppc", "aarch64_be"),
                         TestWithRunner::nameOf);

TEST(RunnerStart, EachEmulatorRunsItsFeatureSets) {
  std::string Text = entry(R"(
    %bytes = load <8 x i8>, ptr %in
    %ones = call <8 x i8> @llvm.ctpop(<8 x i8> %bytes)
    %wide = zext <8 x i8> %ones to <8 x i32>
    %scaled = mul <8 x i32> %wide, <i32 1, i32 2, i32 3, i32 4, i32 4, i32 3, i32 2, i32 1>
    %sum = call i32 @llvm.vector.reduce.add(<8 x i32> %scaled)
    %half = sitofp i32 %sum to half
    %twice = fadd half %half, %half
    %whole = fptosi half %twice to i64
    %old = atomicrmw add ptr %in, i64 1 seq_cst
    %zeros = call i64 @llvm.ctlz(i64 %old, i1 false)
    %r = add i64 %whole, %zeros)");
  // Several of the other backends fail on that.
  std::string Plain = entry(R"(
    %low = trunc i64 %x to i32
    %one = insertelement <4 x i32> zeroinitializer, i32 %low, i32 2
    %lanes = add <4 x i32> %one, <i32 1, i32 2, i32 97, i32 4>
    %place = alloca <4 x i32>
    store volatile <4 x i32> %lanes, ptr %place
    %third = getelementptr i32, ptr %place, i32 2
    %lane = load volatile i32, ptr %third
    %real = sitofp i32 %lane to double
    %rest = frem double %real, 256.0
    %r = fptosi double %rest to i64)");
  for (const Profile &Each : must(installedProfiles()))
    for (TargetSpec &Spec : must(chooseTargets(Each.Name))) {
      // Where code does not run under Linux, the lit tests run it.
      if (!Spec.isExecuted() ||
          architectureOf(Triple(Spec.TripleName)).StartRunner)
        continue;
      SCOPED_TRACE(Spec.label());
      if (Spec.Emulator.empty() && Spec.FeatureSet != "avx512")
        Spec.Emulator = Each.Emulator;
      std::unique_ptr<Runner> Machine = must(startProcessRunner(Spec));
      auto Symbols = must(Machine->load(
          {compileTestObject(Spec, Spec.Recipe ? Plain : Text)}, {}));
      endianness Order = byteOrderOf(Spec);
      MachineResult Result = must(
          Machine->run(Symbols.at("entry"), {callWith(0xFF0301, Order)}, 5))[0];
      // This host or this QEMU is known to lack some of the features.
      if (Result.End == Ending::IllegalInstruction && !Spec.WhyNotRun.empty())
        continue;
      ASSERT_EQ(Result.Reason, "");
      EXPECT_EQ(support::endian::read64(Result.Read[0].data(), Order),
                2 * (1 + 4 + 24) + 40U);
    }
}

TEST(RunnerStart, SaysWhatIsMissing) {
  TargetSpec Spec = testTarget("riscv64");
  Spec.Emulator = {"qemu-no-such-emulator"};
  EXPECT_THAT(errorOf(startProcessRunner(Spec)),
              AllOf(HasSubstr("no-such-emulator"), HasSubstr("qemu-user")));
  Spec.Emulator = {"false"};
  EXPECT_THAT(errorOf(startProcessRunner(Spec)), HasSubstr("exit status 1"));
  Spec.Runner = "unbuilt";
  EXPECT_THAT(errorOf(startProcessRunner(Spec)), HasSubstr("runner-unbuilt"));
  Spec = testTarget("sparc64");
  Spec.Recipe.Linker = {"vax-linux-gnu-ld"};
  EXPECT_THAT(errorOf(startProcessRunner(Spec)),
              HasSubstr("install the Debian package binutils-vax-linux-gnu"));
  EXPECT_THAT(errorOf(startProcessRunner(testTarget("amdgcn"))),
              HasSubstr("cannot be run"));
}

} // namespace
} // namespace iselfuzz
