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

  /// Those that \p Judged, which is no finding, may be longer than. \p Change
  /// is how it differs from the baseline's code.
  static SmallVector<Yardstick, 2> yardsticksFor(const FailingCase &Judged,
                                                 CodeChange Change,
                                                 bool ComparesSelectors);

  /// Adds \p Case, whose judgement does not count, if it has more instructions
  /// or bytes than \p Against gives it. If so, returns the least case that
  /// grows in that way. Reduction stops at \p Deadline, or after ten seconds.
  std::optional<WorseCase> consider(const FailingCase &Case, Yardstick Against,
                                    Judge &TheJudge,
                                    Clock::time_point Deadline);

  /// The commonest first.
  std::vector<WorseCase> cases() const;

private:
  std::optional<WorseCase> countIfKnown(const WorseCase &New);

  mutable std::mutex Lock;
  std::vector<WorseCase> Cases;
};

} // namespace iselfuzz
