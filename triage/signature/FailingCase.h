// A case, with all that it takes to make it fail again.

#pragma once

#include "oracles/judge/Judge.h"

namespace iselfuzz {

/// What the compiler before a patch made of a failing case.
struct BaselineResult {
  /// For a miscompile, on the input that failed. Compiled if it gave code that
  /// was not checked in the way that showed the failure.
  Verdict Result = Verdict::Inconclusive;
  bool IsRegression = false;
  /// What else there is to know, for people.
  std::string Note;
  std::string LLVMVersion;
  /// When it was tried, in seconds since 1970.
  int64_t Time = 0;

  /// Such as "LLVM 22.1.8 gives the right result".
  std::string describe() const;
  bool operator==(const BaselineResult &) const = default;
};

void mapFields(JSONFields &Fields, BaselineResult &Before);

struct FailingCase {
  TestCase Case;
  std::string Function = "f";
  TargetSpec Target;
  Selector Which = Selector::DAG;
  unsigned OptLevel = 2;
  /// How it failed.
  Judgement Seen;
  /// Set once it has been tried on a baseline.
  std::optional<BaselineResult> Before = std::nullopt;

  bool isRegression() const { return Before && Before->IsRegression; }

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

/// Adds "regression" and "baseline", if \p Failing was tried on a baseline.
void describeBaseline(const FailingCase &Failing, json::Object &Fields);

/// All but the case's text, which is a file of its own.
json::Value toJSON(const FailingCase &Failing);
bool fromJSON(const json::Value &Stored, FailingCase &Failing,
              json::Path Where);

} // namespace iselfuzz
