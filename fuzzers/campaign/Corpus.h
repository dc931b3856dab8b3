// Cases that were kept for what they reach, as plain files. A file's name says
// how the case was compiled: HASH.avx2.O2.ll.

#pragma once

#include "target/TestCase.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

std::string corpusFileName(const TestCase &Case, const TargetSpec &Target,
                           unsigned OptLevel);

/// Whether corpusFileName could have given \p Name to a case with \p Text.
bool isCorpusFileName(StringRef Name, StringRef Text);

struct CorpusSetting {
  /// An index into the feature sets that were given.
  size_t Set = 0;
  unsigned OptLevel = 0;
};

/// What the name of \p Path says, if it names one of \p FeatureSets.
std::optional<CorpusSetting> settingOfFile(StringRef Path,
                                           ArrayRef<TargetSpec> FeatureSets);

/// \p Name, with nothing in it that a path would take for more than a letter.
std::string asFileName(StringRef Name);

} // namespace iselfuzz
