// Steers toward the functions that a patch touches, and counts how much of them
// was reached.

#pragma once

#include "target/coverage/Watch.h"
#include "triage/store/Review.h"

#include "llvm/ADT/DenseMap.h"

namespace iselfuzz {

class TouchedCode {
public:
  /// Has later compiles report their blocks of \p Functions. If it is told
  /// \p WhyNot, or cannot, they are only listed with the reason.
  void watch(ArrayRef<SourceFunction> Functions, std::string WhyNot = "");
  /// Lists a file of the patch in which no function is known.
  void addUnwatched(StringRef File);

  /// Counts the blocks among \p Reached, and says what that is worth: the more,
  /// the fewer programs have reached them.
  unsigned add(const Coverage &Reached);

  std::vector<TouchedFunction> reach() const;

private:
  std::vector<WatchedFunction> Watched;
  std::vector<TouchedFunction> Unwatched;
  /// How many programs have reached each block.
  DenseMap<Feature, uint64_t> Visits;
};

} // namespace iselfuzz
