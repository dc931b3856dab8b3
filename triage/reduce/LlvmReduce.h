// Drives the real llvm-reduce, with a Search as its resident test.

#pragma once

#include "triage/reduce/Search.h"

namespace iselfuzz {

/// Runs llvm-reduce on the best case of \p State, which adopts each smaller one
/// as it comes. After an error it still has what was gained until then.
Error runLlvmReduce(Search &State);

} // namespace iselfuzz
