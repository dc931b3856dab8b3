#include "target/arch/Architecture.h"

namespace iselfuzz {

// The list is made by cmake/Architectures.cmake.
extern const Architecture ISELFUZZ_ARCHITECTURES;

const Architecture &architectureOf(const Triple &Machine) {
  static const Architecture Known[] = {ISELFUZZ_ARCHITECTURES}, Other;
  for (const Architecture &Each : Known)
    if ((Machine.*Each.Matches)())
      return Each;
  return Other;
}

} // namespace iselfuzz
