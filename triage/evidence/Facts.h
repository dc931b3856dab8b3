// All that is gathered about a finding before its documents are written.

#pragma once

#include "oracles/stages/PassCheck.h"
#include "target/compile/Code.h"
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

  /// Links to reports of bugs with the same signature.
  std::vector<std::string> Upstream;

  /// The rest is for a miscompile. The assembly has no comments.
  std::string Assembly, OtherAssembly;
  /// The first as llc prints it, and what starts a comment there.
  std::string CommentedAssembly, Comment;
  std::optional<PassFault> Fault;
  /// For a MIR case, its body as llc prints it after the pass of that fault.
  std::string StoppedMIR;
  std::optional<Driver> Program;
  /// Why stock tools cannot show the bug.
  std::string Obstacle;

  bool isMiscompile() const {
    return Failing.Seen.verdict() == Verdict::Miscompile;
  }
  /// Whether running the code is what showed the miscompile.
  bool wasRun() const { return Failing.Seen.Executed > 0; }
  Selector otherSelector() const {
    return Failing.Which == Selector::DAG ? Selector::GlobalISel
                                          : Selector::DAG;
  }
  /// One line, such as "llc crashes: SIGSEGV".
  std::string claim() const;
};

Facts gatherFacts(const Finding &Found, Judge &TheJudge);

} // namespace iselfuzz
