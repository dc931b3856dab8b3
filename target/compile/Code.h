// What can be told from the object file or the assembly that a compile gave.

#pragma once

#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// Equal for two outputs that hold the same code and data, whichever LLVM wrote
/// them and whatever their source files were called.
uint64_t codeDigest(StringRef Output);

/// The size of an object's code sections. 0 for assembly.
uint64_t codeBytes(StringRef Output);

/// What starts a comment in the assembly of \p Target.
std::string commentStringOf(const TargetSpec &Target);

/// \p Line up to the first \p Comment that is not in quotes.
StringRef beforeComment(StringRef Line, StringRef Comment);

/// The instructions and the blocks' labels of some assembly, a line each.
struct AssemblyListing {
  AssemblyListing() = default;
  AssemblyListing(StringRef Assembly, StringRef Comment);

  std::vector<std::string> Lines;
  /// One for each instruction, sorted.
  std::vector<std::string> Mnemonics;
};

} // namespace iselfuzz
