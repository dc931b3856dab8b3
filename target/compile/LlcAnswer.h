// Makes sure that an external llc's answer is about the case. The program may
// be any script, and one that gives no code would seem to have no bugs.

#pragma once

#include "support/Process.h"
#include "target/compile/CompileOptions.h"

namespace iselfuzz {

/// Fails unless \p Llc exits with an error on text that is no IR.
Error checkLlcCanFail(const std::string &Llc);

/// Breaks down unless \p Answer is either code for \p Case or a failure of the
/// compiler itself.
Error checkLlcAnswer(StringRef Llc, Expected<ProgramResult> &Answer,
                     const TestCase &Case, const CompileOptions &Options);

} // namespace iselfuzz
