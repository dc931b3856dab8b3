// Lets SelectionDAG do without one of its steps.

#pragma once

#include <optional>
#include <string>

namespace iselfuzz {

/// A change of the compile that shows whether a step is needed for a fault.
struct DAGExperiment {
  /// The function that it is about.
  std::string Function;
  /// The step that starts at this moment is not taken.
  std::optional<unsigned> Undone = {};
  /// The node with this serial is selected apart from its operands.
  std::optional<unsigned> Isolated = {};
  /// Whether that goes for its constants too.
  bool HidesConstants = false;
};

} // namespace iselfuzz
