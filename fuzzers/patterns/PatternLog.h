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

  bool hasFired(uint32_t Pattern) const { return triesOf(Pattern) == Fired; }
  /// One that has fired counts as tried more often than any that has not.
  unsigned triesOf(uint32_t Pattern) const { return Tries.lookup(Pattern); }

private:
  static constexpr uint8_t Fired = 255;
  DenseMap<uint32_t, uint8_t> Tries;
};

/// Passes between a campaign and the generator, for one round.
struct PatternAims {
  PatternLog Before;
  /// The generator adds each pattern that it aims at.
  std::vector<uint32_t> Tried = {};
};

} // namespace iselfuzz
