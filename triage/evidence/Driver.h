// A program that calls a miscompiled function as the runner does, in sources
// that stock tools build.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

struct Driver {
  /// IR: the caller, and every reference to a symbol of the case, since only IR
  /// can spell any name.
  std::string Caller;
  CompileOptions CallerOptions;
  /// Lays out the input, calls, and writes out all that is compared. It is in
  /// the language of the runner's entry code: C++ if that has a recipe, and
  /// else assembly.
  std::string Start;
  /// Empty unless there are thread-local variables.
  std::string LinkerScript;
  /// One row for each part of that output, with the bits that count.
  std::string Expected;
  /// The function's symbol, if the linker would not see it from outside.
  std::string LocalSymbol;
  /// The command that runs it at its vector length. Empty to run natively.
  std::vector<std::string> Emulator;
  /// The CPU time after which the code counts as looping.
  uint64_t Seconds = 0;
};

/// \p Callee is the reference function of \p Failing, and \p Try its input.
Expected<Driver> buildDriver(const FailingCase &Failing, const Function &Callee,
                             const Trial &Try, Compiler &Compile);

/// The installed path of a part of reproducers, such as a file of templates/.
std::string templatePath(const Twine &Name);

} // namespace iselfuzz
