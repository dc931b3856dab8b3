// What the mutators of IR and of MIR are asked for. They run in a worker.

#pragma once

#include "fuzzers/focus/Computations.h"
#include "fuzzers/mutate/Mutator.h"
#include "support/Random.h"

namespace iselfuzz {

struct MutationTask {
  const TargetSpec &Target;
  StringRef Parent;
  /// Empty for none.
  StringRef Donor;
  uint64_t Seed = 0;
  size_t MaxBytes = 0;
  unsigned LLVMVersion = ~0U;
  /// Whether to delete and do nothing else.
  bool Shrinks = false;
  const Theme *Keeps = nullptr;
  Focus Holds = {};
  ArrayRef<int64_t> Constants = {};
};

/// Nothing if the parent is invalid, or if no valid mutant of it fits.
std::optional<Mutant> mutateIR(const MutationTask &Task);
std::optional<Mutant> mutateMIR(const MutationTask &Task);

/// See adoptCase.
Expected<Program> adoptIR(StringRef Text, const TargetSpec &Target);
Expected<Program> adoptMIR(StringRef Text, const TargetSpec &Target);

/// What a case computes once it is adopted.
Expected<std::vector<Computation>> surveyIR(StringRef Text,
                                            const TargetSpec &Target);
Expected<std::vector<Computation>> surveyMIR(StringRef Text,
                                             const TargetSpec &Target);

} // namespace iselfuzz
