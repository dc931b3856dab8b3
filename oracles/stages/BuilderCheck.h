// Finds the IR instruction whose nodes SelectionDAG's builder got wrong.

#pragma once

#include "oracles/stages/DAGTimeline.h"

namespace iselfuzz {

/// The first whose value differs from its nodes'. Empty if none does: then a
/// store, a branch or the passing of values is at fault. \p Judge must have one
/// trial, which has \p VScale.
Change findMisbuilt(DAGTimeline &Timeline, StageJudge &Judge, unsigned VScale);

} // namespace iselfuzz
