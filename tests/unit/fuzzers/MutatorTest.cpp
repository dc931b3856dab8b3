#include "fuzzers/mutate/Mutator.h"
#include "fuzzers/registry/Generators.h"
#include "oracles/core/Subject.h"
#include "support/Files.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace iselfuzz;
using namespace testing;

namespace {

class MutatorTest : public Test {
protected:
  /// Reads \p Case as the judge does, where the machine verifier runs too.
  std::unique_ptr<Subject> read(const iselfuzz::TestCase &Case) {
    auto Read =
        Subject::create(Case, "f", Target, {}, Toolchain::linked(), Host);
    if (!Read) {
      ADD_FAILURE() << toString(Read.takeError()) << '\n' << Case.Text;
      return nullptr;
    }
    if (const Function *F = (*Read)->Reference)
      EXPECT_FALSE(verifyModule(*F->getParent(), &errs())) << Case.Text;
    return std::move(*Read);
  }

  std::vector<Program> generate(StringRef Name, unsigned Count) {
    return must(
        must(findGenerator(Name))
            ->Generate({.Target = Target, .Seed = 7, .Count = Count}, Host));
  }

  /// Every fourth has a donor.
  std::vector<Mutant> breed(ArrayRef<Program> Parents, uint64_t Seed,
                            size_t MaxBytes = 16 << 10) {
    Random Rng(Seed);
    std::vector<Mutation> Recipes;
    for (const Program &Parent : Parents)
      Recipes.push_back(
          {&Parent.Case, Rng.next(),
           Recipes.size() % 4 ? nullptr : &Rng.pick(Parents).Case});
    return must(mutateCases(Recipes, {Target, MaxBytes}, Host));
  }

  Expected<Program> adopt(StringRef Text) {
    return adoptCase(caseFromBytes(Text), Target, Host);
  }

  TargetSpec Target = testTarget("x86_64");
  Worker Host;
};

/// The parameter names the generator of the parents.
class MutantsTest : public MutatorTest,
                    public WithParamInterface<const char *> {};
INSTANTIATE_TEST_SUITE_P(Kinds, MutantsTest, Values("ir", "mir"));

size_t bytesIn(ArrayRef<Program> Cases) {
  size_t Bytes = 0;
  for (const Program &Each : Cases)
    Bytes += Each.Case.Text.size();
  return Bytes;
}

TEST_P(MutantsTest, AreValidMostlyDefinedAndOfEveryKind) {
  std::set<std::string> Seen;
  unsigned Count = 0, Defined = 0, Fresh = 0;
  for (const char *Name : {"x86_64", "aarch64", "riscv64", "amdgcn"}) {
    Target = testTarget(Name);
    std::vector<Program> Cases = generate(GetParam(), 40);
    for (unsigned Generation = 0; Generation != 4; ++Generation) {
      std::vector<Mutant> Mutants = breed(Cases, Generation);
      for (auto [Parent, Made] : zip_equal(Cases, Mutants)) {
        EXPECT_NE(Made.Case.Text, Parent.Case.Text);
        EXPECT_THAT(Made.Traits, Not(IsEmpty()));
        std::unique_ptr<Subject> Read = read(Made.Case);
        ASSERT_TRUE(Read);
        ++Count;
        Defined += Read->hasDefinedInput();
        Fresh += Made.Edits.empty();
        Seen.insert(Made.Edits.begin(), Made.Edits.end());
      }
      Cases.assign(Mutants.begin(), Mutants.end());
    }
  }
  EXPECT_GE(Defined, 0.9 * Count);
  EXPECT_LE(Fresh, 0.02 * Count);
  EXPECT_THAT(Seen,
              IsSupersetOf({"address-space", "constant", "delete", "flag",
                            "insert", "opcode", "operand", "splice", "type"}));
  if (GetParam() == StringRef("ir"))
    EXPECT_THAT(Seen, IsSupersetOf({"replace", "split-block"}));
}

TEST_F(MutatorTest, NoPhysicalRegisterLivesAcrossAGenericInstruction) {
  Target = testTarget("aarch64");
  Regex Late("G_[A-Z].*\n.*= COPY [$]|[$][a-z0-9]+ = COPY .*\n.*G_[A-Z]",
             Regex::Newline);
  std::vector<Program> Cases = generate("mir", 200);
  for (unsigned Generation = 0; Generation != 3; ++Generation) {
    std::vector<Mutant> Mutants = breed(Cases, Generation);
    // A fresh program has its parameters as LLVM lowers them.
    for (const Mutant &Made : Mutants)
      EXPECT_TRUE(Made.Edits.empty() || !Late.match(Made.Case.Text))
          << Made.Case.Text;
    Cases.assign(Mutants.begin(), Mutants.end());
  }
}

TEST_P(MutantsTest, DependOnTheirRecipeAlone) {
  std::vector<Program> Cases = generate(GetParam(), 30);
  std::vector<Mutation> Recipes;
  Recipes.reserve(Cases.size());
  for (const Program &Parent : Cases)
    Recipes.push_back({&Parent.Case, Recipes.size(), &Cases.front().Case});
  std::vector<Mutant> Together = must(mutateCases(Recipes, {Target}, Host));
  Host.retire();
  for (auto [Recipe, Made] : zip_equal(reverse(Recipes), reverse(Together)))
    EXPECT_EQ(must(mutateCase(Recipe, {Target}, Host)).Case.Text,
              Made.Case.Text);
}

TEST_P(MutantsTest, StopGrowing) {
  std::vector<Program> Cases = generate(GetParam(), 8);
  for (unsigned Generation = 0; Generation != 80; ++Generation) {
    std::vector<Mutant> Mutants = breed(Cases, Generation, 1 << 20);
    Cases.assign(Mutants.begin(), Mutants.end());
  }
  EXPECT_LT(bytesIn(Cases) / Cases.size(), 4000U);
}

TEST_P(MutantsTest, KeepToTheSizeBound) {
  for (const Mutant &Made : breed(generate(GetParam(), 40), 1, 1200))
    EXPECT_LE(Made.Case.Text.size(), 1200U);
}

TEST_P(MutantsTest, ShrinkToShorterValidCases) {
  unsigned Shrunk = 0;
  for (const Program &Parent : generate(GetParam(), 30))
    if (std::optional<Program> Less =
            shrinkCase(Parent.Case, 1, Target, Host)) {
      EXPECT_LT(Less->Case.Text.size(), Parent.Case.Text.size());
      Shrunk += read(Less->Case) != nullptr;
    }
  EXPECT_GE(Shrunk, 15U);
  EXPECT_FALSE(shrinkCase(caseFromBytes("no case"), 1, Target, Host));
}

TEST_P(MutantsTest, OfDamagedTextAreValid) {
  Random Rng(3);
  std::vector<Program> Damaged = generate(GetParam(), 60);
  for (Program &Each : Damaged) {
    std::string &Text = Each.Case.Text;
    size_t At = Rng.below(Text.size());
    if (Rng.chance(0.3))
      Text.erase(At, Rng.below(40));
    else
      Text[At] = Rng.chance(0.5) ? Rng.next() : Rng.pick(Text);
  }
  for (const Mutant &Made : breed(Damaged, 1))
    EXPECT_TRUE(read(Made.Case));
}

TEST_F(MutatorTest, WhatIsNoCaseGivesAFreshProgram) {
  Random Rng(4);
  std::string Noise(500, 0);
  for (char &Byte : Noise)
    Byte = Rng.next();
  for (const std::string &Bytes :
       {std::string(), Noise, "\nbody: |\n  bb.0:\n" + Noise,
        "@g = global " + std::string(100'000, '{'),
        std::string("declare void @f()"),
        std::string("name: f\nbody: |\n  bb.0:\n    %0:_(s8) = G_SELECT\n")}) {
    iselfuzz::TestCase Parent = caseFromBytes(Bytes);
    Mutant Made = must(mutateCase({&Parent, 1, &Parent}, {Target}, Host));
    EXPECT_THAT(Made.Edits, IsEmpty());
    EXPECT_EQ(Made.Case.Kind, Parent.Kind);
    EXPECT_TRUE(read(Made.Case));
  }
}

TEST_F(MutatorTest, AdoptingDropsWhatAnEditCouldMakeUntrue) {
  std::string Text = must(adopt(R"(
    define ghccc signext i8 @own(i8 returned %x, ptr dereferenceable(8) %p)
        speculatable minsize "interrupt"="machine" {
      %y = load i8, ptr %p, !invariant.group !{}, !noundef !{}
      ret i8 %x
    })"))
                         .Case.Text;
  for (const char *Kept : {"define signext i8 @f(", "minsize", "!noundef"})
    EXPECT_THAT(Text, HasSubstr(Kept));
  for (const char *Dropped : {"ghccc", "returned", "dereferenceable",
                              "speculatable", "interrupt", "invariant"})
    EXPECT_THAT(Text, Not(HasSubstr(Dropped)));
}

TEST_F(MutatorTest, AdoptingTakesMIRBackToBeforeTheLegalizer) {
  std::string Text = must(adopt(R"(--- |
  define zeroext i8 @own() {
    ret i8 0
  }
...
---
name: own
legalized: true
regBankSelected: true
tracksRegLiveness: true
body: |
  bb.0:
    %0:gpr(s32) = G_CONSTANT i32 1
    $eax = COPY %0
    RET 0, implicit $eax
)"))
                         .Case.Text;
  EXPECT_THAT(Text, AllOf(HasSubstr("define i8 @f()"), HasSubstr("%0:_(s32)"),
                          Not(HasSubstr("legalized"))));
}

TEST_F(MutatorTest, AdoptingRefusesWhatIsOfAnotherTarget) {
  auto Refusal = [&](const std::string &Line) {
    return errorOf(adopt("define void @g() {\n" + Line + "\nret void }"));
  };
  EXPECT_THAT(Refusal("call void @llvm.aarch64.isb(i32 15)"),
              HasSubstr("is of another target"));
  EXPECT_THAT(Refusal("store i8 0, ptr addrspace(256) null"),
              HasSubstr("no address space 256"));
  EXPECT_THAT(Refusal("call void asm \"cpuid\", \"\"()"),
              HasSubstr("inline assembly"));
  EXPECT_EQ(Refusal("call void asm \"nop\", \"\"()"), "");
  EXPECT_EQ(Refusal("call void @llvm.x86.sse2.pause()"), "");
}

TEST_F(MutatorTest, LoadsEachFunctionAndWarnsOfBadFiles) {
  SmallString<128> Folder;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("cases", Folder));
  cantFail(createFolder(Folder + "/deep"));
  cantFail(writeFile(Folder + "/bad.ll", "define"));
  cantFail(writeFile(Folder + "/notes.txt", "define"));
  cantFail(writeFile(Folder + "/deep/two.ll", R"(
    target triple = "aarch64"
    define i8 @f(i8 %x) {
      %r = call i8 @f(i8 %x)
      ret i8 %r
    }
    define i8 @g(i8 %x) {
      %r = call i8 @f(i8 7)
      ret i8 %r
    })"));
  std::vector<std::string> Warnings;
  auto Warn = [&](Error Cause) {
    Warnings.push_back(toString(std::move(Cause)));
  };
  std::vector<Program> Cases = must(loadCases(Folder, Target, Host, Warn));
  EXPECT_FALSE(sys::fs::remove_directories(Folder));
  EXPECT_THAT(Warnings, ElementsAre(HasSubstr("bad.ll")));
  ASSERT_THAT(Cases, SizeIs(2));
  for (const Program &Each : Cases) {
    EXPECT_THAT(Each.Case.Text, HasSubstr("x86_64"));
    EXPECT_TRUE(read(Each.Case));
  }
  EXPECT_THAT(Cases[1].Case.Text,
              ContainsRegex("define i8 @f\\(i8 %x\\) \\{\n[^\n]*i8 7"));
  EXPECT_THAT(errorOf(loadCases(Folder, Target, Host, Warn)),
              HasSubstr(Folder.c_str()));
}

TEST_F(MutatorTest, SeedsLoadAndAreDefined) {
  for (const char *Name : {"x86_64", "aarch64", "riscv64"}) {
    Target = testTarget(Name);
    std::vector<Program> Seeds =
        must(loadCases(seedFolder(), Target, Host, [](Error Cause) {
          ADD_FAILURE() << toString(std::move(Cause));
        }));
    EXPECT_GE(Seeds.size(), 30U);
    EXPECT_TRUE(any_of(Seeds, [](const Program &Seed) {
      return Seed.Case.Kind == CaseKind::MIR;
    }));
    for (const Program &Seed : Seeds)
      EXPECT_TRUE(read(Seed.Case)->hasDefinedInput()) << Seed.Case.Text;
  }
}

} // namespace
