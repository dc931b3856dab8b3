// For each feature, the smallest kept program that reached it: its witness.

#pragma once

#include "target/coverage/Coverage.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <memory>

namespace iselfuzz {

/// Each entry is the least of all that were offered for its feature, so neither
/// order nor repetition matters.
class Witnesses {
public:
  /// Makes the program \p Name the witness of those of \p Reached that have
  /// none, or a larger one.
  void offer(StringRef Name, uint64_t Bytes, ArrayRef<Feature> Reached);
  void add(const Witnesses &More);

  /// Forgets the programs that are \p Gone, except where one has beaten a
  /// witness of \p Rivals, which would win if it were added again.
  void forget(function_ref<bool(StringRef Name)> Gone, const Witnesses &Rivals);

  /// By name, what the features of each witness are worth together.
  StringMap<uint64_t> worths() const;
  bool empty() const { return ByFeature.empty(); }

  std::string encode() const;
  /// Leaves out the features that another build has numbered, as ReachedSet
  /// does. Nothing if \p Encoded is damaged.
  static std::optional<Witnesses> decode(StringRef Encoded);

private:
  struct Program {
    uint64_t Bytes = 0;
    std::string Name;

    auto operator<=>(const Program &) const = default;
  };
  using SharedProgram = std::shared_ptr<const Program>;

  void offer(const SharedProgram &Rival, Feature Reached);

  DenseMap<Feature, SharedProgram> ByFeature;
};

} // namespace iselfuzz
