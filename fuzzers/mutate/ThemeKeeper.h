// Makes and screens the attempts at one mutant that must keep a theme.

#pragma once

#include "fuzzers/mutate/Edit.h"
#include "fuzzers/mutate/Themes.h"

namespace iselfuzz {

class ThemeKeeper {
public:
  /// In the last third of them, it will do to be no worse than the parent.
  static constexpr unsigned Attempts = 24;

  ThemeKeeper(const Theme &Wanted, ArrayRef<Computation> Parent, Random &Rng)
      : Wanted(Wanted), OfParent(fidelityTo(Wanted, Parent)),
        MayStray(Rng.chance(StrayChance)) {}

  /// As applyEdits, but seldom more than one, and no deletions on top. The
  /// first row of \p Table changes an operation into a sibling.
  template <typename Specimen>
  std::vector<std::string>
  applyEdits(Specimen &Subject, ArrayRef<Edit<Specimen>> Table,
             bool (*Splice)(Specimen &), unsigned Attempt) const {
    constexpr unsigned Tries = 24, Slack = 4;
    constexpr double UsualSize = 16, SpliceChance = 0.1;
    Random &Rng = Subject.Rng;
    unsigned MaxSize = std::max(Subject.size() + Slack, MaxMutantSize);
    size_t Count = Rng.pick({1, 1, 1, 1, 1, 2, 2, 3});
    std::vector<std::string> Applied;
    if (OfParent == Fidelity::Sibling && !MayStray && isChoosy(Attempt) &&
        Table.front().Apply(Subject)) {
      Applied.emplace_back(Table.front().Name);
      ++Count;
    }
    if (Rng.chance(SpliceChance) && Splice(Subject))
      Applied.emplace_back("splice");
    SmallVector<Edit<Specimen>, 24> Odds(Table);
    for (Edit<Specimen> &Row : Odds)
      if (Row.Effect == Growth::Shrinks)
        Row.Weight *= std::clamp(Subject.size() / UsualSize, 1.0, 4.0);
    for (unsigned Try = 0; Try != Tries && Applied.size() < Count; ++Try)
      if (const Edit<Specimen> &Row = Rng.pickWeighted(Odds);
          Row.Apply(Subject))
        Applied.emplace_back(Row.Name);
    return Subject.size() <= MaxSize ? Applied : std::vector<std::string>();
  }

  bool accepts(ArrayRef<Computation> Computed, unsigned Attempt) const {
    Fidelity Least = MayStray ? Fidelity::Sibling : Fidelity::Kept;
    if (!isChoosy(Attempt))
      Least = std::clamp(OfParent, Fidelity::Folded, Least);
    return fidelityTo(Wanted, Computed) >= Least;
  }

private:
  /// That a mutant is free to hold a sibling. At most half of those do.
  static constexpr double StrayChance = 0.1;

  static bool isChoosy(unsigned Attempt) { return Attempt < Attempts * 2 / 3; }

  const Theme &Wanted;
  const Fidelity OfParent;
  const bool MayStray;
};

} // namespace iselfuzz
