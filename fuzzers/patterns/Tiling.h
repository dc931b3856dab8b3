// Lays what a fragment became over a node of a pattern.

#pragma once

#include "fuzzers/patterns/Library.h"

namespace iselfuzz::patterns {

struct Tile {
  const Lesson *Taught = nullptr;
  /// How far it is from what the pattern asks. 0 is an exact fit.
  double Misfit = 0;
  /// For each parameter, the node of the pattern that it should be.
  SmallDenseMap<unsigned, uint16_t> Bound;
};

/// The best of \p Known for node \p Index of \p Pattern, give or take some
/// chance. \p Type is that node's, where the pattern leaves it out.
std::optional<Tile> findTile(const DAGTree &Pattern, uint16_t Index, MVT Type,
                             const Lessons &Known, Random &Rng);

} // namespace iselfuzz::patterns
