// Tells where a worker died, without the cost of running a symbolizer.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

/// Prints what a dying llc would, the pass that is running, and the raw stack.
void printStackDump();

/// From now on a fatal signal prints that.
void reportDeaths();

/// Raises SIGXCPU after \p Seconds more of CPU time. Zero lifts the limit.
void limitCpuTime(double Seconds);

/// Puts off that limit, if there is one. Safe in a signal handler.
void extendCpuTime(double Seconds);

/// Return addresses, innermost first. A worker has them where its parent does.
using RawStack = std::vector<uint64_t>;

RawStack currentStack();

/// The functions of \p Stack, without their parameters. A lambda counts as the
/// function that it is written in.
std::vector<std::string> functionsOn(const RawStack &Stack);

/// The functions on the stack that \p Errors shows, innermost first and without
/// their parameters. Reads both a worker's output and that of a stock llc.
std::vector<std::string> stackFrames(StringRef Errors);

} // namespace iselfuzz
