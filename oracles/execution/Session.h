// The runs of one compiled function, and of the glue that may be at fault.

#pragma once

#include "oracles/core/Oracle.h"
#include "oracles/execution/GlueCompiler.h"
#include "oracles/execution/Runners.h"

namespace iselfuzz {

/// The subject of \p Code must have trials and a Caller.
Expected<Judgement> runSession(const CompiledCode &Code, Runners &Machines,
                               GlueCompiler &Glue);

} // namespace iselfuzz
