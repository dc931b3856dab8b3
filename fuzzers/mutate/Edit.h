// How edits are chosen, for IR and MIR alike.

#pragma once

#include "fuzzers/mutate/Task.h"

namespace iselfuzz {

enum class Growth { Shrinks, Keeps, Grows };

/// One kind of mutation of a Specimen, which has a size() in instructions.
template <typename Specimen> struct Edit {
  StringLiteral Name;
  double Weight;
  Growth Effect;
  /// False if it found no place to apply, and so changed nothing.
  bool (*Apply)(Specimen &);
};

/// How often a mutant is made anew because it is invalid, too long or no
/// different.
inline constexpr unsigned MutationAttempts = 8;

/// No mutant has more instructions than this and than its parent.
inline constexpr unsigned MaxMutantSize = 80;

/// Makes a few edits of \p Table, whose first row deletes, and in the first
/// half of the attempts a \p Splice before them. Gives their names, or none if
/// the specimen has become too large. The larger it is, the likelier it
/// shrinks, so that a line of descent stays small.
template <typename Specimen>
std::vector<std::string>
applyEdits(Specimen &Subject, ArrayRef<Edit<Specimen>> Table,
           bool (*Splice)(Specimen &), const MutationTask &Task,
           unsigned Attempt) {
  constexpr double UsualSize = 16;
  constexpr unsigned Tries = 24;
  Random &Rng = Subject.Rng;
  bool OnlyShrinks = Task.Shrinks || Task.Parent.size() > Task.MaxBytes;
  unsigned MaxSize = std::max(Subject.size(), MaxMutantSize);
  std::vector<std::string> Applied;
  size_t Wanted = Rng.pick({1, 1, 1, 1, 2, 2, 3});
  if (Attempt < MutationAttempts / 2 && !OnlyShrinks && Splice(Subject))
    Applied.emplace_back("splice");
  for (unsigned Try = 0; Try != Tries && Applied.size() < Wanted; ++Try) {
    double Excess = Subject.size() / UsualSize;
    SmallVector<Edit<Specimen>, 16> Odds(Table);
    for (Edit<Specimen> &Row : Odds)
      if (Row.Effect == Growth::Shrinks)
        Row.Weight *= Excess;
      else if (OnlyShrinks)
        Row.Weight = 0;
      else if (Row.Effect == Growth::Grows)
        Row.Weight /= std::max(Excess, 1.0);
    if (const Edit<Specimen> &Row = Rng.pickWeighted(Odds); Row.Apply(Subject))
      Applied.emplace_back(Row.Name);
  }
  // Of a large case, a part goes whatever came.
  const Edit<Specimen> &Deletion = Table.front();
  for (unsigned Try = 0;
       Try != 3 && !Rng.chance(1.5 * UsualSize / (Subject.size() + 1)); ++Try)
    if (Deletion.Apply(Subject))
      Applied.emplace_back(Deletion.Name);
  return Subject.size() <= MaxSize ? Applied : std::vector<std::string>();
}

} // namespace iselfuzz
