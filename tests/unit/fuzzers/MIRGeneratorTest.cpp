#include "fuzzers/mir/Rules.h"
#include "fuzzers/registry/Generators.h"
#include "fuzzers/steering/Steering.h"
#include "fuzzers/sweep/CellCase.h"
#include "oracles/core/Subject.h"
#include "oracles/lift/LiftCase.h"
#include "support/Files.h"
#include "target/versions/Meanings.h"
#include "target/versions/Spelling.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace iselfuzz {
namespace {

using testing::UnorderedElementsAreArray;

class MIRGenerator : public testing::Test {
protected:
  std::vector<Program> programs(const GeneratorRequest &Request) {
    return must(must(findGenerator("mir"))->Generate(Request, Host));
  }

  std::vector<std::string> generate(StringRef Target, uint64_t Seed,
                                    unsigned Count,
                                    const Steering *Steer = nullptr) {
    std::vector<std::string> Texts;
    for (Program &Made : programs({.Target = testTarget(Target),
                                   .Seed = Seed,
                                   .Count = Count,
                                   .Steer = Steer}))
      Texts.push_back(std::move(Made.Case.Text));
    EXPECT_EQ(Texts.size(), Count);
    return Texts;
  }

  Worker Host;
};

std::vector<std::string> opcodesIn(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \n`");
  erase_if(Words, [](StringRef Word) { return !Word.starts_with("G_"); });
  return {Words.begin(), Words.end()};
}

std::vector<std::string> documentedUnder(StringRef Heading) {
  std::string Page =
      must(readTextFile(ISELFUZZ_DOCS "/reference/generators.md"));
  std::vector<std::string> Names =
      opcodesIn(StringRef(Page).split(Heading).second.split("\n## ").first);
  for (std::string &Name : Names)
    Name = opcodeNameIn(LLVM_VERSION_MAJOR, Name).str();
  return Names;
}

/// The manual is for LLVM 23, so it lists more than an older one has.
void expectListed(ArrayRef<std::string> Listed, ArrayRef<std::string> Found) {
  std::set Distinct(Found.begin(), Found.end());
  if (LLVM_VERSION_MAJOR >= 23)
    EXPECT_THAT(Listed, UnorderedElementsAreArray(Distinct));
  else
    EXPECT_THAT(Distinct, testing::IsSubsetOf(Listed));
}

TEST_F(MIRGenerator, SameSeedGivesSameCases) {
  std::vector<std::string> Few = generate("x86_64", 7, 20);
  EXPECT_NE(Few, generate("x86_64", 8, 20));
  std::vector<std::string> More = generate("x86_64", 7, 300);
  More.resize(Few.size());
  EXPECT_EQ(Few, More);
}

// The lifter's parser runs the machine verifier.
TEST_F(MIRGenerator, CasesAreValidCallableAndMostlyDefined) {
  constexpr unsigned Count = 100;
  for (StringRef Name : {"x86_64", "aarch64", "riscv64", "amdgcn"}) {
    TargetSpec Target = testTarget(Name);
    unsigned Defined = 0;
    for (const std::string &Text : generate(Name, 1, Count)) {
      auto Read = Subject::create({CaseKind::MIR, Text}, "f", Target, {},
                                  Toolchain::linked(), Host);
      ASSERT_TRUE(bool(Read)) << toString(Read.takeError()) << Text;
      Defined += (*Read)->NotCallable.empty() && (*Read)->hasDefinedInput();
    }
    EXPECT_GT(Defined, 0.85 * Count) << Name.str();
  }
}

TEST_F(MIRGenerator, ReachesOddShapesAndEveryKindOfPointer) {
  std::string All;
  for (auto [Name, Count] : {std::pair("amdgcn", 1500), {"x86_64", 1000}})
    for (const std::string &Text : generate(Name, 2, Count))
      All += respell(CaseKind::MIR, Text, 22);
  for (const char *Shape :
       {R"(\(s96\) = G_UNMERGE_VALUES %[0-9]+\(s192\))",
        R"(x s[0-9]+>\) = G_UNMERGE_VALUES)", R"(\(s(24|48|96)\) = G_PHI)",
        R"( x p[0-9]+>\) = G_)", R"(\(p270\) = G_ADDRSPACE_CAST)",
        R"(G_LOAD %[0-9]+\(p271\))", R"(\(p5\) = G_FRAME_INDEX)",
        R"(\(p4\) = G_GLOBAL_VALUE)", R"(G_STORE .*\(p3\) ::)",
        R"(\(p7\) = G_PTR_ADD)"})
    EXPECT_TRUE(Regex(Shape, Regex::Newline).match(All)) << Shape;
}

TEST_F(MIRGenerator, SteeringTurnsAnOpcodeDownButNotOff) {
  constexpr unsigned Count = 2000;
  StringRef Culprit = "G_SHUFFLE_VECTOR";
  Steering Model;
  for (const Program &Made :
       programs({.Target = testTarget("aarch64"), .Seed = 3, .Count = Count}))
    Model.record(Made.Traits, StringRef(Made.Case.Text).contains(Culprit));
  auto CountCulprits = [&](const Steering *Steer) {
    return count_if(generate("aarch64", 4, Count, Steer),
                    [&](StringRef Text) { return Text.contains(Culprit); });
  };
  auto Steered = CountCulprits(&Model);
  EXPECT_LT(5 * Steered, CountCulprits(nullptr));
  EXPECT_GT(Steered, 0);
}

TEST_F(MIRGenerator, EachOpcodeIsGeneratedLiftedAndListedInTheManual) {
  std::string All = join(generate("aarch64", 5, 500), "") +
                    join(generate("riscv64:v", 5, 300), "");
  // Chance would take too long to reach the rare rows.
  TargetSpec Target = testTarget("x86_64");
  for (const Operation &Row : genericOperations()) {
    CellKey First = must(planGrid(Target, {Row.name().str()})).Cells.at(0);
    TestCase Case = must(buildCell(Target, First, Scaffold::Usual, Host)).Case;
    EXPECT_EQ(must(liftCase(Case, Target, Host)).at(0).Reason, "") << Case.Text;
    EXPECT_THAT(opcodesIn(Case.Text), testing::Contains(Row.name().str()));
    All += Case.Text;
  }
  std::vector<std::string> Seen = opcodesIn(All);
  if (!readsScalableMIR(LLVM_VERSION_MAJOR))
    Seen.insert(Seen.end(), {"G_VSCALE", "G_SPLAT_VECTOR"});
  for (const Operation &Op : operations())
    if (Op.Generic && Op.Since <= LLVM_VERSION_MAJOR)
      EXPECT_TRUE(is_contained(Seen, Op.name())) << Op.name().str();
  expectListed(documentedUnder("## Generated opcodes"), Seen);
}

} // namespace
} // namespace iselfuzz
