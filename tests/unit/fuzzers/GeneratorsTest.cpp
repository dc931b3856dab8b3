// The generators of intrinsics and loops, and scalable vectors from the others.

#include "fuzzers/registry/Generators.h"

#include "fuzzers/ir/Styles.h"
#include "fuzzers/mutate/Mutator.h"
#include "oracles/judge/Judge.h"
#include "target/versions/Meanings.h"
#include "tests/unit/TestSupport.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {
namespace {

class Generators : public testing::Test {
protected:
  std::vector<Program> generate(StringRef Name, unsigned Count,
                                uint64_t Seed = 1,
                                std::optional<size_t> Style = std::nullopt) {
    std::vector<Program> Made = must(must(findGenerator(Name))
                                         ->Generate({.Target = Target,
                                                     .Seed = Seed,
                                                     .Count = Count,
                                                     .Style = Style},
                                                    TheJudge.Host));
    EXPECT_EQ(Made.size(), Count);
    return Made;
  }

  std::vector<Program> generateInStyle(StringRef Style, unsigned Count) {
    auto Names = map_range(irStyles(), std::mem_fn(&IRStyle::Name));
    return generate("ir", Count, 1,
                    std::distance(Names.begin(), find(Names, Style)));
  }

  /// Each has the next for a donor. Those that no edit made are left out.
  std::vector<Program> mutate(ArrayRef<Program> Parents) {
    std::vector<Mutation> Recipes;
    for (auto [Index, Parent] : enumerate(Parents))
      Recipes.push_back(
          {&Parent.Case, Index, &Parents[(Index + 1) % Parents.size()].Case});
    std::vector<Mutant> Mutants =
        must(mutateCases(Recipes, {Target}, TheJudge.Host));
    erase_if(Mutants, [](const Mutant &Made) { return Made.Edits.empty(); });
    EXPECT_GE(Mutants.size(), 0.8 * Parents.size());
    return {Mutants.begin(), Mutants.end()};
  }

  /// The share that has an input without undefined behaviour. All must be
  /// valid. For MIR, the lifter's parser runs the machine verifier.
  double definedShare(ArrayRef<Program> Programs) {
    double Defined = 0;
    for (const Program &Made : Programs) {
      auto Read = TheJudge.prepare(Made.Case, "f", Target, {.Count = 1});
      if (!Read) {
        ADD_FAILURE() << toString(Read.takeError()) << '\n' << Made.Case.Text;
        continue;
      }
      if (const Function *F = (*Read)->Reference)
        EXPECT_FALSE(verifyModule(*F->getParent(), &errs())) << Made.Case.Text;
      Defined += (*Read)->hasDefinedInput();
    }
    return Defined / Programs.size();
  }

  TargetSpec Target = testTarget("x86_64");
  Judge TheJudge;
};

std::vector<Program> holding(StringRef Pattern, ArrayRef<Program> Programs) {
  Regex Wanted(Pattern, Regex::Newline);
  std::vector<Program> Found;
  copy_if(Programs, std::back_inserter(Found),
          [&](const Program &Made) { return Wanted.match(Made.Case.Text); });
  return Found;
}

double shareHolding(StringRef Pattern, ArrayRef<Program> Programs) {
  return double(holding(Pattern, Programs).size()) / Programs.size();
}

TEST_F(Generators, IntrinsicProgramsAndTheirMutantsCallTheTargetsIntrinsics) {
  for (auto [Name, Call] : {std::pair{"x86_64:avx2", "call .*@llvm.x86."},
                            {"aarch64:sve2", "call .*@llvm.aarch64."},
                            {"riscv64:v", "call .*@llvm.riscv."}}) {
    SCOPED_TRACE(Name);
    Target = testTarget(Name);
    std::vector<Program> Programs = generate("intrinsics", 32);
    EXPECT_GE(shareHolding(Call, Programs), 0.45);
    EXPECT_GE(definedShare(Programs), 0.7);
    std::vector<Program> Mutants = mutate(holding(Call, Programs));
    EXPECT_GE(shareHolding(Call, Mutants), 0.5);
    EXPECT_GE(definedShare(Mutants), 0.6);
  }
}

TEST_F(Generators, LoopsAreMostlyDefinedAndOftenVectorized) {
  for (auto [Name, Vector] :
       {std::pair{"x86_64:avx2", "<[0-9]+ x "}, {"riscv64:v", "<vscale x "}}) {
    SCOPED_TRACE(Name);
    Target = testTarget(Name);
    std::vector<Program> Programs = generate("loops", 16);
    EXPECT_GE(shareHolding(" = phi ", Programs), 0.5);
    EXPECT_GE(shareHolding(Vector, Programs), 0.2);
    EXPECT_GE(definedShare(Programs), 0.7);
  }
}

TEST_F(Generators, ASeedGivesTheSameProgramsAndALargerCountAddsToThem) {
  for (StringRef Name : {"intrinsics", "loops"}) {
    auto Text = [&](unsigned Count, uint64_t Seed) {
      std::string All;
      for (const Program &Made : generate(Name, Count, Seed))
        All += Made.Case.Text;
      return All;
    };
    std::string Few = Text(3, 7);
    EXPECT_NE(Text(3, 8), Few);
    TheJudge.Host.retire();
    EXPECT_THAT(Text(6, 7), testing::StartsWith(Few));
  }
}

TEST_F(Generators, IntrinsicsAndLoopsNeedARunnerAndTheLinkedLLVM) {
  for (StringRef Name : {"intrinsics", "loops"}) {
    const Generator &Source = *must(findGenerator(Name));
    EXPECT_GT(Source.weightOn(Target, LLVM_VERSION_MAJOR), 0);
    EXPECT_EQ(Source.weightOn(Target, LLVM_VERSION_MAJOR - 1), 0);
    EXPECT_EQ(Source.weightOn(testTarget("amdgcn"), LLVM_VERSION_MAJOR), 0);
  }
}

TEST_F(Generators, StylesAndTheirMutantsHoldWhatTheyAreFor) {
  for (auto [Name, Style, Mark] :
       {std::tuple{"aarch64:sve", "scalable vectors", "<vscale x "},
        {"riscv64:v", "scalable vectors", "<vscale x "},
        {"riscv64:v", "predicated vectors", "@llvm.vp."},
        {"x86_64", "constrained floats", "@llvm.experimental.constrained."}}) {
    SCOPED_TRACE(std::string(Name) + ", " + Style);
    Target = testTarget(Name);
    std::vector<Program> Programs = generateInStyle(Style, 80);
    EXPECT_GE(shareHolding(Mark, Programs), 0.4);
    EXPECT_GE(definedShare(Programs), 0.8);
    std::vector<Program> Mutants = mutate(holding(Mark, Programs));
    EXPECT_GE(shareHolding(Mark, Mutants), 0.6);
    EXPECT_GE(definedShare(Mutants), 0.7);
  }
}

TEST_F(Generators, ScalableMIRAndItsMutantsAreLifted) {
  if (!readsScalableMIR(LLVM_VERSION_MAJOR))
    GTEST_SKIP() << "this LLVM cannot read it";
  Target = testTarget("riscv64:v");
  std::vector<Program> Programs = holding("<vscale x ", generate("mir", 100));
  ASSERT_GE(Programs.size(), 15U);
  EXPECT_GE(definedShare(Programs), 0.8);
  std::vector<Program> Mutants = mutate(Programs);
  EXPECT_GE(shareHolding("<vscale x ", Mutants), 0.6);
  EXPECT_GE(definedShare(Mutants), 0.7);
}

TEST_F(Generators, NothingIsScalableWhereVectorsDoNotScale) {
  Target = testTarget("riscv64:gc");
  for (StringRef Name : {"ir", "mir"})
    EXPECT_EQ(shareHolding("vscale", generate(Name, 100)), 0);
}

} // namespace
} // namespace iselfuzz
