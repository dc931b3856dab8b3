// The kinds of number that show miscompiles, as tables of recipes.

#pragma once

#include "oracles/inputs/ProgramHints.h"
#include "support/Random.h"

namespace iselfuzz {

/// What a recipe works from.
struct Ingredients {
  Random &Rng;
  const ProgramHints &Hints;
  unsigned Width;
  /// Null for an integer.
  const fltSemantics *Format = nullptr;
  /// Another number of the same type in this input, if there is one yet.
  const APInt *Partner = nullptr;
};

struct Recipe {
  double Weight;
  APInt (*Make)(const Ingredients &);
};

/// So many rows at the top of each table are tried before any other. It is a
/// prime, so that any stride visits them all.
inline constexpr unsigned EssentialRecipes = 13;

/// The first row of each makes ordinary numbers, in which every bit matters.
ArrayRef<Recipe> integerRecipes();
ArrayRef<Recipe> floatRecipes();

/// The bits of \p Number, rounded to \p Format.
APInt floatBits(APFloat Number, const fltSemantics &Format);

/// A number with half of its format's digits. The product of two is often an
/// exact tie, which a tiny addend breaks only if nothing rounds in between.
APInt makeTieFactor(const Ingredients &With);
APInt makeTinyAddend(const Ingredients &With);

/// An integer halfway between two floating-point numbers, or one off.
APInt makeConversionTie(const Ingredients &With);

} // namespace iselfuzz
