// IR as text: parsing it, printing it, and reading it from anybody's file.

#pragma once

#include "support/Worker.h"
#include "target/profile/TargetSpec.h"

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace iselfuzz {

/// Parses text that is trusted, drops its debug info,
/// and does not verify it. \p Target takes the place of the text's triple and
/// data layout, as in llc, so the alignments that it leaves out follow suit.
Expected<std::unique_ptr<Module>> parseIR(StringRef Text, StringRef Name,
                                          LLVMContext &Context,
                                          const TargetSpec *Target = nullptr);

/// \p M without its name, its source file and the comments on attributes.
std::string printIR(const Module &M);

struct IRFile {
  /// That of a .ll file is the user's own, with plain line ends.
  std::string Text;
  /// Empty if the file names none.
  std::string TripleName;
  bool HasDataLayout = false;
};

/// Reads a .ll or .bc file, or standard input for "-". Whether its IR is valid
/// depends on the target, so that is left to parseUntrustedIR.
Expected<IRFile> readIRFile(StringRef Path, Worker &Reader);

/// As parseIR, for the text of the file \p Path, which must also be valid.
/// LLVM's parser may crash on it, so \p Reader tries it first.
Expected<std::unique_ptr<Module>>
parseUntrustedIR(StringRef Text, StringRef Path, LLVMContext &Context,
                 const TargetSpec *Target, Worker &Reader);

} // namespace iselfuzz
