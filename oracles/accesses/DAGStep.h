// Finds the step of SelectionDAG that changed volatile or atomic accesses.

#pragma once

#include "oracles/accesses/AccessCheck.h"

namespace iselfuzz {

/// \p Fault lies somewhere in SelectionDAG, which got the IR \p Given. Moves
/// the blame to the builder or to a step, if the accesses change there in its
/// way.
void findDAGStep(AccessFault &Fault, const AccessGraph &Given,
                 StringRef Function, WatchedCompile Compile);

} // namespace iselfuzz
