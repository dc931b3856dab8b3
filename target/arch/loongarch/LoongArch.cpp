#include "target/arch/Architecture.h"

namespace iselfuzz {

extern constexpr Architecture LoongArchArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isLoongArch(); },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic", "-code-model=medium"};
    }};

} // namespace iselfuzz
