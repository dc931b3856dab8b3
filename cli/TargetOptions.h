// The options that say what to compile for, shared by the subcommands.

#pragma once

#include "cli/Command.h"
#include "target/profile/TargetChoice.h"

namespace iselfuzz {

/// --target, -mtriple, -mcpu and -mattr. Define one as a static object after
/// its Command.
class TargetFlags {
public:
  explicit TargetFlags(Command &Owner);

  /// Whether --target or -mtriple was given, which overrides a file's own.
  bool namesTarget() const;
  /// Whether any of the four was given.
  bool anyGiven() const;

  /// The default feature set of each target that was asked for. If none was,
  /// the one of \p FileTriple, and failing that the host's.
  Expected<std::vector<TargetSpec>> targets(StringRef FileTriple = {}) const;
  /// The same, where only one may be asked for.
  Expected<TargetSpec> target(StringRef FileTriple = {}) const;

  /// Every feature set of each target that was asked for. If none was, those of
  /// every installed profile.
  Expected<std::vector<std::vector<TargetSpec>>> featureSets() const;

private:
  TargetOverrides overrides() const;
  Expected<std::vector<std::vector<TargetSpec>>>
  choose(ArrayRef<std::string> Wanted, const TargetOverrides &Flags) const;

  cl::list<std::string> Names;
  cl::opt<std::string> TripleName, CPU;
  cl::list<std::string> Features;
};

} // namespace iselfuzz
