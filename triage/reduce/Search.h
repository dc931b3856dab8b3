// The interestingness test, and the best case that has passed it.

#pragma once

#include "triage/reduce/Reduce.h"

#include "llvm/ADT/DenseSet.h"

namespace iselfuzz {

/// Whether \p Later may take the place of \p Earlier on one target and
/// selector. The causes must be equal, except that the blame for a miscompile
/// may grow more exact. It may never grow vaguer: that is how a rare bug would
/// give way to a frequent one.
bool keepsCause(const FailingCase &Earlier, const Judgement &Later);

/// How many inputs to look for when an edit may have changed what is computed.
inline constexpr unsigned FreshInputs = 32;

class Search {
public:
  Search(const FailingCase &Given, Judge &TheJudge,
         const ReduceOptions &Options)
      : TheJudge(TheJudge), Options(Options), Steps{Given} {}

  /// Finds the least mode that shows the failure. An error if none does.
  Error start();

  /// \p Candidate with its own judgement, if it fails as best() does. A
  /// miscompile is tried on the candidate's input, then on \p Inputs more.
  std::optional<FailingCase> test(const FailingCase &Candidate,
                                  unsigned Inputs);

  /// Makes \p Candidate the best case, if it is new and passes the test.
  bool attempt(const FailingCase &Candidate, unsigned Inputs);

  /// Makes \p Judged, which test() gave, the best case.
  void adopt(FailingCase Judged);

  /// Runs \p Attempts. To blame a wrong result takes many times as long as to
  /// see it, so only their last step is blamed. If its cause is another, this
  /// goes back and runs them again, and from then on each step is blamed.
  void blameOnceAfter(function_ref<void()> Attempts);

  /// Judges best() with CompileMode::Thorough. If it does not hold, goes back
  /// to a step that does and returns false; all later tests are then thorough.
  bool confirm();

  const FailingCase &best() const { return Steps.back(); }
  /// Whether the deadline has passed or the user has interrupted.
  bool isCutShort() const;
  /// The same, or too many compiles have run until they were killed.
  bool mustStop() const;

  Judge &TheJudge;
  const ReduceOptions &Options;

private:
  std::optional<FailingCase> judge(const FailingCase &Candidate,
                                   unsigned Inputs, CompileMode Mode);
  /// Drops steps, but not the first \p Sure, until the last holds in \p Mode.
  /// True if none was dropped.
  bool retreatUntilSound(size_t Sure, CompileMode Mode);

  /// Each case that has been the best, from the given one on.
  std::vector<FailingCase> Steps;
  /// How many of Steps need no more confirming.
  size_t Confirmed = 1;
  DenseSet<uint64_t> Tried;
  CompileMode StepMode = CompileMode::Quick;
  /// Whether steps now take over the blame of the one before, and whether that
  /// has ever proved wrong.
  bool PresumesBlame = false, HasStrayed = false;
  unsigned TimeOuts = 0;
  /// The shortest text so far, and how many others were adopted since.
  size_t LeastSize = SIZE_MAX;
  unsigned Detours = 0;
  /// Whether the given case is no miscompile, and has a defined input.
  bool StaysDefined = false;
};

} // namespace iselfuzz
