// Narrows a fault of the legalizer down to one of its steps.

#pragma once

#include "oracles/stages/Stage.h"

namespace iselfuzz {

/// The step after which the function no longer passes \p Run when it is lifted
/// with \p Options, such as "G_STORE WidenScalar s24 p0". Empty if there is
/// none.
std::string findFaultyStep(const PassQuestion &Question, Trial Run,
                           const LiftOptions &Options, ObservedCompile Compile);

} // namespace iselfuzz
