// The syntax of a unified diff, whatever its files hold.

#pragma once

#include "support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace iselfuzz {

using Lines = std::vector<StringRef>;

/// The lines of \p Text, without their line ends.
Lines splitLines(StringRef Text);

struct Hunk {
  /// Where it starts in the old and in the new file, counted from 0.
  size_t OldStart = 0, NewStart = 0;
  /// What follows the second "@@": the last line above that looks like the
  /// start of a function.
  std::string Heading;
  /// Each starts with ' ', '+' or '-'.
  std::vector<std::string> Marked;

  Lines before() const;
  Lines after() const;
};

struct FileDiff {
  /// Without prefixes such as "a/". OldPath is empty for a new file, and
  /// NewPath for a deleted one.
  std::string OldPath, NewPath;
  /// None for a binary file, or if only the name or the mode changes.
  std::vector<Hunk> Hunks = {};
  bool IsCopy = false;
};

/// Passes over all that is around the diffs, such as commit messages. A series
/// of patches may name a file several times.
Expected<std::vector<FileDiff>> parseUnifiedDiff(StringRef Bytes);

/// Nothing unless \p Old is the text that \p Diff was made from.
std::optional<Lines> applyDiff(const FileDiff &Diff, const Lines &Old);

/// Where \p Part starts in \p New, the text after the patch. It may have moved,
/// as when the patch is merged with others.
std::optional<size_t> locateHunk(const Hunk &Part, const Lines &New);

} // namespace iselfuzz
