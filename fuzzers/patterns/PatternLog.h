// What a run has fired of a target's patterns, and what it has tried to.

#pragma once

#include "support/LLVM.h"
#include "target/coverage/Coverage.h"

#include "llvm/ADT/DenseMap.h"

namespace iselfuzz {

/// A pattern goes by its TablePattern::Offset.
class PatternLog {
public:
  /// Notes the patterns among \p Reached.
  void noteFired(ArrayRef<Feature> Reached) {
    for (Feature Each : Reached)
      if (kindOf(Each) == FeatureKind::Pattern)
        Tries[detailOf(Each)] = Fired;
  }
  void noteTry(uint32_t Pattern) {
    uint8_t &Count = Tries[Pattern];
    Count += Count < Fired - 1;
  }

  bool hasFired(uint32_t Pattern) const {
    return Tries.lookup(Pattern) == Fired;
  }
  /// How much it is worth aiming at: 1 for one that was never tried.
  double promiseOf(uint32_t Pattern) const {
    // One that has fired is still worth varying, once little else is left.
    constexpr double Least = 0.002;
    double Next = 1 + Tries.lookup(Pattern);
    return std::max(1 / (Next * Next), Least);
  }

private:
  static constexpr uint8_t Fired = 255;
  DenseMap<uint32_t, uint8_t> Tries;
};

/// Passes between a campaign and the generator, for one round.
struct PatternAims {
  PatternLog Before;
  /// The patterns to prefer, as sorted features. Empty for all.
  ArrayRef<Feature> Preferred = {};
  /// The generator adds each pattern that it aims at.
  std::vector<uint32_t> Tried = {};
};

} // namespace iselfuzz
