#include "fuzzers/aim/Patch.h"
#include "fuzzers/aim/Outline.h"
#include "support/Files.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, Old);
  return join(Parts, New);
}

struct Patches : testing::Test {
  std::string put(StringRef Path, StringRef Text) {
    std::string Full = joinPath(Top.path(), Path);
    cantFail(createFolder(sys::path::parent_path(Full)));
    cantFail(writeFile(Full, Text));
    return Full;
  }
  Expected<Patch> tryRead(StringRef Diff, StringRef From = "tree") {
    put("tree/.git", "");
    cantFail(createFolder(joinPath(Top.path(), From)));
    return readPatch(put("mail/the change.diff", Diff),
                     joinPath(Top.path(), From));
  }
  Patch read(StringRef Diff, StringRef From = "tree") {
    return must(tryRead(Diff, From));
  }
  std::vector<std::string> functionsOf(StringRef Diff) {
    std::vector<std::string> Names;
    for (const SourceFunction &Each : read(Diff).Functions)
      Names.push_back(Each.Name);
    return Names;
  }

  TemporaryFolder Top = must(TemporaryFolder::create());
};

constexpr StringLiteral NewTest = R"(diff --git a/t/new one.ll b/t/new one.ll
new file mode 100644
index 0000000..1111111
--- /dev/null
+++ b/t/new one.ll
@@ -0,0 +1,5 @@
+; RUN: llc < %s
+
+define void @f() {
+  ret void
+}
)";

TEST_F(Patches, ANewTestIsTheSameHoweverTheDiffIsSaved) {
  std::string Wide = "\xFF\xFE";
  for (char C : replaced(NewTest, "\n", "\r\n"))
    Wide += {C, 0};
  std::string Hunk = NewTest.substr(NewTest.find("@@")).str();
  for (const std::string &Diff : std::vector<std::string>{
           NewTest.str(), NewTest.drop_back().str(), Wide,
           "\xEF\xBB\xBF" + replaced(NewTest, "\n", "\r\n"),
           replaced(NewTest, "\n", "\r"),
           "\x1b[1m" + replaced(NewTest, "\n", "\x1b[m\n\x1b[1;32m"),
           replaced(replaced(NewTest, " a/", " "), " b/", " "),
           replaced(replaced(NewTest, " a/", " c/"), " b/", " i/"),
           NewTest.str() + "\\ No newline at end of file\n",
           "From 1 Mon\nSubject: x\n\n--- y\n---\n t | 5 +\n\n" +
               NewTest.str() + "-- \n2.39.5\n",
           "diff --git \"a/t/new\\040one.ll\" \"b/t/new\\040one.ll\"\n"
           "new file mode 100644\n" +
               Hunk,
           "--- old/t/new one.ll\t1970-01-01 00:00:00\n"
           "+++ new/t/new one.ll\t2026-01-01 00:00:00\n" +
               Hunk}) {
    SCOPED_TRACE(Diff);
    Patch Read = read(Diff);
    ASSERT_EQ(Read.Tests.size(), 1U);
    EXPECT_EQ(Read.Tests[0].Path, "t/new one.ll");
    EXPECT_EQ(Read.Tests[0].Case.Text,
              "; RUN: llc < %s\n\ndefine void @f() {\n  ret void\n}\n");
    EXPECT_THAT(Read.Tests[0].Functions, ElementsAre("f"));
    EXPECT_THAT(Read.Warnings, IsEmpty());
  }
}

TEST_F(Patches, ASeriesGivesItsLastText) {
  Patch Read = read(NewTest.str() + R"(diff --git a/t/new one.ll b/t/g.ll
similarity index 80%
rename from t/new one.ll
rename to t/g.ll
--- a/t/new one.ll
+++ b/t/g.ll
@@ -3 +3 @@
-define void @f() {
+define void @g() {
)");
  ASSERT_EQ(Read.Tests.size(), 1U);
  EXPECT_EQ(Read.Tests[0].Path, "t/g.ll");
  EXPECT_THAT(Read.Tests[0].Functions, ElementsAre("g"));
}

TEST_F(Patches, WhatIsNoDiffIsRefused) {
  EXPECT_THAT(errorOf(tryRead("\n")), HasSubstr("the change.diff': is empty"));
  EXPECT_THAT(errorOf(tryRead("define void @f()\n--- x\n")),
              HasSubstr("is not a unified diff"));
  EXPECT_THAT(errorOf(tryRead(NewTest.drop_back(3))),
              HasSubstr("line 10: the hunk does not have the lines"));
  EXPECT_THAT(errorOf(tryRead(replaced(NewTest, "+1,5", "+x"))),
              HasSubstr("line 6: expected a hunk's header"));
  EXPECT_THAT(errorOf(tryRead("diff --cc a.cpp\n")), HasSubstr("merge"));
  EXPECT_THAT(errorOf(readPatch("/dev/zero")), HasSubstr("the limit"));
}

constexpr StringLiteral OldTest = R"(; RUN: llc < %s
define i8 @same() {
  ret i8 0
}

; CHECK-LABEL: above:
; CHECK: new
define {i8} @above() {
  ret {i8} {i8 0}
}

define i8 @"in side"() {
; CHECK: ret
  ret i8 1
}
)";
constexpr StringLiteral OldTestDiff = R"(--- a/llvm/test/t.ll
+++ b/llvm/test/t.ll
@@ -6,3 +6,3 @@ define i8 @same() {
 ; CHECK-LABEL: above:
-; CHECK: old
+; CHECK: new
 define {i8} @above() {
@@ -12,5 +12,4 @@ define {i8} @above() {
 define i8 @"in side"() {
-; CHECK: mov
 ; CHECK: ret
   ret i8 1
 }
)";

TEST_F(Patches, AChangedTestComesFromTheTree) {
  for (const std::string &Text :
       {OldTest.str(), "; Moved.\n\n" + OldTest.str()})
    for (StringRef From : {"tree", "tree/build/bin"}) {
      put("tree/llvm/test/t.ll", replaced(Text, "\n", "\r\n"));
      Patch Read = read(OldTestDiff, From);
      ASSERT_EQ(Read.Tests.size(), 1U);
      EXPECT_EQ(Read.Tests[0].Case.Text, Text);
      EXPECT_THAT(Read.Tests[0].Functions, ElementsAre("above", "in side"));
      EXPECT_THAT(Read.Warnings, IsEmpty());
    }
}

TEST_F(Patches, ATestIsAlsoLookedForBesideTheDiff) {
  put("mail/llvm/test/t.ll", OldTest);
  EXPECT_TRUE(read(OldTestDiff).Tests.at(0).IsWhole);
}

TEST_F(Patches, WithoutThePatchedTestItsWholeFunctionsAreUsed) {
  EXPECT_THAT(read(OldTestDiff).Warnings,
              ElementsAre(HasSubstr("llvm/test/t.ll: was not found")));
  put("tree/llvm/test/t.ll", replaced(OldTest, "new", "old"));
  Patch Read = read(OldTestDiff);
  EXPECT_THAT(Read.Warnings, ElementsAre(HasSubstr("is not patched in")));
  ASSERT_EQ(Read.Tests.size(), 1U);
  EXPECT_FALSE(Read.Tests[0].IsWhole);
  EXPECT_THAT(Read.Tests[0].Functions, ElementsAre("in side"));
  LLVMContext Context;
  EXPECT_EQ(parseTestModule(Read.Tests[0].Case.Text, Context)->size(), 1U);

  Read = read(OldTestDiff.take_front(OldTestDiff.find("@@ -12")));
  EXPECT_THAT(Read.Tests, IsEmpty());
  EXPECT_THAT(Read.Warnings, ElementsAre(HasSubstr("left out")));
}

TEST_F(Patches, NoPathLeadsOutOfTheTree) {
  std::string Outside = put("outside.ll", OldTest);
  put("tree/inside.ll", OldTest);
  ASSERT_FALSE(sys::fs::create_link(Outside, Top.path() + "/tree/link.ll"));
  auto IsRead = [&](StringRef Path) {
    return read(replaced(OldTestDiff, "llvm/test/t.ll", Path))
        .Tests.at(0)
        .IsWhole;
  };
  EXPECT_TRUE(IsRead("inside.ll"));
  EXPECT_FALSE(IsRead("outside.ll"));
  EXPECT_FALSE(IsRead("../outside.ll"));
  EXPECT_FALSE(IsRead("link.ll"));
  EXPECT_FALSE(IsRead(Outside));
}

TEST_F(Patches, MachineFunctionsAreNamed) {
  put("tree/t.mir",
      "--- |\n  define void @a() { ret void }\n...\n---\nname: a\n"
      "...\n# CHECK: b\n---\nname:  'b'\nbody: |\n  RET\n");
  Patch Read = read(
      "--- t.mir.orig\n+++ t.mir\n@@ -7 +7 @@\n-# CHECK: c\n+# CHECK: b\n");
  EXPECT_EQ(Read.Tests.at(0).Case.Kind, CaseKind::MIR);
  EXPECT_THAT(Read.Tests[0].Functions, ElementsAre("b"));
}

constexpr StringLiteral Source = R"cpp(#define OPEN { \
  {
namespace llvm::inner {
namespace {
static cl::opt<bool> Flag("flag{", cl::init(false));
enum class Kind { A };
struct Pass final : Base<int> {
  Pass() : Base{1}, Count(2) { setUp('{'); }
public:
  bool operator()(int) const { return /* } */ true; }
  int Count = limit(1'000);
};
} // namespace
}
INITIALIZE_PASS(Pass, "pass", "", false, false)

template <class T>
static std::function<void(int)>
helper(T X = {}) {
  return R"(}")"; // }
}

bool Table<int>::run() const {
  auto Each = [] { return helper<int>(); };
  return true;
}
)cpp";

TEST(Outline, FindsEachFunctionOfCpp) {
  std::vector<std::string> Found;
  for (const FunctionSpan &Each : outlineCpp(splitLines(Source)))
    Found.push_back(Each.Name + " " + utostr(Each.First + 1) + "-" +
                    utostr(Each.Last + 1));
  EXPECT_THAT(Found, ElementsAre("llvm::inner::Pass::Pass 8-8",
                                 "llvm::inner::Pass::operator() 10-10",
                                 "helper 17-21", "Table::run 23-26"));
}

constexpr StringLiteral SourceHeader =
    "--- a/llvm/lib/Target/PowerPC/A.cpp\n+++ "
    "b/llvm/lib/Target/PowerPC/A.cpp\n";
constexpr StringLiteral HelperDiff =
    R"cpp(@@ -16,0 +17,6 @@ bool previous(int X) {
+template <class T>
+static std::function<void(int)>
+helper(T X = {}) {
+  return R"(}")"; // }
+}
+
@@ -19 +24,0 @@ bool Table<int>::run() const {
-  check();
@@ -22,3 +26,0 @@ bool Table<int>::run() const {
-static void gone() {
-  check();
-}
)cpp";

TEST_F(Patches, TouchedFunctionsAreTheSameWithAndWithoutTheTree) {
  std::string Diff = (SourceHeader + HelperDiff).str();
  EXPECT_THAT(functionsOf(Diff), ElementsAre("helper", "Table::run"));
  EXPECT_EQ(read(Diff).Functions[0].Callers, nullptr);
  put("tree/llvm/lib/Target/PowerPC/A.cpp", Source);
  EXPECT_THAT(functionsOf(Diff), ElementsAre("helper", "Table::run"));
  Patch Read = read(Diff);
  EXPECT_THAT(Read.Warnings, IsEmpty());
  EXPECT_THAT(Read.Backends, ElementsAre("PPC"));
  EXPECT_THAT(Read.Functions[0].Callers->at("helper"),
              ElementsAre("Table::run"));
}

TEST_F(Patches, TheHeadingMayNameTheFunctionBefore) {
  EXPECT_THAT(functionsOf(SourceHeader.str() + R"(@@ -5,4 +5,4 @@ int one() {
 }

-int Pass::two(int X) {
+int Pass::two(long X) {
   return 2;
)"),
              ElementsAre("Pass::two"));
}

TEST_F(Patches, OtherFilesAreListed) {
  Patch Read = read(R"(diff --git a/lib/Target/X86/A.td b/lib/Target/X86/A.td
--- a/lib/Target/X86/A.td
+++ b/lib/Target/X86/A.td
@@ -1 +1 @@
--- a
+++ b
diff --git a/gone.ll b/gone.ll
deleted file mode 100644
--- a/gone.ll
+++ /dev/null
@@ -1 +0,0 @@
-define void @f() { ret void }
diff --git a/x.bc b/x.bc
GIT binary patch
literal 1
Ic${MZ000310RR91

diff --git a/llvm/unittests/T.cpp b/llvm/unittests/T.cpp
@@ -2 +2 @@ void test() {
-  a();
+  b();
Binary files old/y.png and new/y.png differ
)");
  EXPECT_THAT(Read.OtherFiles,
              ElementsAre("lib/Target/X86/A.td", "gone.ll", "x.bc", "y.png"));
  EXPECT_THAT(Read.Backends, ElementsAre("X86"));
  EXPECT_TRUE(Read.Tests.empty() && Read.Functions.empty());
}

TEST_F(Patches, DamageGivesAnErrorOrFunctionsThatTheTestHas) {
  std::string Whole = (NewTest + OldTestDiff + SourceHeader + HelperDiff).str();
  Random Rng(1);
  unsigned Accepted = 0;
  for (unsigned Round = 0; Round < 300; ++Round) {
    std::string Diff = Whole, Code = Source.str();
    for (std::string *Text : {&Diff, &Code}) {
      size_t At = Rng.below(Text->size());
      (*Text)[At] = "\n\"{}()<>\\+-@0:"[Rng.below(14)];
    }
    put("tree/llvm/lib/Target/PowerPC/A.cpp", Code);
    std::optional<Patch> Read = expectedToOptional(tryRead(Diff));
    if (!Read)
      continue;
    ++Accepted;
    for (const PatchedTest &Test : Read->Tests)
      for (const std::string &Name : Test.Functions)
        EXPECT_THAT(Test.Case.Text, HasSubstr(Name));
  }
  EXPECT_GT(Accepted, 100U);
}

} // namespace
} // namespace iselfuzz
