// What a call of llc in a test says about code generation.

#pragma once

#include "target/compile/LitScript.h"
#include "target/profile/TargetChoice.h"

namespace iselfuzz {

struct LlcCall {
  /// Without the options that only shape output, and any that may name a file.
  TargetOverrides Flags;
  unsigned OptLevel = 2;
  /// -global-isel, -fast-isel and -verify-machineinstrs, where they are given.
  std::optional<bool> GlobalISel, FastISel, Verifies;
  /// Whether -global-isel-abort allows a fallback, where it is given.
  std::optional<bool> FallsBack;
  /// Whether it leaves out the first passes, and whether the last.
  bool StartsLate = false, StopsEarly = false;
  /// The scripts of sed that the test goes through on its way to llc, in order.
  std::vector<std::string> SedScripts;

  /// Nothing if \p Pipeline has no llc. An error says why its llc does not
  /// simply compile the test, %s.
  static Expected<std::optional<LlcCall>> read(const ShellPipeline &Pipeline);
};

} // namespace iselfuzz
