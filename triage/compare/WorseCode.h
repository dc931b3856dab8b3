// Collects the cases whose code grew: reduced, and one for each way of growing.

#pragma once

#include "triage/compare/Baseline.h"
#include "triage/store/Review.h"

#include <mutex>

namespace iselfuzz {

/// Threads share one, each with its own judge.
class WorseCode {
public:
  /// Further ways of growing are left out.
  static constexpr size_t Capacity = 100;

  /// Nobody asks for short code at -O0.
  static bool mattersAt(unsigned OptLevel) { return OptLevel > 0; }

  /// Adds \p Case, whose judgement does not count, if it has more instructions
  /// or bytes than \p Against gives it, and says whether it has. Reduction
  /// stops at \p Deadline.
  bool consider(const FailingCase &Case, Yardstick Against, Judge &TheJudge,
                Clock::time_point Deadline);

  /// The commonest first.
  std::vector<WorseCase> cases() const;

private:
  bool countIfKnown(const WorseCase &New);

  mutable std::mutex Lock;
  std::vector<WorseCase> Cases;
};

} // namespace iselfuzz
