// Narrows a fault of the legalizer down to one of its steps.

#pragma once

#include "oracles/stages/Stage.h"

namespace iselfuzz {

/// The step after which the function no longer passes \p Run when it is lifted
/// with \p Options, if there is one.
std::optional<BlamedStep> findFaultyStep(const PassQuestion &Question,
                                         Trial Run, const LiftOptions &Options,
                                         ObservedCompile Compile);

} // namespace iselfuzz
