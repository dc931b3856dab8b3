#include "target/coverage/Coverage.h"

#include "llvm/ADT/STLExtras.h"

namespace iselfuzz {

void addCoverage(Coverage &Reached, ArrayRef<Feature> More) {
  append_range(Reached, More);
  sort(Reached);
  Reached.erase(unique(Reached), Reached.end());
}

} // namespace iselfuzz
