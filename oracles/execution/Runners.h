// The runners that one thread keeps going.

#pragma once

#include "target/compile/Compiler.h"
#include "target/exec/Runner.h"

#include <map>

namespace iselfuzz {

class Runners {
public:
  explicit Runners(Compiler &Tools) : Tools(Tools) {}

  /// That of \p Target with vectors of \p VScale, or 0 for the least. Starts it
  /// if need be. The error names what it lacks.
  Expected<Runner &> get(const TargetSpec &Target, unsigned VScale = 0);

private:
  Compiler &Tools;
  std::map<std::string, std::unique_ptr<Runner>> Started;
};

} // namespace iselfuzz
