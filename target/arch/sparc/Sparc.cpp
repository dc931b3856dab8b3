#include "target/arch/Architecture.h"

namespace iselfuzz {

extern constexpr Architecture SparcArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isSPARC(); },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic"};
    }};

} // namespace iselfuzz
