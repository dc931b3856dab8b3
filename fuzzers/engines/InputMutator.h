// The campaign's mutators, for inputs that carry their target and level.

#pragma once

#include "fuzzers/engines/EngineInput.h"
#include "support/Random.h"

namespace iselfuzz {

/// Takes any bytes. The same arguments give the same result, which is empty if
/// none was found.
class InputMutator {
public:
  explicit InputMutator(const EnginePlan &Plan) : Plan(Plan) {}

  std::string makeFresh(uint64_t Seed);

  /// A valid input of at most \p MaxBytes: a mutant of \p Parent, with a part
  /// of \p Donor if there is one, or now and then a fresh program.
  std::string mutate(StringRef Parent, StringRef Donor, uint64_t Seed,
                     size_t MaxBytes);

  /// A valid input that is shorter than \p Parent.
  std::string shrink(StringRef Parent, uint64_t Seed);

private:
  EngineInput blankInput(Random &Dice) const;
  std::string edit(EngineInput Input, const TestCase *Donor, Random &Dice,
                   size_t MaxBytes);

  const EnginePlan &Plan;
  /// Not the judge's, which a compile may take down.
  Worker Host;
};

} // namespace iselfuzz
