// Runs subcommands as child processes, so that a death in one is reported too.

#pragma once

#include "support/Process.h"

namespace iselfuzz {

/// From now on SIGINT, SIGTERM and SIGHUP do not end the program, but each
/// sends SIGTERM to a Logged step. A signal that is ignored stays so.
void passSignalsToSteps();
/// The first of those signals, or 0.
int signalPassedToSteps();

enum class StepOutput {
  /// All that it prints goes to standard error.
  Logged,
  Dropped,
  /// It prints as this program would.
  Inherited,
};

/// Runs this program with \p Arguments, which needs the process to have one
/// thread. Unless the output is inherited, the result's Errors is its last
/// line.
Expected<ProcessEnd> runStep(ArrayRef<std::string> Arguments,
                             StepOutput Output);

} // namespace iselfuzz
