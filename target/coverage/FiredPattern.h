// Finds out which entry of SelectionDAG's matcher table selects a node.

#pragma once

#include "target/explain/dag/MatchWatch.h"

#include <optional>

namespace iselfuzz {

/// LLVM's own, at work on one node.
using TableInterpreter = function_ref<void(ArrayRef<uint8_t> Table)>;

/// Has \p Match select the attempt's node just as it would have, and returns
/// the TablePattern::Offset of the entry that fired. Nothing for the nodes that
/// need no entry, or if the table is not understood.
std::optional<uint32_t> matchAndTell(const MatchAttempt &Attempt,
                                     TableInterpreter Match);

} // namespace iselfuzz
