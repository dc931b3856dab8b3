// Holds the compiler under test to the one before a patch.

#pragma once

#include "triage/signature/FailingCase.h"
#include "triage/store/Review.h"

namespace iselfuzz {

/// Sets \p Failing's Before, if \p TheJudge has a baseline. It is a regression
/// if the baseline does better: wrong code is the worst, then a crash, a hang
/// or a verifier error, and then no code. Only a breakdown is an error.
Error tryOnBaseline(FailingCase &Failing, Judge &TheJudge, CompileMode Mode);

/// The same in full, for a case that users will see. A wrong result is no
/// regression if the baseline goes wrong about as readily on other inputs.
Error confirmOnBaseline(FailingCase &Failing, Judge &TheJudge);

/// What some code is measured against.
enum class Yardstick { Baseline, SelectionDAG };
inline ArrayRef<StringLiteral> namesOf(Yardstick) {
  static constexpr StringLiteral Names[] = {"baseline", "dag"};
  return Names;
}

/// What the compiler of \p TheJudge makes of \p Tested. Nothing if it cannot be
/// given the case, or breaks down.
std::optional<CompileResult> compileOwn(const Subject &Tested,
                                        const CompileOptions &Options,
                                        Judge &TheJudge);

/// The same for the yardstick. \p Function is the one under test.
std::optional<CompileResult>
compileYardstick(const Subject &Tested, StringRef Function,
                 CompileOptions Options, Yardstick Against, Judge &TheJudge);

struct CodeChange {
  /// False if a compile ran out of time, or the case could not be read.
  bool IsKnown = false;
  bool Differs = false;
  /// Whether both gave code, and by how many bytes it grew.
  bool HasCode = false;
  int64_t Growth = 0;
};

/// One program's counts, given its changes under each selector.
ChangeTally tallyOf(ArrayRef<CodeChange> Changes);

/// How \p Own, which \p Options made of \p Tested, differs from the baseline's
/// code. If it is null, that compile is done here.
CodeChange compareCode(const Subject &Tested, StringRef Function,
                       const CompileOptions &Options, const CompileResult *Own,
                       Judge &TheJudge);

/// The same for a case with all that it takes to compile it.
CodeChange compareWithBaseline(const FailingCase &Case, Judge &TheJudge);

} // namespace iselfuzz
