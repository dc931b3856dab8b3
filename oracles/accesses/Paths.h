// Holds the paths of an access graph to the accesses that a run made. Nothing
// is known of branch conditions, so any path will do.

#pragma once

#include "oracles/accesses/Demands.h"

namespace iselfuzz {

/// Why no path fits a run.
struct Misfit {
  enum class Kind { Missing, Surplus, OutOfOrder };
  Kind What = Kind::Missing;
  /// The access that is missing, or else one near the trouble.
  Demand Asked;
  /// Whether it is the access's atomicity that is not honoured.
  bool AsAtomic = false;
};

/// How to read the runs of one program.
struct AccessRules {
  std::vector<Demand> Demands;
  /// See mayGainVolatileAccesses.
  bool AllowsSurplus = false;
};

/// Nothing if \p Graph can make the volatile accesses of \p Run in their order,
/// and its atomic ones in any order.
std::optional<Misfit> findMisfit(const AccessGraph &Graph,
                                 const AccessList &Run,
                                 const AccessRules &Rules);

} // namespace iselfuzz
