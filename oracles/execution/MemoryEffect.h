// What is wrong about the memory that a call leaves, in words that end a title.

#pragma once

#include "oracles/interp/Interpreter.h"

namespace iselfuzz {

/// For buffer \p Index of \p Input. Interprets \p Callee again, to learn which
/// bytes it writes and as which types.
std::string effectOnBuffer(const Function &Callee, const CallInput &Input,
                           const TargetSemantics &Semantics, unsigned Index,
                           const RefBytes &Wanted, ArrayRef<uint8_t> Actual);

/// For the global \p Name, which may be one in which glue records something.
std::string effectOnGlobal(StringRef Name, const RefBytes &Wanted,
                           ArrayRef<uint8_t> Actual);

} // namespace iselfuzz
