// What is left to suspect in SelectionDAG where no comparison finds the fault.

#pragma once

#include "oracles/stages/DAGTimeline.h"

namespace iselfuzz {

/// Adds to \p Report the steps between the two moments of \p Unclear, and
/// unless the second is wrong, the patterns that were selected.
void listDAGSuspects(DAGTimeline &Timeline, const Turn &Unclear,
                     PassReport &Report);

} // namespace iselfuzz
