#include "fuzzers/campaign/TestMutants.h"

namespace iselfuzz {

TestMutants::TestMutants(ArrayRef<TestGroup> Groups, bool TriesOriginals)
    : Groups(Groups), Judged(std::min<size_t>(Groups.size(), 16)) {
  constexpr size_t MaxDescendants = 16 * Pool::Capacity;
  size_t Count = 0;
  for (const TestGroup &Group : Groups)
    Count += Group.Cases.size();
  for (auto [Index, Group] : enumerate(Groups)) {
    FirstOfGroup.push_back(Lineages.size());
    for (const ThemedCase &Case : Group.Cases)
      Lineages.push_back({&Case, Index,
                          Pool(std::clamp<size_t>(MaxDescendants / Count, 1,
                                                  Pool::Capacity))});
  }
  OriginalsDealt = TriesOriginals ? 0 : Lineages.size();
}

std::vector<size_t> TestMutants::deal(Round &Next, unsigned Count,
                                      Random &Rng) {
  // What is wrong beside a test is mostly one or two edits away from it.
  constexpr double FromOriginal = 0.5, SpliceChance = 0.1;
  bool DealsOriginals = OriginalsDealt < Lineages.size() && Rng.chance(0.5);
  size_t Group = DealsOriginals ? Lineages[OriginalsDealt].Group
                                : Rng.pickWeighted(Lineages).Group;
  const auto &[Config, Cases] = Groups[Group];
  Next.Target = Config.Target;
  Next.OptLevel = Config.OptLevel;
  Next.Selectors = {Config.Which};
  Next.Tolerates = Config.Tolerates;
  Next.Judged = Judged[Group % Judged.size()];

  // The plan owns the tests, and outlives each round.
  auto Borrow = [](const ThemedCase &Each) {
    return SharedCase(SharedCase(), &Each.Case);
  };
  std::vector<size_t> Dealt;
  size_t First = FirstOfGroup[Group], End = First + Cases.size();
  while (Dealt.size() < Count && !(DealsOriginals && OriginalsDealt == End)) {
    if (DealsOriginals) {
      Next.Imports.push_back(Borrow(*Lineages[OriginalsDealt].Original));
      Dealt.push_back(OriginalsDealt++);
      continue;
    }
    Dealt.push_back(
        &Rng.pickWeighted(ArrayRef(Lineages).slice(First, Cases.size())) -
        Lineages.data());
    Lineage &Chosen = Lineages[Dealt.back()];
    for (unsigned Draw = 0; Draw < Novelty::CandidatesPerProgram; ++Draw) {
      Next.Parents.push_back(Chosen.Descendants.empty() ||
                                     Rng.chance(FromOriginal)
                                 ? Borrow(*Chosen.Original)
                                 : Chosen.Descendants.drawParent(Rng));
      Next.Donors.push_back(Rng.chance(SpliceChance) ? Borrow(Rng.pick(Cases))
                                                     : nullptr);
      Next.Themes.push_back(&Chosen.Original->About);
    }
  }
  Next.Count = Dealt.size();
  return Dealt;
}

void TestMutants::learn(ArrayRef<size_t> Dealt,
                        MutableArrayRef<Outcome> Outcomes) {
  constexpr double Memory = 0.8;
  constexpr unsigned MaxPull = 24;
  for (auto [Index, Each] : zip(Dealt, Outcomes)) {
    Lineage &Its = Lineages[Index];
    Judged[Its.Group % Judged.size()].recordText(Each.Case.Text);
    Its.Weight =
        std::lerp(1.0 + std::min(Each.Worth, MaxPull), Its.Weight, Memory);
    if (Each.Worth)
      Its.Descendants.add(std::make_shared<TestCase>(std::move(Each.Case)),
                          Each.Worth);
  }
}

} // namespace iselfuzz
