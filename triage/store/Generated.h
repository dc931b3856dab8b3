// Tells the files that iselfuzz wrote from those that a user wrote or edited,
// so that none of the latter is lost. See docs/reference/findings.md.

#pragma once

#include "support/LLVM.h"

#include <map>
#include <string>

namespace iselfuzz {

/// Lists the digests of what iselfuzz wrote in a folder, as md5sum does.
inline constexpr StringLiteral DigestsFile = "generated.md5";
/// The subfolder for a user's files that have had to make way.
inline constexpr StringLiteral KeptFolder = "kept";

/// By path within a folder. An empty text stands for a file that must go.
using FolderContents = std::map<std::string, std::string>;

enum class IfEdited {
  /// The new text goes to NAME.new.
  Stays,
  /// The file goes to KeptFolder.
  MovesAside,
};

/// Writes \p Files, unless \p Folder is gone.
Error writeGenerated(StringRef Folder, const FolderContents &Files,
                     IfEdited Policy);

/// What a folder holds, at any depth.
struct Inventory {
  static Expected<Inventory> take(StringRef Folder);

  std::string Folder;
  /// Digests by path. The first has the names that a finding's cases and
  /// evidence go by, and the second all that iselfuzz is not known to have
  /// written. An edited issue.md is in both.
  std::map<std::string, std::string> Standard, Users;
  /// Whether any of them is known to have been edited.
  bool HasEdits = false;
};

/// Copies the user's files to the finding in \p Heir, overwriting nothing.
Error carryUsersFiles(const Inventory &From, StringRef Heir);

/// Deletes \p Folder in one step, while nothing is being generated in it.
Error removeFolder(const std::string &Folder);

/// Copies a file or a link in one step, and makes its folder if need be.
Error copyFile(const std::string &From, const std::string &To);

} // namespace iselfuzz
