#include "target/arch/Architecture.h"

namespace iselfuzz {

extern constexpr Architecture HexagonArchitecture{
    .Matches =
        [](const Triple &Machine) {
          return Machine.getArch() == Triple::hexagon;
        },
    // The environments differ only in variadic calls, and no helper takes one.
    .CallingStandard = [](const Triple &,
                          ArrayRef<std::string>) { return StringRef(); },
    // With musl, Clang lowers it.
    .VaListWords = [](const Triple &) { return 0U; }};

} // namespace iselfuzz
