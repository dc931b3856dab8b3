// Runs code in one of our runner programs, natively or under an emulator.

#pragma once

#include "target/exec/Linker.h"
#include "target/exec/Runner.h"

#include <functional>

namespace iselfuzz {

/// Fails if the emulator or the runner's program is missing. Specs with the
/// same Runner and Emulator can share the result.
Expected<std::unique_ptr<Runner>> startProcessRunner(const TargetSpec &Spec,
                                                     unsigned VScale = 0);

/// A virtual machine that speaks Wire.h, and takes code in a form of its own.
/// It reports a call's signal itself, after a line on standard error that says
/// what happened, and then awaits the next request. The only death that is
/// blamed on a call is by SIGPROF.
struct VirtualMachine {
  std::vector<std::string> Command;
  uint64_t AddressSpaceMiB = 0;
  std::function<Expected<LinkedImage>(ArrayRef<StringRef> Objects,
                                      const StringMap<uint64_t> &Externals)>
      Link;
};

Expected<std::unique_ptr<Runner>> startVirtualMachine(const TargetSpec &Spec,
                                                      VirtualMachine Virtual);

} // namespace iselfuzz
