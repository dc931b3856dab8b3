// Links code that has thread-local variables. JITLink lacks their relocations,
// so ld.lld does it.

#pragma once

#include "target/exec/Linker.h"

namespace iselfuzz {

bool hasThreadLocals(StringRef Object);

/// The statements of a linker script's SECTIONS that put the variables' first
/// values where the only thread uses them: in wire::Thread.
std::string threadSections(Triple::ArchType Arch);

/// As linkImage. The helpers are those of the program \p RunnerPath.
Expected<LinkedImage> linkWithLld(ArrayRef<StringRef> Objects,
                                  Triple::ArchType Arch, StringRef RunnerPath,
                                  const StringMap<uint64_t> &Externals);

} // namespace iselfuzz
