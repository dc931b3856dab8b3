// The patterns that a campaign has not fired, as its last run left them.

#pragma once

#include "support/JSONFields.h"

namespace iselfuzz {

struct UnfiredPatterns {
  /// Those that have one node or intrinsic at their root.
  struct Group {
    std::string Root;
    uint64_t Count = 0;
    std::vector<std::string> Examples;
  };

  std::string Target;
  /// Such as "Combiner rules".
  std::string Title;
  uint64_t Fired = 0, Total = 0;
  /// Only the largest.
  std::vector<Group> Groups = {};

  /// Into the campaign in \p Folder, under the file name \p Stem.
  Error save(StringRef Folder, StringRef Stem) const;
  /// One for each target and kind. What is damaged goes to \p Warn.
  static std::vector<UnfiredPatterns> loadAll(StringRef Folder,
                                              function_ref<void(Error)> Warn);
};

void mapFields(JSONFields &Fields, UnfiredPatterns::Group &Group);
void mapFields(JSONFields &Fields, UnfiredPatterns &Left);

} // namespace iselfuzz
