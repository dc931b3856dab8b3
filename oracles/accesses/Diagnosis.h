// Says what a pass did to an access, from the graphs on its two sides.

#pragma once

#include "oracles/accesses/Detours.h"
#include "oracles/accesses/Paths.h"
#include "oracles/core/Judgement.h"

namespace iselfuzz {

/// Which of \p Graphs the pass at fault made. \p FirstWrong is the first that
/// has the misfit \p Seen, which another access may have hidden until then.
size_t findGuiltyStage(ArrayRef<AccessGraph> Graphs, size_t FirstWrong,
                       const Misfit &Seen);

/// These two fill in all but the input and the pass.
Miscompile diagnose(const Misfit &Seen, const AccessGraph &Before,
                    const AccessGraph &After);
Miscompile diagnose(const Detour &Seen, const AccessGraph &Before,
                    const AccessGraph &After);

} // namespace iselfuzz
