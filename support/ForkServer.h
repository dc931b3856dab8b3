// Runs one program many times, and loads it once. For an llc that links
// libLLVM.so, loading is most of the time that a small compile takes.

#pragma once

#include "support/Process.h"

namespace iselfuzz {

/// One thread owns a server.
class ForkServer {
public:
  /// As runProgram, to which it turns if the program cannot serve: a script, or
  /// one that is linked statically. Each call must name the same program,
  /// memory and environment, and \p Limits must bound the CPU time.
  Expected<ProgramResult> run(ArrayRef<std::string> Command, StringRef Input,
                              Budget Limits, ArrayRef<std::string> Environment);

  bool isServing() const { return Server != nullptr; }

private:
  std::unique_ptr<ChildProcess> Server;
  bool HasTried = false;
};

} // namespace iselfuzz
