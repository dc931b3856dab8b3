// What a fuzz target is asked to test. See docs/reference/engines.md.

#pragma once

#include "fuzzers/focus/FocusWord.h"
#include "triage/store/KnownFailures.h"

namespace iselfuzz {

/// Names the folder through which `iselfuzz run` talks to its fuzz targets.
inline constexpr StringLiteral ExchangeVariable = "ISELFUZZ_EXCHANGE";

struct EnginePlan {
  /// The feature sets of all targets. The first is the default.
  std::vector<TargetSpec> Targets;
  std::vector<Selector> Selectors;
  /// A level that is listed twice is chosen twice as often.
  std::vector<unsigned> Levels;
  /// The kinds of fresh programs.
  std::vector<CaseKind> Kinds;
  /// For each of Targets, or for none, what its mutants hold.
  std::vector<Focus> Holds;
  Probing Probes = Probing::Blocks;

  /// Set under `iselfuzz run`, which takes all findings, so that none aborts.
  std::string ExchangeFolder;
  std::vector<Verdict> AbortOn;
  KnownFailures Known;
};

/// The plan that the environment gives, and for the rest \p ProgramPath, such
/// as "iselfuzz-afl--aarch64-gisel". Code that this machine cannot run is left
/// to the pass-by-pass check, with a warning.
Expected<EnginePlan> readEnginePlan(StringRef ProgramPath);

/// Stores \p Plan in its ExchangeFolder, where readEnginePlan finds it.
Error writeEnginePlan(const EnginePlan &Plan);

} // namespace iselfuzz
