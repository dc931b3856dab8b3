// --baseline, shared by the subcommands that can review a patch.

#pragma once

#include "cli/Command.h"
#include "target/compile/Compiler.h"

namespace iselfuzz {

/// Define one as a static object after its Command.
class BaselineFlag {
public:
  explicit BaselineFlag(Command &Owner);

  bool isGiven() const { return Path.getNumOccurrences(); }

  /// Nothing unless it was given. Warns if it is built unlike \p Tested.
  Expected<std::optional<Toolchain>> toolchain(const Toolchain &Tested) const;

private:
  ValueOption<std::string> Path;
};

} // namespace iselfuzz
