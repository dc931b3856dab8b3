// The runners that one thread keeps going.

#pragma once

#include "target/compile/Compiler.h"
#include "target/exec/Runner.h"

#include <map>

namespace iselfuzz {

class Runners {
public:
  /// With \p Stepping, their emulator gets SteppingOption.
  explicit Runners(Compiler &Tools, bool Stepping = false)
      : Tools(Tools), Stepping(Stepping) {}

  /// That of \p Target with vectors of \p VScale, or 0 for the least. Starts it
  /// if need be. The error names what it lacks.
  Expected<Runner &> get(const TargetSpec &Target, unsigned VScale = 0);

private:
  Compiler &Tools;
  const bool Stepping;
  std::map<std::string, std::unique_ptr<Runner>> Started;
};

} // namespace iselfuzz
