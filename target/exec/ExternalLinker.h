// Links with ld.lld or GNU's ld what JITLink cannot: thread-local variables,
// and the code of most architectures.

#pragma once

#include "support/ForkServer.h"
#include "target/exec/Linker.h"
#include "target/profile/TargetSpec.h"

#include "llvm/Support/MemoryBuffer.h"

namespace iselfuzz {

bool hasThreadLocals(StringRef Object);

/// Lines for a linker script's SECTIONS, which put the thread-local variables
/// where the entry code's thread pointer finds them.
std::string threadSections(Triple::ArchType Arch);

/// One thread owns a linker.
class ExternalLinker {
public:
  /// The program at \p RunnerPath has the helpers.
  ExternalLinker(TargetSpec Spec, std::string RunnerPath)
      : Spec(std::move(Spec)), RunnerPath(std::move(RunnerPath)) {}

  Expected<LinkedImage> link(ArrayRef<StringRef> Objects,
                             const StringMap<uint64_t> &Externals);

private:
  /// The bytes of the program that \p Script makes of \p Objects.
  Expected<std::unique_ptr<MemoryBuffer>> run(ArrayRef<StringRef> Objects,
                                              StringRef Script);

  const TargetSpec Spec;
  const std::string RunnerPath;
  /// The linker and its own flags, once it has been looked for.
  std::vector<std::string> Linker;
  ForkServer Server;
};

} // namespace iselfuzz
