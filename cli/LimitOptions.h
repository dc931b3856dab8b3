// The options that say what programs hold, shared by `run` and `gen`.

#pragma once

#include "cli/Command.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// --focus, --only and --leave-out. Define one as a static object after its
/// Command.
class LimitFlags {
public:
  explicit LimitFlags(Command &Owner);

  /// Checks the words of all three, and adds the limits to the profile's in
  /// \p Targets, which has each target's feature sets.
  Error applyTo(MutableArrayRef<std::vector<TargetSpec>> Targets) const;

  std::vector<std::string> focus() const;
  /// The same for the same words in any order, and empty if there are none.
  std::string key() const;

private:
  Error checkWords() const;

  ListOption<std::string> Focused, Only, LeaveOut;
};

} // namespace iselfuzz
