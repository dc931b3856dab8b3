// Reads the SanitizerCoverage that the linked LLVM may have been built with,
// and leaves its callbacks to any fuzzing engine that is linked too.

#pragma once

#include "support/LLVM.h"

#include <vector>

namespace iselfuzz {

/// All of the program's inline-8bit-counters.
MutableArrayRef<uint8_t> sanitizerCounters();

/// The address in memory of each counter's block. Empty without pc-table.
std::vector<uintptr_t> sanitizerCounterAddresses();

/// The address in memory that code with trace-pc-guard calls.
uintptr_t guardCallbackAddress();

/// Forgets the guards that were passed so far, and notes those to come.
void restartGuards();

/// Where the callback returned to, once for each guard since restartGuards.
std::vector<uintptr_t> passedGuards();

} // namespace iselfuzz
