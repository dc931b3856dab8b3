#include "fuzzers/campaign/Corpus.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace iselfuzz {

std::string asFileName(StringRef Name) {
  std::string Safe = Name.str();
  std::ranges::replace_if(
      Safe, [](char C) { return !isAlnum(C) && C != '-'; }, '_');
  return Safe;
}

static std::string featureSetWord(const TargetSpec &Target) {
  if (!Target.FeatureSet.empty())
    return asFileName(Target.FeatureSet);
  return utohexstr(static_cast<uint32_t>(xxh3_64bits(Target.machineKey())),
                   /*LowerCase=*/true);
}

std::string corpusFileName(const TestCase &Case, const TargetSpec &Target,
                           unsigned OptLevel) {
  return formatv("{0:x-16}.{1}.O{2}{3}", xxh3_64bits(Case.Text),
                 featureSetWord(Target), OptLevel, Case.extension());
}

bool isCorpusFileName(StringRef Name, StringRef Text) {
  if (!Name.consume_front(formatv("{0:x-16}.", xxh3_64bits(Text)).str()))
    return false;
  auto [Set, Rest] = Name.split('.');
  return Set == asFileName(Set) && Rest.consume_front("O") &&
         is_contained({".ll", ".mir"}, Rest.substr(1));
}

std::optional<CorpusSetting> settingOfFile(StringRef Path,
                                           ArrayRef<TargetSpec> FeatureSets) {
  auto [Rest, Level] = sys::path::stem(Path).rsplit(".O");
  unsigned OptLevel = 0;
  if (!to_integer(Level, OptLevel, 10) || OptLevel > 3)
    return std::nullopt;
  for (auto [Index, Spec] : enumerate(FeatureSets))
    if (Rest.rsplit('.').second == featureSetWord(Spec))
      return CorpusSetting{Index, OptLevel};
  return std::nullopt;
}

} // namespace iselfuzz
