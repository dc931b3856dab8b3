// What the inputs on which some code agreed have left untested.

#pragma once

#include "oracles/core/Judgement.h"
#include "oracles/inputs/Trials.h"

namespace iselfuzz {

/// Adds to \p Agreed, a pass of \p F on \p Inputs, the blocks that they missed
/// and the inputs that were dropped. Makes it inconclusive if the reference is
/// why a part of the code was not tested.
void noteWhatWasMissed(Judgement &Agreed, const Function &F,
                       const TrialSet &Inputs);

} // namespace iselfuzz
