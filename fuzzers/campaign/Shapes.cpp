#include "fuzzers/campaign/Shapes.h"

#include "fuzzers/mutate/Theme.h"
#include "triage/signature/FailingCase.h"

namespace iselfuzz {

void Shapes::learn(size_t Set, const Outcome &Judged) {
  constexpr unsigned MaxSourcesForOne = 2, MaxSources = 64, MaxWorth = 4;
  if (Judged.Case.Kind != CaseKind::IR)
    return;
  bool IsSmall = countInstructions(Judged.Case) <= MaxShapeSize;
  if (IsSmall)
    Texts.recordText(Judged.Case.Text);
  // Its mutants would mostly find the same again.
  if (Judged.IsFinding || Judged.TimedOut)
    return;
  Coverage New;
  copy_if(Judged.Reached, std::back_inserter(New), [&](Feature Each) {
    return is_contained({FeatureKind::Rewrite, FeatureKind::CombinerRule},
                        kindOf(Each)) &&
           !Shaped.contains(Each);
  });
  if (New.empty())
    return;
  OnSet &Own = BySet[Set];
  if (IsSmall) {
    Shaped.insert(New.begin(), New.end());
    Own.Known.add(std::make_shared<TestCase>(Judged.Case),
                  std::min<size_t>(New.size(), MaxWorth));
    return;
  }
  if (Own.Sources.size() == MaxSources ||
      Judged.Case.Text.size() > Pool::MaxCaseBytes)
    return;
  erase_if(New, [&](Feature Each) {
    return kindOf(Each) != FeatureKind::Rewrite ||
           ++Sought[Each] > MaxSourcesForOne;
  });
  if (!New.empty())
    Own.Sources.push_back(
        {std::make_shared<TestCase>(Judged.Case), std::move(New)});
}

void Shapes::deal(Round &Next, size_t Set, Random &Rng) {
  // Cutting up a source costs as much as judging a few programs.
  constexpr unsigned ProgramsForEachSource = 8;
  constexpr double SpliceChance = 0.3;
  // It asks for the nearest edits, and for nothing to be kept.
  static const Theme Nearby;
  OnSet &Own = BySet[Set];
  while (!Own.Sources.empty() &&
         Next.ShapeSources.size() * ProgramsForEachSource < Next.Count) {
    ShapeSource Source = std::move(Own.Sources.front());
    Own.Sources.pop_front();
    erase_if(Source.Wanted,
             [&](Feature Each) { return Shaped.contains(Each); });
    if (!Source.Wanted.empty())
      Next.ShapeSources.push_back(std::move(Source));
  }
  Next.VariesShapes = true;
  Next.Judged = Texts;
  while (Next.Parents.size() < Next.Count * Novelty::CandidatesPerProgram) {
    Next.Parents.push_back(Own.Known.drawParent(Rng));
    Next.Donors.push_back(Rng.chance(SpliceChance) ? Own.Known.drawDonor(Rng)
                                                   : nullptr);
    Next.Themes.push_back(&Nearby);
  }
}

} // namespace iselfuzz
