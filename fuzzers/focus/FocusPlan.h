// Which generator can make which word of --focus on which target.

#pragma once

#include "fuzzers/Generator.h"

#include <map>

namespace iselfuzz {

/// A default one has no focus.
class FocusPlan {
public:
  /// Drops from \p Targets, which has each target's feature sets, those on
  /// which none of \p Generators makes any of \p Words. It is an error if a
  /// word is made nowhere.
  static Expected<FocusPlan>
  create(ArrayRef<std::string> Words,
         std::vector<std::vector<TargetSpec>> &Targets,
         ArrayRef<const Generator *> Generators, unsigned LLVMVersion,
         Worker &Host);

  /// What \p Source makes on \p Target, or for null what any generator does.
  Focus on(const TargetSpec &Target, const Generator *Source = nullptr) const;
  /// Whether \p Source is of any use on \p Target.
  bool suits(const TargetSpec &Target, const Generator *Source) const {
    return Words.empty() || !on(Target, Source).empty();
  }

  /// In order, and each once.
  std::vector<std::string> Words;

private:
  struct Entry {
    FocusWord Word;
    std::vector<const Generator *> Makers;
  };
  /// By the target's label.
  std::map<std::string, std::vector<Entry>> Entries;
};

} // namespace iselfuzz
