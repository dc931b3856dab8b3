#include "fuzzers/campaign/Reached.h"

#include "support/Files.h"
#include "target/compile/Compiler.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

/// By FeatureKind. Decisions and pairs multiply with the types, and come cheap.
static constexpr unsigned Worth[] = {32, 1, 1, 6, 3, 12, 2, 12};

unsigned ReachedSet::add(StringRef Target, const Coverage &Reached) {
  DenseSet<Feature> &Own = ByTarget[Target.str()], &Blocks = ByTarget[""];
  unsigned Gain = 0;
  for (Feature Each : Reached) {
    FeatureKind Kind = kindOf(Each);
    if (!(Kind == FeatureKind::Block ? Blocks : Own).insert(Each).second)
      continue;
    ++Counts[to_underlying(Kind)];
    Gain += Worth[to_underlying(Kind)];
  }
  return Gain;
}

std::map<std::string, uint64_t> ReachedSet::counts() const {
  std::map<std::string, uint64_t> ByName;
  for (auto [Name, Count] : zip(FeatureKindNames, Counts))
    ByName[Name.str()] = Count;
  return ByName;
}

Coverage ReachedSet::features(StringRef Target, FeatureKind Kind) const {
  Coverage Found;
  if (auto Own = ByTarget.find(Kind == FeatureKind::Block ? "" : Target);
      Own != ByTarget.end())
    copy_if(Own->second, std::back_inserter(Found),
            [&](Feature Each) { return kindOf(Each) == Kind; });
  sort(Found);
  return Found;
}

std::vector<std::string> ReachedSet::targets() const {
  std::vector<std::string> Names;
  for (const auto &[Target, Features] : ByTarget)
    if (!Target.empty() && !Features.empty())
      Names.push_back(Target);
  return Names;
}

void ReachedSet::add(const ReachedSet &More) {
  for (const auto &[Target, Features] : More.ByTarget)
    add(Target, Coverage(Features.begin(), Features.end()));
}

unsigned worthOfFeature(Feature Reached) {
  return Worth[to_underlying(kindOf(Reached))];
}

std::string numberingOf(StringRef Target) {
  if (!Target.empty())
    return Toolchain::linked().Version + Toolchain::linked().Revision;
  sys::fs::file_status Program;
  std::ignore = sys::fs::status("/proc/self/exe", Program);
  return formatv("{0}-{1}", Program.getSize(),
                 sys::toTimeT(Program.getLastModificationTime()));
}

/// For each target a line "NUMBERING BYTES TARGET", and then those bytes.
std::string ReachedSet::encode() const {
  std::string Encoded;
  for (const auto &[Target, Features] : ByTarget) {
    Coverage Listed(Features.begin(), Features.end());
    sort(Listed);
    size_t Bytes = Listed.size() * sizeof(Feature);
    Encoded += formatv("{0} {1} {2}\n", numberingOf(Target), Bytes, Target);
    Encoded.append(reinterpret_cast<const char *>(Listed.data()), Bytes);
  }
  return Encoded;
}

std::optional<ReachedSet> ReachedSet::decode(StringRef Encoded) {
  ReachedSet Decoded;
  while (!Encoded.empty()) {
    auto [Line, Rest] = Encoded.split('\n');
    auto [Numbering, Target] = Line.split(' ');
    size_t Bytes = 0;
    if (Target.consumeInteger(10, Bytes) || !Target.consume_front(" ") ||
        Bytes > Rest.size() || Bytes % sizeof(Feature) != 0)
      return std::nullopt;
    Coverage Features(Bytes / sizeof(Feature));
    copy(Rest.take_front(Bytes), reinterpret_cast<char *>(Features.data()));
    if (any_of(Features,
               [](Feature Each) { return kindOf(Each) > FeatureKind::Block; }))
      return std::nullopt;
    if (Numbering == numberingOf(Target))
      Decoded.add(Target, Features);
    Encoded = Rest.drop_front(Bytes);
  }
  return Decoded;
}

Expected<ReachedSet> ReachedSet::load(StringRef Folder) {
  std::string Path = joinPath(Folder, ReachedFile);
  Expected<std::string> Bytes = readFile(Path, /*MaxBytes=*/1ULL << 30);
  if (!Bytes)
    return Bytes.takeError();
  if (std::optional<ReachedSet> Stored = decode(*Bytes))
    return std::move(*Stored);
  return createStringError(Path + ": is damaged");
}

} // namespace iselfuzz
