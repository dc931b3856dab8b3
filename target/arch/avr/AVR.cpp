#include "target/arch/Architecture.h"
#include "target/exec/BoardRunner.h"

namespace iselfuzz {

extern constexpr Architecture AVRArchitecture{
    .Matches =
        [](const Triple &Machine) { return Machine.getArch() == Triple::avr; },
    .CallingStandard = [](const Triple &,
                          ArrayRef<std::string>) { return StringRef(); },
    .StartRunner = startBoard,
    .DefaultCPU = [](const Triple &) { return StringRef("avr2"); }};

} // namespace iselfuzz
