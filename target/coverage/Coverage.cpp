#include "target/coverage/Coverage.h"

#include "llvm/ADT/STLExtras.h"

namespace iselfuzz {

void addCoverage(Coverage &Reached, ArrayRef<Feature> More) {
  append_range(Reached, More);
  sort(Reached);
  Reached.erase(unique(Reached), Reached.end());
}

std::string encodeCoverage(const Coverage &Reached) {
  return {reinterpret_cast<const char *>(Reached.data()),
          Reached.size() * sizeof(Feature)};
}

Coverage decodeCoverage(StringRef Encoded) {
  Coverage Reached(Encoded.size() / sizeof(Feature));
  copy(Encoded, reinterpret_cast<char *>(Reached.data()));
  return Reached;
}

} // namespace iselfuzz
