// A C or C++ file, as one case for each of the functions that clang leaves.

#pragma once

#include "oracles/judge/CaseFile.h"
#include "oracles/source/ProgramCheck.h"
#include "target/compile/Compiler.h"
#include "target/source/Clang.h"

namespace iselfuzz {

bool isSourceFileName(StringRef Path);

/// The user's flags for clang.
struct ClangFlags {
  CommandWords Words;

  /// What --target says, or else what -march implies, or else "".
  std::string tripleName() const;
  /// Whether they have a -march or a -mcpu.
  bool namesProcessor() const;
  /// The level at which clang would run the backend. 2 if they name none.
  unsigned optLevel() const;
};

struct SourceFile {
  /// Runs clang on \p Path. An error names the file.
  static Expected<SourceFile> compile(StringRef Path, const ClangFlags &Flags,
                                      const TargetSpec &Target,
                                      Compiler &Compile);

  /// All of the IR.
  TestCase Whole;
  std::vector<FunctionCase> Functions;
  /// Empty if there is no main.
  ProgramReport Program;
};

} // namespace iselfuzz
