// An input as --args takes it, and as findings store it.

#pragma once

#include "oracles/interp/Interpreter.h"

namespace iselfuzz {

/// Reads an input for \p F, such as "i96 5, <2 x i8> <i8 1, i8 2>".
Expected<CallInput> parseInput(StringRef Text, const Function &F);

/// One line that parseInput turns into exactly \p Input, addresses included.
std::string formatInput(const CallInput &Input, const Function &F);

} // namespace iselfuzz
