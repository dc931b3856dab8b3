#include "target/arch/Architecture.h"
#include "target/exec/BoardRunner.h"
#include "target/exec/Tools.h"

namespace iselfuzz {

static Expected<std::unique_ptr<Runner>> startMspdebug(const TargetSpec &Spec) {
  TargetSpec Found = Spec;
  if (Error Lack = findTool(Spec.Emulator[0], Spec).moveInto(Found.Emulator[0]))
    return Lack;
  return startBoard(Found);
}

extern constexpr Architecture MSP430Architecture{
    .Matches =
        [](const Triple &Machine) {
          return Machine.getArch() == Triple::msp430;
        },
    .CallingStandard = [](const Triple &,
                          ArrayRef<std::string>) { return StringRef(); },
    .StartRunner = startMspdebug};

} // namespace iselfuzz
