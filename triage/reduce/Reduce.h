// Makes a failing case small, and keeps it failing for the same cause.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

struct ReduceOptions {
  /// Reduction stops then, and when interrupted(), with the best case so far.
  Clock::time_point Deadline = Clock::time_point::max();
  /// Without llvm-reduce only our own passes run, which is far quicker.
  bool UseLlvmReduce = true;
  /// Without them only llvm-reduce shrinks the program. The flags and the input
  /// are simplified all the same.
  bool UseOwnPasses = true;
  /// The path of llvm-reduce. Empty for that of findLlvmReduce.
  std::string LlvmReduce;
  /// Told of each smaller case.
  function_ref<void(const FailingCase &)> OnProgress;
  /// For shrinkWhile: the test, in place of failing for the same cause.
  function_ref<bool(const FailingCase &)> IsInteresting;
};

struct Reduction {
  /// Judged with CompileMode::Thorough, unless it is the case that was given.
  FailingCase Best;
  /// False if the deadline or an interrupt cut it short.
  bool Complete = false;
  /// Why llvm-reduce was missing or did not finish, or "". That is no error:
  /// our own passes have run all the same.
  std::string Trouble;
};

/// The llvm-reduce of the linked LLVM's version.
Expected<std::string> findLlvmReduce();

/// Without a deadline, the same case always gives the same result. If the
/// baseline of \p TheJudge gets the case right, it gets the result right too.
Expected<Reduction> reduce(const FailingCase &Failing, Judge &TheJudge,
                           const ReduceOptions &Options = {});

/// Makes the program of \p Given, which need not fail, as small as our own
/// passes can while it \p IsInteresting.
Reduction shrinkWhile(const FailingCase &Given,
                      function_ref<bool(const FailingCase &)> IsInteresting,
                      Judge &TheJudge, Clock::time_point Deadline);

/// \p Failing with each of \p Operations, named as in shapeOf, replaced by a
/// fresh input, and judged with CompileMode::Quick. If that still fails, those
/// operations are not the cause.
/// Nothing if the case has none of them.
std::optional<FailingCase> withoutOperations(const FailingCase &Failing,
                                             ArrayRef<StringRef> Operations,
                                             Judge &TheJudge);

} // namespace iselfuzz
