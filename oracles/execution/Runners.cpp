#include "oracles/execution/Runners.h"

#include "oracles/execution/SimulatorCheck.h"
#include "target/exec/ProcessRunner.h"
#include "target/exec/Simulator.h"
#include "target/profile/Emulator.h"

#include "llvm/ADT/StringExtras.h"

namespace iselfuzz {

Expected<Runner &> Runners::get(const TargetSpec &Target, unsigned VScale) {
  std::unique_ptr<Runner> &Known =
      Started[Target.Runner + ' ' + join(emulatorAt(Target, VScale), " ") +
              join(Target.Simulator.Command, " ")];
  if (Known)
    return *Known;
  TargetSpec Spec = Target;
  if (Stepping)
    Spec.Emulator.insert(Spec.Emulator.begin() + 1, SteppingOption.str());
  Expected<std::unique_ptr<Runner>> New =
      Target.Simulator ? startSimulator(Target.Simulator)
                       : startProcessRunner(Spec, VScale);
  if (!New)
    return New.takeError();
  if (Target.Simulator)
    if (Error Failure = checkSimulator(Target, Tools, **New))
      return Failure;
  Known = std::move(*New);
  return *Known;
}

} // namespace iselfuzz
