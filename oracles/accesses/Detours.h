// Finds a volatile access that a pass moved under a branch. Some path still
// makes it, so this shows only by comparing the two sides of the pass.

#pragma once

#include "oracles/accesses/AccessGraph.h"

namespace iselfuzz {

/// An access that could not be avoided from its block, and now can.
struct Detour {
  AccessKind Kind;
  /// Its block and its index there, on each side of the pass.
  std::pair<unsigned, unsigned> Before, After;
};

/// \p Final is the code that all passes made. It must still have a path with
/// too few accesses.
std::optional<Detour> findDetour(const AccessGraph &Before,
                                 const AccessGraph &After,
                                 const AccessGraph &Final);

} // namespace iselfuzz
