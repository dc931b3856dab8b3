// The options that say what to compile for, shared by the subcommands.

#pragma once

#include "cli/Command.h"
#include "target/compile/CaseNote.h"

namespace iselfuzz {

/// --target, and llc's options from -mtriple on. Define one as a static object
/// after its Command.
class TargetFlags {
public:
  explicit TargetFlags(Command &Owner);

  /// Whether --target or -mtriple was given, which overrides a file's own.
  bool namesTarget() const;
  bool namesProfile() const { return !Names.empty(); }
  /// Whether --target picks a feature set, which overrides a function's own.
  bool namesFeatureSet() const;
  /// Whether a target or a processor was given.
  bool anyGiven() const;

  /// The default feature set of each target that was asked for. If none was,
  /// the one of \p FileTriple, and failing that the host's.
  Expected<std::vector<TargetSpec>> targets(StringRef FileTriple = {}) const;
  /// The same, but what \p Note says counts where the flags say nothing, unless
  /// they name another target.
  Expected<std::vector<TargetSpec>> targets(StringRef FileTriple,
                                            const CaseNote &Note) const;
  /// The same, where only one may be asked for.
  Expected<TargetSpec> target(StringRef FileTriple = {}) const;

  /// Every feature set of each target that was asked for. If none was, those of
  /// every installed profile.
  Expected<std::vector<std::vector<TargetSpec>>> featureSets() const;

  /// llc's options as they were given.
  TargetOverrides overrides() const;

private:
  Expected<std::vector<std::vector<TargetSpec>>>
  choose(ArrayRef<std::string> Wanted, const TargetOverrides &Flags) const;

  ListOption<std::string> Names;
  ValueOption<std::string> TripleName, Arch, CPU;
  ListOption<std::string> Features, LlcOptions;
};

} // namespace iselfuzz
