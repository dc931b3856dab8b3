#include "fuzzers/focus/Computations.h"
#include "fuzzers/focus/FocusPlan.h"
#include "fuzzers/mutate/Mutator.h"
#include "fuzzers/registry/Generators.h"
#include "support/Worker.h"
#include "tests/unit/TestSupport.h"

#include <set>

using namespace iselfuzz;
using namespace testing;

namespace {

bool holds(const std::string &Body, const std::string &Word) {
  LLVMContext Context;
  return holdsAny(
      *parseTestModule("define <2 x i8> @f(<2 x i8> %x, <2 x i8> %y, i8 %s, "
                       "ptr %p) {\n" +
                           Body + "\nret <2 x i8> %r\n}",
                       Context),
      Word);
}

TEST(ComputationsTest, CountOnlyWhatIsLive) {
  auto Shuffle = [](const std::string &First, const std::string &Mask) {
    return "%r = shufflevector <2 x i8> " + First +
           ", <2 x i8> %y, <2 x i32> " + Mask;
  };
  EXPECT_TRUE(holds(Shuffle("%x", "<i32 1, i32 2>"), "shufflevector"));
  EXPECT_TRUE(holds(Shuffle("%x", "<i32 1, i32 2>"), "v2i8"));
  for (const std::string &Body :
       {Shuffle("%x", "<i32 0, i32 1>"), Shuffle("%x", "poison"),
        Shuffle("<i8 1, i8 2>", "<i32 1, i32 0>"),
        "%i = insertelement <2 x i8> poison, i8 %s, i32 0\n" +
            Shuffle("%i", "zeroinitializer")})
    EXPECT_FALSE(holds(Body, "shufflevector")) << Body;

  const std::string Product = "%m = mul <2 x i8> %x, %y\n";
  const std::string Other = "%r = add <2 x i8> %x, %y";
  EXPECT_TRUE(holds(Product + "store <2 x i8> %m, ptr %p\n" + Other, "mul"));
  for (const std::string &Rest :
       {Other, Shuffle("%m", "<i32 3, i32 2>"),
        std::string("%r = and <2 x i8> %m, zeroinitializer"),
        std::string("%r = add <2 x i8> %m, poison")})
    EXPECT_FALSE(holds(Product + Rest, "mul")) << Rest;
}

struct Aim {
  const char *Word;
  /// Matches the text of a program that holds it.
  const char *Spelling;
  std::vector<StringRef> Makers;
};

class FocusTest : public TestWithParam<Aim> {};
INSTANTIATE_TEST_SUITE_P(
    Words, FocusTest,
    Values(
        Aim{"llvm.fshl", "call .*@llvm.fshl|G_FSHL", {"ir", "mir", "loops"}},
        Aim{"atomics", "atomic|cmpxchg|fence|G_ATOMIC|G_FENCE", {"ir", "mir"}},
        Aim{"v3i7", "<3 x [is]7>", {"ir", "mir"}},
        Aim{"bfloat", "bfloat", {"ir", "loops"}},
        Aim{"G_UNMERGE_VALUES", "G_UNMERGE_VALUES", {"mir"}}),
    [](const auto &Info) { return std::to_string(Info.index); });

TEST_P(FocusTest, IsInEveryProgramAndMutant) {
  const Aim &Wanted = GetParam();
  const TargetSpec Target = testTarget("aarch64");
  std::vector<std::vector<TargetSpec>> Targets = {{Target}};
  std::vector<const Generator *> Sources;
  for (const char *Name : {"ir", "mir", "loops"})
    Sources.push_back(must(findGenerator(Name)));
  Worker Host;
  FocusPlan Plan = must(FocusPlan::create({Wanted.Word}, Targets, Sources,
                                          LLVM_VERSION_MAJOR, Host));
  std::vector<Program> Parents;
  for (const Generator *Source : Sources) {
    ASSERT_EQ(Plan.suits(Target, Source),
              is_contained(Wanted.Makers, Source->Name))
        << Source->Name.str();
    unsigned Count = 24 / Source->Cost;
    if (Source->Mutates)
      append_range(Parents, must(Source->Generate(
                                {.Target = Target, .Count = 8}, Host)));
    if (!Plan.suits(Target, Source))
      continue;
    std::set<std::string> Texts;
    for (const Program &Made :
         must(Source->Generate({.Target = Target,
                                .Seed = 5,
                                .Count = Count,
                                .Holds = Plan.on(Target, Source)},
                               Host))) {
      EXPECT_THAT(Made.Case.Text, ContainsRegex(Wanted.Spelling));
      EXPECT_EQ(errorOf(adoptCase(Made.Case, Target, Host)), "");
      Texts.insert(Made.Case.Text);
    }
    EXPECT_GE(Texts.size(), 0.75 * Count);
  }

  std::vector<Mutation> Recipes;
  Recipes.reserve(Parents.size());
  for (const Program &Parent : Parents)
    Recipes.push_back({&Parent.Case, Recipes.size()});
  unsigned Descendants = 0;
  for (const Mutant &Made : must(mutateCases(
           Recipes, {.Target = Target, .Holds = Plan.on(Target)}, Host))) {
    EXPECT_THAT(Made.Case.Text, ContainsRegex(Wanted.Spelling));
    Descendants += !Made.Edits.empty();
  }
  EXPECT_GE(Descendants, 4U);
}

} // namespace
