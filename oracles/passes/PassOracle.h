// What the pass-by-pass check adds to a verdict. Only the linked GlobalISel
// can be watched so.

#pragma once

#include "oracles/judge/Judgement.h"
#include "oracles/judge/Subject.h"

namespace iselfuzz {

/// Judges \p Tested, which compiles with \p Options and cannot be run:
/// Compiled, a Miscompile, or Inconclusive if the check itself fails.
Expected<Judgement> judgeWithoutRunning(Subject &Tested,
                                        const CompileOptions &Options,
                                        const Toolchain &Tools, Worker &Host);

/// Names the pass that made \p Found, a miscompile that a run has shown, where
/// that can be told.
Error blamePass(Judgement &Found, Subject &Tested,
                const CompileOptions &Options, const Toolchain &Tools,
                Worker &Host);

} // namespace iselfuzz
