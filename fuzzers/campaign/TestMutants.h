// Chooses which functions of the user's tests to mutate, and keeps the mutants
// that are worth mutating again.

#pragma once

#include "fuzzers/campaign/Round.h"

namespace iselfuzz {

/// Not for threads to share: Schedule holds its lock around each call.
class TestMutants {
public:
  /// With \p TriesOriginals, each function is also dealt once as it is.
  TestMutants(ArrayRef<TestGroup> Groups, bool TriesOriginals);

  bool empty() const { return Lineages.empty(); }

  /// Gives \p Next a configuration, and up to \p Count programs for it. Returns
  /// what learn() must be told of them.
  std::vector<size_t> deal(Round &Next, unsigned Count, Random &Rng);

  void learn(ArrayRef<size_t> Dealt, MutableArrayRef<Outcome> Outcomes);

private:
  /// One function under one configuration, with its descendants.
  struct Lineage {
    const ThemedCase *Original;
    size_t Group;
    Pool Descendants;
    /// Follows what its latest mutants were worth.
    double Weight = 1;
  };

  ArrayRef<TestGroup> Groups;
  /// Those of a group are together.
  std::vector<Lineage> Lineages;
  std::vector<size_t> FirstOfGroup;
  /// The texts that were judged, for each group. Many groups share a few.
  std::vector<Novelty> Judged;
  size_t OriginalsDealt = 0;
};

} // namespace iselfuzz
