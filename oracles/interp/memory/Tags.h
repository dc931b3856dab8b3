// What !tbaa, !alias.scope and !noalias promise: that accesses do not overlap.

#pragma once

#include "oracles/interp/RunState.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Metadata.h"

namespace iselfuzz::interp {

class TagHistory {
public:
  explicit TagHistory(RunState &Run) : Run(Run) {}

  /// Notes an access, and returns whether it keeps the promises so far.
  bool admit(const AAMDNodes &Tags, bool IsWrite, const Provenance &Where,
             uint64_t Size);

  /// From here on the scopes are new ones, as in a second call of an inlined
  /// function.
  void forgetScopes();
  /// Likewise, if no access had a scope since this was last called.
  void forgetIdleScopes();

private:
  static constexpr uint64_t PageSize = 64;
  static constexpr uint32_t Broken = UINT32_MAX;

  using Tagged = std::pair<AAMDNodes, unsigned /*IsWrite*/>;
  /// For each byte, an index into Sets. A page goes by its object and number.
  using Pages =
      DenseMap<std::pair<uint32_t, uint64_t>, std::array<uint32_t, PageSize>>;

  bool note(Pages &Bytes, const Tagged &New, const Provenance &Where,
            uint64_t Size);
  /// The set that is \p Set with \p New, or Broken.
  uint32_t grow(uint32_t Set, const Tagged &New);

  RunState &Run;
  Pages ByType, ByScope;
  bool UsedScope = false;
  /// The accesses that some byte has met. The first set is empty.
  SmallVector<SmallVector<Tagged, 0>, 1> Sets{1};
  DenseMap<std::pair<uint32_t, Tagged>, uint32_t> Grown;
};

} // namespace iselfuzz::interp
