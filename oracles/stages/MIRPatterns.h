// What GlobalISel's instruction selector made of each generic instruction.

#pragma once

#include "oracles/stages/PassCheck.h"

namespace iselfuzz {

/// An instruction that was folded into its user is part of that one's entry.
std::vector<SuspectStep> listMIRPatterns(const PassQuestion &Question,
                                         ObservedCompile Compile);

} // namespace iselfuzz
