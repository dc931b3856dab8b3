// What the pass-by-pass check adds to a verdict. Only the linked GlobalISel
// can be watched so.

#pragma once

#include "oracles/core/Oracle.h"

namespace iselfuzz {

/// Looks for a miscompile in code that was not run, and names the pass that
/// made one that a run has shown.
std::unique_ptr<Oracle> makeStageOracle(Compiler &Tools);

} // namespace iselfuzz
