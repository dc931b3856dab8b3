#include "target/arch/Architecture.h"
#include "target/arch/webassembly/host/Node.h"

namespace iselfuzz {

extern constexpr Architecture WebAssemblyArchitecture{
    .Matches = [](const Triple &Machine) { return Machine.isWasm(); },
    .StartRunner = startNode,
    .Models =
        [](const Triple &) {
          return std::vector<StringRef>{"-relocation-model=pic"};
        }};

} // namespace iselfuzz
