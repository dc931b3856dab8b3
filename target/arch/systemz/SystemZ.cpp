#include "target/arch/Architecture.h"

namespace iselfuzz {

extern constexpr Architecture SystemZArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isSystemZ(); },
    // Clang lowers it.
    .VaListWords = [](const Triple &) { return 0U; },
    .Conventions = [](const Triple &) -> std::vector<CallingConv::ID> {
      return {CallingConv::Swift};
    },
    .Models = [](const Triple &) -> std::vector<StringRef> {
      return {"-relocation-model=pic", "-code-model=large"};
    }};

} // namespace iselfuzz
