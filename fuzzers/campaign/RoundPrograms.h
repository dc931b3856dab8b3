// Makes the programs that the schedule has dealt out.

#pragma once

#include "fuzzers/campaign/Schedule.h"

namespace iselfuzz {

/// Generated, mutated or the user's own, as \p Next says.
Expected<std::vector<Program>> programsOf(const Round &Next,
                                          unsigned LLVMVersion, Worker &Host);

/// Writes them under \p Root. They are named as kept cases are, so that `cover`
/// compiles them as the campaign did.
Error savePrograms(ArrayRef<Program> Programs, const Round &Next,
                   StringRef Root);

} // namespace iselfuzz
