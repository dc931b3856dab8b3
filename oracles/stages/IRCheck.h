// Finds the backend's IR pass that changed a function's meaning.

#pragma once

#include "oracles/stages/StageJudge.h"

namespace iselfuzz {

/// Nothing unless the IR is wrong when the selector gets it. \p Judge must have
/// one trial.
std::optional<PassFault> findIRFault(StageJudge &Judge,
                                     ObservedCompile Compile);

} // namespace iselfuzz
