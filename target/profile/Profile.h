// A profile file: all that we know of one target. See
// docs/reference/profiles.md.

#pragma once

#include "target/profile/TargetSpec.h"

namespace iselfuzz {

struct Profile {
  struct FeatureSet {
    std::string Name, CPU, Features;
    std::vector<std::string> LlcOptions;
  };

  /// A way of passing values, and the runner whose helpers follow it.
  struct Convention {
    /// For -target-abi. Empty where the triple has only one.
    std::string ABI;
    /// The features under which code uses it, such as "+sse2,-soft-float".
    std::string Needs;
    /// One that comes with iselfuzz. If empty, one is built with the next two.
    std::string Runner;
    std::vector<std::string> ClangFlags, Linker;
    /// In place of the profile's.
    std::vector<std::string> Emulator;
    /// What code must be compiled with in order to run.
    std::string Features;
    std::vector<std::string> LlcOptions;
    /// See TargetSemantics.
    bool HasExcessPrecision = false, RoundsDynamically = false;
  };

  /// How a program calls Linux, on an architecture that iselfuzz does not know.
  struct SystemCall {
    std::string Instruction;
    /// The names of registers. The result is in the first argument's.
    std::string Number;
    std::vector<std::string> Arguments;
  };

  std::string Name;
  std::string TripleName;
  /// The first is the default.
  std::vector<FeatureSet> FeatureSets;
  /// The first whose needs are met applies. With none, and with no emulator,
  /// code is not run.
  std::vector<Convention> Conventions;
  std::vector<std::string> Emulator;
  std::optional<SystemCall> KernelEntry;
  /// Features that the emulator lacks or gets wrong. Code that may use one
  /// runs natively or not at all.
  std::vector<std::string> EmulatorLacks;
  /// Features that QEMU has if its -cpu takes a property of the same name.
  std::vector<std::string> EmulatorSwitches;
  /// Features whose instructions the emulator either has or traps on.
  std::vector<std::string> EmulatorMayLack;
  std::vector<EmulatorDoubt> EmulatorDoubts;
  /// Takes the place of the conventions and the emulator.
  SimulatorSpec Simulator;
  TargetSemantics Semantics;
  /// See TargetSpec for these three.
  ProgramLimits Limits;
  std::vector<Selector> Selectors;
  std::vector<std::string> Refusals;
  /// Whether a campaign takes it only when it is named.
  bool OnRequest = false;
  /// The file that it was read from, if any.
  std::string Path;
};

/// A mistake is an error with the file and the line.
Expected<Profile> readProfile(StringRef Path);

/// The profiles that come with the program, by name.
Expected<std::vector<Profile>> installedProfiles();

/// What \p Backend, such as "BPF", does not support by design, as a profile
/// for any of its triples. Empty if we know of nothing.
Expected<Profile> backendNotes(StringRef Backend);

} // namespace iselfuzz
