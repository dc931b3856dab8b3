// The numbers of one input: its arguments, and what it reads from memory.

#pragma once

#include "oracles/inputs/Recipes.h"
#include "oracles/interp/RefValue.h"

#include "llvm/IR/Attributes.h"

namespace iselfuzz {

/// How to get a defined input from one that was not, and keep what made that
/// one interesting: replace some of its values, and leave the others.
struct Repair {
  ArrayRef<RefValue> Failed;
  /// The values of an input that was defined, if there is one, to borrow from.
  ArrayRef<RefValue> Defined;
  /// The share of the values to replace.
  double Strength = 0;
  unsigned Number = 0;
  /// If set, the new values are those of a workload of about this length.
  unsigned Length = 0;
};

/// A copy draws the same values again.
class ValueSource {
public:
  /// The source for attempt number \p Attempt of the search that has \p Seed.
  ValueSource(const ProgramHints &Hints, uint64_t Seed, unsigned Attempt,
              const Repair &Fix = {});

  /// The next value, within the range and the classes that \p Promises allow.
  /// Its pointer lanes are left for the caller to fill.
  RefValue draw(Type *Ty, AttributeSet Promises = {});

  std::vector<RefValue> takeDrawn() { return std::move(Drawn); }
  bool isRepair() const { return Fix.Strength > 0; }
  /// That of a workload, or 0.
  unsigned length() const { return Fix.Length; }
  Random &random() { return Rng; }

private:
  /// How the recipes of one input go together.
  enum class Style {
    /// Ordinary numbers only, which show a mixed-up lane or operand best.
    Ordinary,
    /// Over a round of attempts, each value takes each essential recipe once.
    Essential,
    /// One recipe for all.
    Uniform,
    /// Two factors of a tie and a tiny addend.
    DoubleRounding,
    Mixed,
  };

  Style chooseStyle();
  const Recipe &chooseRecipe(ArrayRef<Recipe> Table, uint64_t Slot);
  const APInt *choosePartner(const RefValue &Partial, ArrayRef<Type *> Types);
  APInt drawLane(Type *Ty, uint64_t Slot, const APInt *Partner);
  RefValue drawFresh(Type *Ty);
  RefValue drawTame(Type *Ty);
  RefValue drawWorkload(Type *Ty);
  RefValue drawRepaired(Type *Ty);
  void keepPromises(RefValue &Value, AttributeSet Promises);

  const ProgramHints &Hints;
  uint64_t Seed;
  unsigned Attempt;
  Repair Fix;
  Random Rng;
  Style Manner;
  /// Settles the choices that hold for the whole input.
  uint64_t Theme;
  std::vector<RefValue> Drawn;
};

} // namespace iselfuzz
