// Anybody's .ll, .bc or .mir file, as one case for each of its functions.

#pragma once

#include "support/Worker.h"
#include "target/TestCase.h"
#include "target/profile/TargetSpec.h"

namespace llvm {
class Module;
} // namespace llvm

namespace iselfuzz {

struct FunctionCase {
  std::string Name;
  /// The function with what it calls, so that no other can fail in its place.
  TestCase Case;
  /// The target, with the function's own CPU and features where they count.
  TargetSpec Target;
  /// The limit that one of its types is past, if any. Then it has no case.
  std::string TooLarge = {};
};

class CaseFile {
public:
  /// An error names the file and the cause.
  static Expected<CaseFile> read(StringRef Path, Worker &Reader);
  /// For text that is in no file.
  static CaseFile ofText(StringRef Path, TestCase Whole);

  /// The functions that the file defines, for \p Target. Their CPU attributes
  /// and the module's flags count with \p OwnProcessor, and else are dropped.
  Expected<std::vector<FunctionCase>>
  functions(const TargetSpec &Target, bool OwnProcessor, Worker &Reader) const;

  /// All of an IR file, for \p Target and without its CPU attributes.
  Expected<TestCase> wholeIR(const TargetSpec &Target, Worker &Reader) const;

  std::string Path;
  TestCase Whole;
  /// Empty if the file names none.
  std::string TripleName;
};

/// Leaves the choice of CPU, features and ABI for \p M to its target.
void dropProcessor(Module &M);

/// Adds the .ll, .bc and .mir files under \p Folder to \p Files, in order, even
/// if some of it cannot be read. Follows links, and enters no folder twice.
Error addCaseFiles(const std::string &Folder, std::vector<std::string> &Files);

} // namespace iselfuzz
