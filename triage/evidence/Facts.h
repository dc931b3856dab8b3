// All that is gathered about a finding before its documents are written.

#pragma once

#include "oracles/stages/PassCheck.h"
#include "triage/evidence/Driver.h"
#include "triage/store/Finding.h"

namespace iselfuzz {

/// What could not be found out is left empty.
struct Facts {
  const Finding &Found;
  /// The best case, in the form that the toolchain reads.
  FailingCase Failing;
  /// Its name in the folder.
  std::string File;
  /// The case for the oldest llc, since a bisection goes back in time.
  std::string OlderIR;
  Toolchain Tools;
  /// As LLVM's source tree names it, such as "AArch64".
  std::string Backend;
  /// Whether llc is given -verify-machineinstrs. Some backends declare that
  /// they never pass it, and that would hide any other failure.
  bool Verifies = true;
  /// What the other selector makes of the case, on the same input.
  std::optional<Judgement> Other;

  /// The rest is for a miscompile. The assembly has no comments.
  std::string Assembly, OtherAssembly;
  std::optional<PassFault> Fault;
  std::optional<Driver> Program;
  /// Why there is neither a program nor a fault to show the bug with.
  std::string Obstacle;

  bool isMiscompile() const {
    return Failing.Seen.verdict() == Verdict::Miscompile;
  }
  Selector otherSelector() const {
    return Failing.Which == Selector::DAG ? Selector::GlobalISel
                                          : Selector::DAG;
  }
  /// One line, such as "llc crashes: SIGSEGV".
  std::string claim() const;
};

Facts gatherFacts(const Finding &Found, Judge &TheJudge);

} // namespace iselfuzz
