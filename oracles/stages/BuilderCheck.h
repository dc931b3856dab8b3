// Finds the IR instruction whose nodes SelectionDAG's builder got wrong.

#pragma once

#include "oracles/stages/DAGTimeline.h"

namespace iselfuzz {

/// The first value that differs from its nodes'. Empty if a store or a branch
/// may be at fault. \p Judge must have one trial, which is that of \p Fault.
Change findMisbuilt(DAGTimeline &Timeline, StageJudge &Judge,
                    const PassFault &Fault);

} // namespace iselfuzz
