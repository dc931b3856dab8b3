#include "target/ir/IRText.h"
#include "target/ir/IRLimits.h"

#include "support/Files.h"
#include "target/versions/OlderIR.h"
#include "tests/unit/TestSupport.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr StringLiteral Load = "define i128 @f(ptr %p) {\n"
                               "  %v = load i128, ptr %p\n"
                               "  ret i128 %v\n"
                               "}\n";

class IRFileTest : public testing::Test {
protected:
  Expected<IRFile> read(StringRef Bytes) {
    SmallString<64> Path;
    EXPECT_FALSE(sys::fs::createTemporaryFile("case", "ll", Path));
    FileRemover Remover(Path);
    cantFail(writeFile(Path, Bytes));
    Expected<IRFile> File = readIRFile(Path, Reader);
    if (!File)
      return File;
    auto M = parseUntrustedIR(File->Text, Path, Context, nullptr, Reader);
    if (!M)
      return M.takeError();
    if (Error Failure = checkModuleLimits(**M))
      return Failure;
    return File;
  }

  std::string bitcodeOf(StringRef Text) {
    std::string Bitcode;
    raw_string_ostream OS(Bitcode);
    WriteBitcodeToFile(*parseTestModule(Text, Context), OS);
    return Bitcode;
  }

  Worker Reader;
  LLVMContext Context;
};

TEST_F(IRFileTest, KeepsTheUsersTextWithPlainLineEnds) {
  IRFile File =
      must(read("\xEF\xBB\xBF; mine\r\ntarget triple = \"riscv64\"\r\n"));
  EXPECT_EQ(File.Text, "; mine\ntarget triple = \"riscv64\"\n");
  EXPECT_EQ(File.TripleName, "riscv64");
  EXPECT_FALSE(File.HasDataLayout);
}

TEST_F(IRFileTest, TellsBitcodeByItsMagic) {
  EXPECT_EQ(must(read(bitcodeOf(Load))).Text,
            printIR(*parseTestModule(Load, Context)));
}

TEST_F(IRFileTest, SurvivesDamagedBitcode) {
  std::string Good = bitcodeOf(Load);
  for (size_t Place = 4; Place < Good.size(); Place += 37) {
    std::string Bad = Good;
    Bad[Place] ^= 0x5A;
    if (Expected<IRFile> File = read(Bad))
      EXPECT_EQ(errorOf(parseIR(File->Text, "vetted", Context)), "");
    else
      EXPECT_THAT(errorOf(std::move(File)), HasSubstr(".ll"));
  }
}

TEST_F(IRFileTest, ErrorsNameTheLineAndTheCause) {
  std::string NamedChain = "%t0 = type { i8 }\n";
  for (int Level = 1; Level < 100; ++Level)
    NamedChain += formatv("%t{0} = type {{ %t{1}, %t{1} }\n", Level, Level - 1);
  const std::pair<std::string, std::string> Rows[] = {
      {"\ndefine void @f() {\n  oops\n}", ".ll:3:3: expected instruction"},
      {"define i8 @f() {\n %a = add i8 1, 1\n %b = add i8 %c, 1\n"
       " %c = add i8 1, 1\n ret i8 %b\n}",
       ".ll:4: invalid IR: Instruction does not dominate"},
      {"\ndeclare i4097 @f()", "@f is wider than the limit"},
      {"declare <vscale x 4097 x i1> @f()", "@f is longer than the limit"},
      {"declare void @f([99999999 x {}])", "a value in @f is larger"},
      {"@g = global " + std::string(100'000, '{'), ".ll:1: nested deeper"},
      {NamedChain + "@g = external global %t99", "is nested deeper"},
      {std::string(100, '\0'), "neither LLVM IR"},
      {std::string(17 << 20, ' '), "larger than the limit"}};
  for (const auto &[Text, Cause] : Rows)
    EXPECT_THAT(errorOf(read(Text)), HasSubstr(Cause));
  EXPECT_EQ(errorOf(read("declare <4096 x i64> @f(i4096)\n"
                         "@g = external global [99999999 x i8]")),
            "");
}

TEST_F(IRFileTest, IgnoresBrokenDebugInfo) {
  IRFile File = must(read(R"(define void @f() !dbg !1 {
    ret void
  }
  !llvm.module.flags = !{!0}
  !0 = !{i32 2, !"Debug Info Version", i32 3}
  !1 = !{})"));
  EXPECT_THAT(printIR(*must(parseIR(File.Text, "f", Context))),
              Not(HasSubstr("!dbg")));
}

TEST(IRTextTest, AlignmentsThatAreLeftOutFollowTheTarget) {
  LLVMContext Context;
  TargetSpec Target = testTarget("aarch64");
  std::string Text = "target datalayout = \"E-i128:32\"\n" + Load.str();
  EXPECT_THAT(printIR(*must(parseIR(Text, "f", Context))),
              AllOf(HasSubstr("align 4"), Not(HasSubstr("source_filename"))));
  EXPECT_THAT(printIR(*must(parseIR(Text, "f", Context, &Target))),
              AllOf(HasSubstr("align 16"), HasSubstr(Target.TripleName)));
}

constexpr StringLiteral Newest = R"(
@g = global [4 x <2 x i8>] [<2 x i8> splat (i8 1), <2 x i8> poison,
                            <2 x i8> poison, <2 x i8> splat (i8 2)]
@text = constant [13 x i8] c"splat (i8 1) "
define range(i32 0, 9) <2 x i32> @f(ptr captures(none) initializes((0, 4)) %p,
    float nofpclass(nan) %x, <2 x i1> %m, <2 x ptr> %ps, i8 signext %b)
    memory(readwrite, errnomem: none) {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  %sp = call ptr @llvm.stacksave()
  call void @llvm.stackrestore(ptr %sp)
  %q = getelementptr inbounds nuw i8, ptr %p, i64 4
  %r = getelementptr nusw nuw i8, ptr %q, i64 4
  store ptr getelementptr inbounds nuw (i8, ptr @g, i64 1), ptr %r
  %v = call <2 x i32> @llvm.masked.load(ptr align 2 %q, <2 x i1> %m, <2 x i32> splat (i32 7))
  call void @llvm.masked.store(<2 x i32> %v, ptr %q, <2 x i1> %m)
  %w = call <2 x i32> @llvm.masked.gather(<2 x ptr> align 4 %ps, <2 x i1> %m, <2 x i32> %v)
  call void @llvm.masked.scatter(<2 x i32> %w, <2 x ptr> align 4 %ps, <2 x i1> %m)
  %o = or disjoint <2 x i32> %w, splat (i32 -3)
  %t = trunc nuw nsw <2 x i32> %o to <2 x i8>
  %z = zext nneg <2 x i8> %t to <2 x i32>
  %u = uitofp nneg i8 %b to float
  %e = fpext nnan float %x to double
  %c = icmp samesign ult i8 %b, 3
  %n = call i8 @llvm.ctpop(i8 range(i8 0, 5) %b)
  %s = add <vscale x 2 x i64> zeroinitializer, splat (i64 3)
  %back = call <2 x i32> @llvm.vector.reverse(<2 x i32> %z)
  call void @llvm.lifetime.end(ptr %slot)
  ret <2 x i32> %back
})";

/// Newest, as the linked LLVM would have it.
std::string modern() {
  std::string Text = Newest.str();
  if (LLVM_VERSION_MAJOR >= 22)
    return Text;
  for (auto [New, Old] :
       {std::pair<StringRef, StringRef>("captures(none)", "nocapture"),
        {", errnomem: none", ""},
        {"samesign ", ""},
        {"fpext nnan", "fpext"},
        {"(ptr %slot", "(i64 -1, ptr %slot"},
        {"ptr align 2 %q", "ptr %q, i32 2"},
        {"%v, ptr %q", "%v, ptr %q, i32 1"},
        {"align 4 %ps", "%ps, i32 4"}})
    for (size_t At = Text.find(New); At != std::string::npos;
         At = Text.find(New, At + Old.size()))
      Text.replace(At, New.size(), Old);
  return Text;
}

TEST(OlderIRTest, WritesEachOperationInItsOldForm) {
  LLVMContext Context;
  auto M = must(parseIR(modern(), "modern", Context));
  std::string Before = printIR(*M), Old = must(printIRFor(16, *M));
  EXPECT_EQ(printIR(*M), Before);
  for (const char *Piece :
       {"or <2 x i32> %w, <i32 -3, i32 -3>", "c\"splat (i8 1) \"",
        "(ptr %q, i32 2, <2 x i1> %m, <2 x i32> <i32 7, i32 7>)",
        "(<2 x i32> %v, ptr %q, i32 1, <2 x i1> %m)", "(i64 -1, ptr %slot)",
        "getelementptr inbounds i8, ptr %p", "getelementptr i8, ptr %q",
        "@llvm.stacksave()", "@llvm.experimental.vector.reverse.v2i32",
        "i8 signext %b"})
    EXPECT_THAT(Old, HasSubstr(Piece));
  EXPECT_THAT(must(printIRFor(19, *M)),
              AllOf(HasSubstr("or disjoint"), Not(HasSubstr("samesign"))));
}

TEST(OlderIRTest, NamesWhatAVersionLacks) {
  if (LLVM_VERSION_MAJOR < 22)
    GTEST_SKIP() << "this LLVM lacks usub_sat itself";
  LLVMContext Context;
  auto M = must(parseIR(R"(define i8 @f(i8 %a, ptr %p) {
    %c = call i8 @llvm.ucmp.i8.i8(i8 %a, i8 1)
    %r = atomicrmw usub_sat ptr %p, i8 %c monotonic
    ret i8 %r
  })",
                        "f", Context));
  EXPECT_EQ(errorOf(printIRFor(16, *M)), "LLVM 16 lacks llvm.ucmp");
  EXPECT_EQ(errorOf(printIRFor(19, *M)), "LLVM 19 lacks atomicrmw usub_sat");
  EXPECT_EQ(errorOf(printIRFor(22, *M)), "");
}

/// Holds printIRFor and dataLayoutFor to the llc of one version.
class InstalledLlcTest : public testing::TestWithParam<unsigned> {
protected:
  void SetUp() override {
    auto Path = findProgram(formatv("llc-{0}", GetParam()).str());
    if (!Path)
      GTEST_SKIP() << toString(Path.takeError());
    Llc = *Path;
  }

  /// The module as llc holds it once it has read and verified it.
  std::string readBack(const Module &M, const TargetSpec &Target) {
    ProgramResult Run =
        must(runProgram({Llc, "-mtriple=" + Target.TripleName, "-O0",
                         "-stop-after=pre-isel-intrinsic-lowering", "-o", "-"},
                        must(printIRFor(GetParam(), M)), {20, 2048}));
    EXPECT_TRUE(Run.End.succeeded()) << Run.End.Errors;
    return Run.Output;
  }

  std::string Llc;
  LLVMContext Context;
};

TEST_P(InstalledLlcTest, ReadsModernIR) {
  EXPECT_THAT(readBack(*must(parseIR(modern(), "modern", Context)),
                       testTarget("aarch64")),
              HasSubstr("@llvm.masked.scatter"));
}

TEST_P(InstalledLlcTest, AgreesOnTheDataLayout) {
  for (const char *Name : {"x86_64", "aarch64", "riscv64"}) {
    TargetSpec Target = testTarget(Name);
    std::string Output = readBack(*parseTestModule(Load, Context), Target);
    DataLayout Theirs(
        StringRef(Output).split("datalayout = \"").second.split('"').first);
    DataLayout Ours = dataLayoutFor(GetParam(), Target);
    for (unsigned Width : {8, 16, 32, 64, 65, 128, 256})
      EXPECT_EQ(Ours.getABIIntegerTypeAlignment(Width).value(),
                Theirs.getABIIntegerTypeAlignment(Width).value())
          << Name;
    EXPECT_EQ(Ours.getPointerSize(270), Theirs.getPointerSize(270)) << Name;
  }
}

INSTANTIATE_TEST_SUITE_P(Versions, InstalledLlcTest,
                         testing::Values(16, 19, 22));

} // namespace
} // namespace iselfuzz
