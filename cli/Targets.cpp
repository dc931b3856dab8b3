// iselfuzz targets

#include "cli/Command.h"
#include "target/profile/TargetChoice.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

static Expected<ExitStatus> listTargets();
static Command Targets("targets", "List the profiles and their feature sets",
                       listTargets);
static ValueOption<bool> Json(Targets, "json", cl::desc("Write JSON Lines"));

static StringRef howItRuns(const TargetSpec &Spec) {
  if (!Spec.isExecuted())
    return "compile only";
  if (Spec.Simulator)
    return "simulator";
  if (Spec.Emulator.empty())
    return "native";
  return Spec.Emulator[0] == "bash" ? sys::path::stem(Spec.Emulator.back())
                                    : StringRef(Spec.Emulator[0]);
}

static Expected<ExitStatus> listTargets() {
  auto Profiles = installedProfiles();
  if (!Profiles)
    return Profiles.takeError();
  for (const Profile &Installed : *Profiles) {
    auto Specs = chooseTargets(Installed.Name);
    if (!Specs)
      return Specs.takeError();
    for (const TargetSpec &Spec : *Specs) {
      std::string Line =
          formatv("{0,-19} {1,-34} {2,-17} {3}{4}", Spec.label(),
                  Spec.TripleName, howItRuns(Spec),
                  Spec.CPU.empty() ? "" : Spec.CPU + ' ', Spec.Features);
      if (Json)
        outs() << toJSON(Spec) << '\n';
      else
        outs() << StringRef(Line).rtrim() << '\n';
    }
  }
  return ExitStatus::NothingFound;
}

} // namespace iselfuzz
