#include "fuzzers/steering/Steering.h"
#include "fuzzers/ir/IRGenerator.h"
#include "support/Random.h"
#include "tests/unit/TestSupport.h"

namespace iselfuzz {
namespace {

std::string trait(uint64_t Operation, StringRef Family = "scalar",
                  StringRef Type = "s32", StringRef FeatureSet = "base") {
  return makeTrait(FeatureSet, "op" + std::to_string(Operation),
                   {Family, Type});
}

/// Programs of ten traits out of forty, which fail if they hold the first.
Steering trainOnOneCulprit(unsigned Programs) {
  Steering Model;
  Random Rng(1);
  for (unsigned I = 0; I < Programs; ++I) {
    std::vector<std::string> Traits(10);
    for (std::string &Trait : Traits)
      Trait = trait(Rng.below(40));
    Model.record(Traits, is_contained(Traits, trait(0)));
  }
  return Model;
}

TEST(Steering, BlamesTheCulpritAndNotItsCompany) {
  Steering Model = trainOnOneCulprit(150);
  EXPECT_LT(Model.weight(trait(0)), 0.1);
  for (unsigned Innocent = 1; Innocent < 40; ++Innocent)
    EXPECT_GT(Model.weight(trait(Innocent)), 0.8) << Innocent;
}

TEST(Steering, BlamesWhatTheCompilerNames) {
  std::vector<std::string> Traits;
  for (StringRef Operation : {"llvm.uadd.sat", "G_UADDO", "add"})
    Traits.push_back(makeTrait("", Operation, {}));
  Steering Model;
  for (unsigned I = 0; I < 10; ++I)
    Model.record(Traits, true, "unable to legalize: %1:_(s7) = G_UADDSAT %0");
  EXPECT_GT(Model.failureChance(Traits[0]), 0.4);
  EXPECT_LT(Model.failureChance(Traits[1]), 0.1);
  EXPECT_LT(Model.failureChance(Traits[2]), 0.1);
}

TEST(Steering, TurnsIRDownButNotOff) {
  constexpr unsigned Count = 1000;
  TargetSpec Target = testTarget("aarch64");
  auto HasVector = [](const Program &Made) {
    return any_of(Made.Traits,
                  [](StringRef Trait) { return Trait.contains("vector"); });
  };
  Steering Model;
  std::vector<Program> Before =
      generateIRPrograms({.Target = Target, .Seed = 1, .Count = Count});
  for (const Program &Made : Before)
    Model.record(Made.Traits, HasVector(Made));
  constexpr unsigned Requests = 50;
  unsigned Had = 0, Kept = 0, Spared = 0;
  for (uint64_t Seed = 2; Seed < 2 + Requests; ++Seed) {
    GeneratorRequest Request{
        .Target = Target, .Seed = Seed, .Count = Count / Requests};
    std::vector<Program> Free = generateIRPrograms(Request);
    Request.Steer = &Model;
    for (auto [Plain, Made] : zip_equal(Free, generateIRPrograms(Request))) {
      if (Made.IsSteered) {
        Had += HasVector(Plain);
        Kept += HasVector(Made);
      } else {
        EXPECT_EQ(Made.Case.Text, Plain.Case.Text);
        Spared += HasVector(Made);
      }
    }
  }
  EXPECT_GT(Kept, 0U);
  EXPECT_LT(Kept, Had / 3);
  EXPECT_GT(Spared, Had / 2);
}

TEST(Steering, NeverSilencesAndForgives) {
  Steering Model;
  for (unsigned I = 0; I < 1000; ++I)
    Model.record({trait(0)}, true);
  EXPECT_EQ(Model.weight(trait(0)), Steering::MinWeight);
  for (unsigned I = 0; I < 100; ++I)
    Model.record({trait(0)}, false);
  EXPECT_GT(Model.weight(trait(0)), 0.3);
}

TEST(Steering, CarriesOverToUnseenTypesOperationsAndFeatureSets) {
  Steering Model;
  for (unsigned I = 0; I < 60; ++I) {
    Model.record({trait(I % 30, "vector", "v64")}, true);
    Model.record({trait(I % 30)}, false);
  }
  EXPECT_LT(Model.weight(trait(3, "vector", "v128")), 0.5);
  EXPECT_LT(Model.weight(trait(99, "vector", "v64")), 0.5);
  EXPECT_LT(Model.weight(trait(3, "vector", "v64", "other")), 0.5);
  EXPECT_GT(Model.weight(trait(99)), 0.9);
}

TEST(Steering, TellsFeatureSetsApart) {
  Steering Model;
  for (unsigned I = 0; I < 40; ++I) {
    Model.record({trait(0, "vector", "v256", "sse")}, true);
    Model.record({trait(0, "vector", "v256", "avx")}, false);
  }
  EXPECT_LT(Model.weight(trait(0, "vector", "v256", "sse")), 0.1);
  EXPECT_GT(Model.weight(trait(0, "vector", "v256", "avx")), 0.6);
}

TEST(Steering, SurvivesStorageAndTravel) {
  Steering Model = trainOnOneCulprit(50);
  EXPECT_TRUE(Model == trainOnOneCulprit(50));
  EXPECT_TRUE(Model == Steering::decode(Model.encode()));
  std::string Text;
  raw_string_ostream(Text) << toJSON(Model);
  EXPECT_TRUE(Model == must(json::parse<Steering>(Text)));
}

TEST(Steering, RefusesADamagedModel) {
  using testing::HasSubstr;
  EXPECT_THAT(errorOf(json::parse<Steering>(R"({"version":1,"terms":"AAAA"})")),
              HasSubstr("damaged"));
  EXPECT_THAT(errorOf(json::parse<Steering>(R"({"version":9,"terms":""})")),
              HasSubstr("unknown version"));
}

} // namespace
} // namespace iselfuzz
