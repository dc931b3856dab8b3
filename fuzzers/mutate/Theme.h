// What a function of a test is about. See docs/internals/mutators.md.

#pragma once

#include <string>
#include <vector>

namespace iselfuzz {

/// An operation on a kind of type, whatever its width and number of lanes.
struct Motif {
  /// Such as "shufflevector", "llvm.fshl" or "G_SEXT_INREG".
  std::string Operation;
  /// Such as "integers", "float vectors" or "scalable integer vectors".
  std::string Kind;

  bool operator==(const Motif &) const = default;
};

/// A plain value, which travels to workers.
struct Theme {
  /// At most two, the most characteristic first. A function that computes
  /// nothing has none.
  std::vector<Motif> Motifs;

  bool operator==(const Theme &) const = default;
};

} // namespace iselfuzz
