// An input as --args takes it, and as findings store it. The syntax is in
// docs/reference/inputs.md.

#pragma once

#include "oracles/interp/Interpreter.h"

namespace iselfuzz {

/// Reads an input for \p F, such as "i96 5, <2 x i8> <i8 1, i8 2>". A declared
/// global that \p Text leaves out is filled with zeros. Scalable parameters are
/// read at \p UsualVScale unless \p Text gives another.
Expected<CallInput> parseInput(StringRef Text, const Function &F,
                               unsigned UsualVScale = 0);

/// One line that parseInput turns into exactly \p Input, addresses included.
std::string formatInput(const CallInput &Input, const Function &F);

/// \p Memory in the syntax of an input: "[x01ff, xa5 * 16]". A byte that is not
/// wholly defined shows as "??".
std::string formatBytes(const RefBytes &Memory);

} // namespace iselfuzz
