// Links object files into the bytes of arena::Image.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/TargetParser/Triple.h"

#include <string>

namespace iselfuzz {

/// The function through which the one under test is called.
inline constexpr StringLiteral CallerName = "iselfuzz_caller";

struct LinkedImage {
  /// The bytes at wire::Code and at wire::Data.
  std::string Code, Data;
  /// Where a name is both local and global, the global symbol.
  StringMap<uint64_t> Symbols;
};

/// The address of a symbol that no object defines, or why it has none.
using SymbolResolver = function_ref<Expected<uint64_t>(StringRef Name)>;

/// Refuses what a linker would accept, but a runner cannot honour.
Error checkRunnable(MemoryBufferRef Bytes, Triple::ArchType Arch);

/// Links with JITLink.
Expected<LinkedImage> linkImage(ArrayRef<StringRef> Objects,
                                Triple::ArchType Arch, SymbolResolver Resolve);

} // namespace iselfuzz
