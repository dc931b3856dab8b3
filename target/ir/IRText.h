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

/// Parses text that is trusted or came from readIRFile, drops its debug info,
/// and does not verify it. \p Target takes the place of the text's triple and
/// data layout, as in llc, so the alignments that it leaves out follow suit.
Expected<std::unique_ptr<Module>> parseIR(StringRef Text, StringRef Name,
                                          LLVMContext &Context,
                                          const TargetSpec *Target = nullptr);

/// \p M without its name, its source file and the comments on attributes.
std::string printIR(const Module &M);

struct IRFile {
  /// Safe for parseIR, and valid under its own triple and data layout. That of
  /// a .ll file is the user's own, with plain line ends.
  std::string Text;
  /// Empty if the file names none.
  std::string TripleName;
  bool HasDataLayout = false;
};

/// Reads a .ll or .bc file, or standard input for "-". LLVM's readers may crash
/// on it, so \p Reader tries them first. What is past a limit is refused.
Expected<IRFile> readIRFile(StringRef Path, Worker &Reader);

} // namespace iselfuzz
