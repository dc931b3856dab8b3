// Measures what a folder of cases reaches on one target.

#pragma once

#include "fuzzers/campaign/Reached.h"
#include "target/compile/CompileOptions.h"

namespace iselfuzz {

struct SurveyPlan {
  /// A file is compiled for each of these at each level, unless its name says
  /// for which. See Corpus.h.
  std::vector<TargetSpec> FeatureSets;
  std::vector<unsigned> Levels;
  std::vector<Selector> Selectors;
  unsigned Jobs = 1;
};

struct Survey {
  ReachedSet Reached;
  /// The files that reached something that none before them had, in order.
  std::vector<std::string> Contributors;
  uint64_t Unreadable = 0, Compiles = 0, FailedCompiles = 0;
};

/// Compiles \p Files, and runs nothing. A file that is no case for the target
/// goes to \p Warn. Only one survey at a time can run in a process.
Expected<Survey> surveyFiles(ArrayRef<std::string> Files,
                             const SurveyPlan &Plan,
                             function_ref<void(Error)> Warn);

/// The target's machine opcodes, by whether \p Found selected them.
struct OpcodeUse {
  std::vector<std::string> Selected, NeverSelected;
};
OpcodeUse opcodeUse(const ReachedSet &Found, const TargetSpec &Target);

struct CodeUse {
  uint64_t Blocks = 0, Functions = 0;
  /// Demangled and sorted.
  std::vector<std::string> NeverEntered;
};
Expected<CodeUse> codeUse(const ReachedSet &Found, const TargetSpec &Target);

} // namespace iselfuzz
