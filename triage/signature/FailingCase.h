// A case, with all that it takes to make it fail again.

#pragma once

#include "oracles/judge/Judge.h"

namespace iselfuzz {

struct FailingCase {
  TestCase Case;
  std::string Function = "f";
  TargetSpec Target;
  Selector Which = Selector::DAG;
  unsigned OptLevel = 2;
  /// How it failed.
  Judgement Seen;

  CompileOptions options() const { return {Target, OptLevel, Which}; }

  /// The stock llc command for the case in \p File.
  std::vector<std::string> llcCommand(StringRef File) const;

  /// The case as a file on which `check` fails as it is, given the selector and
  /// the level: comments carry the target and the input.
  std::string fileText() const;

  /// Judges the case again: first on the input that failed, if it still fits,
  /// and then on \p Inputs others.
  Expected<Judgement> retry(Judge &TheJudge, CompileMode Mode,
                            unsigned Inputs = 16) const;

  /// Completes the blame for a miscompile. See Judge::inquire.
  void inquire(Judge &TheJudge);
};

/// \p Seen with the case that \p Which compiled: for MIR under SelectionDAG,
/// that is its lifted twin.
FailingCase recordJudgement(const Subject &Tested, StringRef Function,
                            Selector Which, unsigned OptLevel, Judgement Seen);

/// The instructions of \p Case's functions, leaving out returns and, in MIR,
/// copies from and to physical registers.
unsigned countInstructions(const TestCase &Case);

/// The fields that tell \p Seen, for --json and for stored findings.
json::Object describeJudgement(const Judgement &Seen);

/// All but the case's text, which is a file of its own.
json::Value toJSON(const FailingCase &Failing);
bool fromJSON(const json::Value &Stored, FailingCase &Failing,
              json::Path Where);

} // namespace iselfuzz
