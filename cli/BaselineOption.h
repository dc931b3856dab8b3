// The options that name something to compare with.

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

struct CompareSelectorsFlag : ValueOption<bool> {
  explicit CompareSelectorsFlag(Command &Owner)
      : ValueOption<bool>(Owner, "compare-selectors",
                          cl::desc("Report where GlobalISel's code is longer "
                                   "than SelectionDAG's")) {}
};

} // namespace iselfuzz
