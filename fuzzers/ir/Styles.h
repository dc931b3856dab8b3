// Settings of the knobs that each dwell on one part of a backend. Drawn evenly
// from all that is possible, a masked multiply by a loaded splat is too rare.

#pragma once

#include "fuzzers/ir/Knobs.h"
#include "support/Random.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

struct IRStyle {
  const char *Name;
  /// Its share of the programs, unless a campaign knows better.
  double Weight;
  /// Sets the knobs for one program.
  void (*Adjust)(IRKnobs &Knobs, Random &Rng);
  /// See Program.
  bool IsSteered = true;
  /// Whether a program can be made in it with these knobs and this target.
  bool (*Suits)(const IRKnobs &Knobs, const TargetSemantics &Semantics) =
      [](const IRKnobs &, const TargetSemantics &) { return true; };
};

/// The first leaves the knobs as they are.
ArrayRef<IRStyle> irStyles();

} // namespace iselfuzz
