// Reads the commands of a lit test into words. Nothing here runs any of them.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

struct ShellCommand {
  /// Unquoted, and without the redirections. %s and %t are left as they are.
  std::vector<std::string> Words;
  /// What follows "<", if anything.
  std::string Input;
};

/// Commands joined by "|".
using ShellPipeline = std::vector<ShellCommand>;

struct RunLine {
  /// Where it starts in the file, from 1.
  unsigned Number = 0;
  /// Those of both arms of a %if, since its condition is about another machine.
  std::vector<ShellPipeline> Pipelines;
  /// Why the line cannot be read, or "". It then has no pipelines.
  std::string Mistake;
};

struct LitScript {
  /// With continuation lines joined, and DEFINE's substitutions made.
  std::vector<RunLine> Lines;
  /// Whether an XFAIL line may hold on this host.
  bool ExpectsFailure = false;

  static LitScript read(StringRef Text);
};

} // namespace iselfuzz
