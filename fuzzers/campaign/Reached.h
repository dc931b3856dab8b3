// All that the runs of a campaign folder have reached.

#pragma once

#include "target/coverage/Coverage.h"

#include "llvm/ADT/DenseSet.h"

#include <array>
#include <map>

namespace iselfuzz {

/// Where in a campaign's folder the set is kept.
inline constexpr StringLiteral ReachedFile = "guidance/reached";

/// How much a program gains by being the first to reach \p Reached.
unsigned worthOfFeature(Feature Reached);

/// Stands for all that the numbering of \p Target's features depends on. Blocks
/// are those of the target "".
std::string numberingOf(StringRef Target);

class ReachedSet {
public:
  /// Adds what a compile for \p Target reached. Returns how much that was
  /// worth: 0 if nothing was new.
  unsigned add(StringRef Target, const Coverage &Reached);
  void add(const ReachedSet &More);

  /// By FeatureKindNames, over all targets.
  std::map<std::string, uint64_t> counts() const;
  /// The features of \p Kind that \p Target has reached.
  Coverage features(StringRef Target, FeatureKind Kind) const;
  /// The names of the targets that have reached anything.
  std::vector<std::string> targets() const;

  std::string encode() const;
  /// Leaves out what another build of LLVM or of this program has reached,
  /// which is numbered differently. Nothing if \p Encoded is damaged.
  static std::optional<ReachedSet> decode(StringRef Encoded);
  /// Decodes the ReachedFile of the campaign in \p Folder.
  static Expected<ReachedSet> load(StringRef Folder);

private:
  /// Blocks are under "": most are shared by the targets.
  std::map<std::string, DenseSet<Feature>, std::less<>> ByTarget;
  std::array<uint64_t, std::size(FeatureKindNames)> Counts{};
};

} // namespace iselfuzz
