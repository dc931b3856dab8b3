// What a patch to LLVM touches: its tests, functions and backends.

#pragma once

#include "target/TestCase.h"
#include "target/coverage/Watch.h"

namespace iselfuzz {

inline constexpr uint64_t MaxPatchBytes = 64ULL << 20;

/// A .ll or .mir file that a patch adds or changes.
struct PatchedTest {
  /// As the diff names it.
  std::string Path;
  /// Its text after the patch.
  TestCase Case;
  /// The functions whose code or FileCheck lines are new or changed. There is
  /// none if, say, only a RUN line is.
  std::vector<std::string> Functions;
  /// False if the file was not found. The text then has only the RUN lines,
  /// declarations and whole functions of the hunks, and may not parse.
  bool IsWhole = true;
};

struct Patch {
  std::vector<PatchedTest> Tests;
  /// The C++ functions that are new or changed, for watchFunctions.
  std::vector<SourceFunction> Functions;
  /// Those with a changed file, as backendName spells them. Sorted.
  std::vector<std::string> Backends;
  /// The files that gave neither a test nor a function, such as a .td file.
  /// Unit tests are not listed.
  std::vector<std::string> OtherFiles;
  /// For the user. Each starts with a file's path.
  std::vector<std::string> Warnings;
};

/// Reads the unified diff in \p Path, or on standard input for "-". The patched
/// files are looked for from \p WorkFolder and beside the diff: see SourceTree.
Expected<Patch> readPatch(StringRef Path, StringRef WorkFolder = ".");

} // namespace iselfuzz
