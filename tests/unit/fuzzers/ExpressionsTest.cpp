// The enumeration of expressions, and the programs made of it and of routines.

#include "fuzzers/expressions/Enumeration.h"
#include "fuzzers/focus/Computations.h"
#include "fuzzers/ir/Focusing.h"
#include "fuzzers/ir/LegalTypes.h"
#include "fuzzers/registry/Generators.h"
#include "oracles/inputs/Trials.h"
#include "target/profile/ProgramFilter.h"
#include "tests/unit/TestSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"

#include <set>

namespace iselfuzz::irgen {
namespace {

using testing::Contains;
using testing::Not;

/// Such as "sub(neg(x0),x0)". An operation that is used again is "#" and its
/// number.
std::string spell(const Expression &Made) {
  std::map<unsigned, std::string> Names;
  unsigned Variables = 0, Operations = 0;
  auto Spell = [&](auto &Self, unsigned Index) -> std::string {
    if (Names.contains(Index))
      return Names[Index];
    if (!Made[Index].Operation)
      return Names[Index] = "x" + utostr(Variables++);
    SmallVector<std::string> Operands;
    for (unsigned Operand : Made[Index].Operands)
      Operands.push_back(Self(Self, Operand));
    Names[Index] = "#" + utostr(Operations++);
    return Made[Index].Operation->Pattern.str() + "(" + join(Operands, ",") +
           ")";
  };
  return Spell(Spell, Made.size() - 1);
}

std::vector<std::string> spellAll(const Enumeration &All) {
  std::vector<std::string> Spelt;
  for (uint64_t Index : seq(All.size()))
    Spelt.push_back(spell(All[Index]));
  return Spelt;
}

const Form::Operand Number{Sort::Integer, std::nullopt};
const Form::Operand Truth{Sort::Boolean, std::nullopt};
const Form Neg{"neg", Sort::Integer, {Number}};
const Form Sub{"sub", Sort::Integer, {Number, Number}};
const Form Add{"add", Sort::Integer, {Number, Number}, /*Commutes=*/true};
const Form Less{"lt", Sort::Boolean, {Number, Number}};
const Form Select{"select", Sort::Integer, {Truth, Number, Number}};

TEST(Enumeration, HasEachExpressionButNoMirrorImage) {
  EXPECT_THAT(spellAll({{Neg, Add}, 2}),
              testing::UnorderedElementsAre(
                  "neg(neg(x0))", "neg(add(x0,x1))", "add(neg(x0),x0)",
                  "add(neg(x0),x1)", "add(add(x0,x1),x0)", "add(add(x0,x1),x1)",
                  "add(add(x0,x1),x2)"));
}

TEST(Enumeration, SharesOperationsAndRepeatsNothing) {
  std::vector<std::string> Spelt = spellAll({{Neg, Sub, Less, Select}, 3});
  EXPECT_EQ(std::set(Spelt.begin(), Spelt.end()).size(), Spelt.size());
  EXPECT_THAT(Spelt, Contains("select(lt(sub(x0,x1),x0),#0,x1)"));
  EXPECT_THAT(Spelt, Contains("sub(x0,neg(sub(x1,x0)))"));
}

TEST(Enumeration, OperandsHaveTheirSortsInEveryAlphabet) {
  for (const Alphabet &Letters : alphabets()) {
    Enumeration All(Letters.forms(), 2);
    for (uint64_t Step : seq(40)) {
      Expression Made = All[permute(Step, All.size(), 1)];
      unsigned Operations = 0;
      for (const ExpressionNode &Node : Made) {
        if (!Node.Operation)
          continue;
        ++Operations;
        const unsigned *Next = Node.Operands.begin();
        for (auto [Of, Class] : Node.Operation->Operands)
          ASSERT_TRUE(Class || Made[*Next++].Of == Of) << spell(Made);
      }
      ASSERT_EQ(Operations, 2U) << Letters.Name.str();
    }
  }
}

TEST(Enumeration, EachLapIsAnotherPermutation) {
  for (uint64_t Size : {1, 2, 7, 64, 1000}) {
    std::vector<uint64_t> Laps[2];
    for (uint64_t Index : seq(2 * Size))
      Laps[Index / Size].push_back(permute(Index, Size, 5));
    EXPECT_TRUE(Size < 7 || Laps[0] != Laps[1]);
    for (std::vector<uint64_t> &Lap : Laps) {
      sort(Lap);
      EXPECT_TRUE(equal(Lap, seq(Size)));
    }
  }
}

class BodyGenerators : public testing::TestWithParam<const char *> {
protected:
  std::vector<Program> generate(const GeneratorRequest &Request) {
    std::vector<Program> Made =
        must(must(findGenerator(GetParam()))->Generate(Request, Host));
    EXPECT_EQ(Made.size(), Request.Count);
    return Made;
  }

  Worker Host;
  LLVMContext Context;
};

INSTANTIATE_TEST_SUITE_P(All, BodyGenerators,
                         testing::Values("expressions", "late"));

TEST_P(BodyGenerators, ProgramsAreValidAndNearlyAllDefined) {
  constexpr unsigned Count = 60;
  for (StringRef Name : {"x86_64:avx2", "riscv64:v", "riscv32:i", "amdgcn"}) {
    TargetSpec Target = testTarget(Name);
    unsigned Defined = 0;
    // Without stand-ins, the callees must be defined.
    bool IsOld = GetParam() == StringRef("late");
    for (const Program &Made : generate({.Target = Target,
                                         .Count = Count,
                                         .LLVMVersion = IsOld ? 16 : ~0U})) {
      auto M = parseTestModule(Made.Case.Text, Context);
      ASSERT_FALSE(verifyModule(*M, &errs())) << Made.Case.Text;
      Defined += !findTrials(*M->getFunction("f"), Target.Semantics, 1).empty();
    }
    EXPECT_GE(Defined, 0.95 * Count) << Name.str();
  }
}

TEST_P(BodyGenerators, KeepToLimitsAndHoldTheFocus) {
  TargetSpec Target = testTarget("aarch64");
  Target.Limits.LeaveOut = {"mul", "i16", "vectors"};
  ProgramFilter Allowed(Target.Limits);
  size_t Instructions = 0;
  for (const Program &Made :
       generate({.Target = Target,
                 .Count = 20,
                 .Holds = {findSteps("llvm.ctpop", Target, ~0U)}})) {
    auto M = parseTestModule(Made.Case.Text, Context);
    EXPECT_EQ(Allowed.excess(*M), "");
    EXPECT_TRUE(holdsAny(*M, std::string("llvm.ctpop"))) << Made.Case.Text;
    Instructions += M->getInstructionCount();
  }
  // Plain IR would do all that too, but is far smaller.
  EXPECT_GT(Instructions, 20 * 20U);
}

TEST_P(BodyGenerators, ALargerCountAddsToThePrograms) {
  TargetSpec Target = testTarget("aarch64");
  auto Last = [&](unsigned Count, uint64_t Seed) {
    return generate({.Target = Target, .Seed = Seed, .Count = Count})[2]
        .Case.Text;
  };
  EXPECT_EQ(Last(3, 7), Last(5, 7));
  EXPECT_NE(Last(3, 7), Last(3, 8));
}

TEST(Expressions, ThePositionInTheWalkPicksThem) {
  TargetSpec Target = testTarget("aarch64");
  Worker Host;
  auto Second = [&](Walk Along) {
    return must(must(findGenerator("expressions"))
                    ->Generate({.Target = Target, .Count = 2, .Along = Along},
                               Host))[1]
        .Case.Text;
  };
  EXPECT_EQ(Second({.First = 6}), Second({.First = 4, .Stride = 3}));
  EXPECT_NE(Second({.First = 6}), Second({.First = 7}));
  EXPECT_NE(Second({.First = 6}), Second({.Key = 1, .First = 6}));
}

TEST(LegalTypes, FollowTheFeatures) {
  Worker Host;
  auto Of = [&](StringRef Name, bool MayScale) {
    return must(legalTypesOf(testTarget(Name), MayScale, Host));
  };
  LegalType Wide{32, false, 8}, Scalable{32, true, 4, true};
  EXPECT_THAT(Of("x86_64:avx2", false), Contains(Wide));
  EXPECT_THAT(Of("x86_64:sse4", false), Not(Contains(Wide)));
  EXPECT_THAT(Of("aarch64:sve", true), Contains(Scalable));
  EXPECT_THAT(Of("aarch64:sve", false), Not(Contains(Scalable)));
  EXPECT_THAT(Of("riscv32:i", true), testing::ElementsAre(LegalType{32}));
}

} // namespace
} // namespace iselfuzz::irgen
