// Finds the files that a diff names.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

class SourceTree {
public:
  /// A diff's paths may start in \p WorkFolder, in those of its parents that
  /// are the top of a checkout or of LLVM's source, or in \p DiffFolder.
  SourceTree(StringRef WorkFolder, StringRef DiffFolder);

  /// The regular files that \p Path may mean, the likeliest first. Neither ".."
  /// nor a link leads out of those folders.
  std::vector<std::string> find(StringRef Path) const;

private:
  std::vector<std::string> Roots;
};

} // namespace iselfuzz
