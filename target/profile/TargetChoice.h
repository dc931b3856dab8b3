// Turns --target, -mtriple, -mcpu and -mattr into targets.

#pragma once

#include "target/profile/Profile.h"

namespace iselfuzz {

/// llc's flags. Each one that is set takes the place of the profile's value.
struct TargetOverrides {
  std::optional<std::string> TripleName, CPU, Features;
  /// -march, which changes the architecture in the triple.
  std::string Arch;
  /// All others, each as "-name" or "-name=value".
  std::vector<std::string> LlcOptions;
};

/// Every feature set that \p Name stands for, the default first. \p Name is a
/// profile's name or path, with ":SET" to pick one set. If it is empty, the
/// triple of \p Overrides or else the host's is taken as llc would take it, and
/// a profile of that architecture, if any, says how to run the code.
Expected<std::vector<TargetSpec>>
chooseTargets(StringRef Name, const TargetOverrides &Overrides = {});

/// The first of chooseTargets.
Expected<TargetSpec> chooseTarget(StringRef Name,
                                  const TargetOverrides &Overrides = {});

/// \p Old with another processor or other options, and the ABI and the runner
/// that follow from them.
Expected<TargetSpec> retarget(const TargetSpec &Old, StringRef CPU,
                              StringRef Features,
                              ArrayRef<std::string> LlcOptions);

} // namespace iselfuzz
