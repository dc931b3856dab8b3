// A combine that is written in C++ has no table to read. But a small program
// that makes it fire shows its shape, and the mutants of that lie on both sides
// of its conditions. docs/internals/shapes.md has the method.

#pragma once

#include "fuzzers/campaign/Round.h"

#include <deque>

namespace iselfuzz {

/// What is known on one target. Not for threads to share.
class Shapes {
public:
  explicit Shapes(size_t FeatureSets) : BySet(FeatureSets) {}

  /// Keeps \p Judged if it shows a combine that has no shape yet.
  void learn(size_t Set, const Outcome &Judged);

  bool hasAny(size_t Set) const { return !BySet[Set].Known.empty(); }

  /// Gives \p Next, which has its count, parents and sources of new shapes.
  void deal(Round &Next, size_t Set, Random &Rng);

private:
  struct OnSet {
    Pool Known{8 * Pool::Capacity};
    std::deque<ShapeSource> Sources;
  };
  std::vector<OnSet> BySet;
  /// The mutants of a small program repeat.
  Novelty Texts;
  DenseSet<Feature> Shaped;
  /// How many sources were kept for each rewrite that has no shape.
  DenseMap<Feature, unsigned> Sought;
};

} // namespace iselfuzz
