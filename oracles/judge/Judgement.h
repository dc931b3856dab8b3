// What became of one function under one selector.

#pragma once

#include "target/compile/CompileFailure.h"
#include "target/coverage/Coverage.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace iselfuzz {

/// The findings come first, worst first.
enum class Verdict {
  Miscompile,
  Crash,
  Hang,
  Verifier,
  SelectionFailure,
  /// The code ran, and agreed with the reference.
  Pass,
  /// It compiled and verified, and was not run.
  Compiled,
  Inconclusive,
};

inline constexpr StringLiteral VerdictNames[] = {
    "miscompile",        "crash", "hang",     "verifier",
    "selection-failure", "pass",  "compiled", "inconclusive"};

inline StringRef verdictName(Verdict Which) {
  return VerdictNames[static_cast<int>(Which)];
}

inline std::optional<Verdict> verdictNamed(StringRef Name) {
  for (auto [Index, Known] : enumerate(VerdictNames))
    if (Name == Known)
      return static_cast<Verdict>(Index);
  return std::nullopt;
}

inline bool isFinding(Verdict Which) { return Which < Verdict::Pass; }

/// Whether nothing was wrong, as far as the target lets it be checked.
inline bool isClean(Verdict Which) {
  return Which == Verdict::Pass || Which == Verdict::Compiled;
}

/// An input on which the code and the reference differ.
struct Mismatch {
  /// As --args takes it.
  std::string Input;
  std::string Expected, Actual;
};

/// The culprit if the selectors pass a function's values differently.
inline constexpr StringLiteral ConventionCulprit = "calling convention";

struct Judgement {
  Verdict Result = Verdict::Inconclusive;
  /// Whether the compiler gave code.
  bool Compiled = false;
  /// How many inputs were run and compared. A miscompile is on the last.
  unsigned Executed = 0;
  /// How many inputs were left out as the reference could not finish them.
  unsigned Dropped = 0;
  /// If the code agreed: its blocks, and how many of them no input reached.
  unsigned Blocks = 0, UnreachedBlocks = 0;
  /// The compiler's message, or why nothing or not all was compared.
  std::string Reason;
  /// Set for a crash, a hang, a verifier error and a selection failure.
  std::optional<CompileFailure> Failure;
  /// For any finding. See shapeOf, and operationsOf, which is not stored.
  std::string Shape;
  std::set<std::string> Operations;

  /// These five are for a miscompile.
  std::optional<Mismatch> Difference;
  /// The first pass that changed the meaning, where that is known.
  std::string Pass;
  /// What that pass got wrong, such as "G_CTLZ s35", where that is known.
  std::string Culprit;
  /// Failing that, the generic opcodes that reduction could not do without:
  /// those of a MIR case, or the legal ones that the instruction selector gets
  /// wrong.
  std::string Core;
  /// Whether reduction found that another target, or the other selector, gets
  /// the same case wrong for the same reason.
  bool OnAnyTarget = false, OnAnySelector = false;

  /// Whether FastISel was asked for, and this finding is SelectionDAG's own.
  bool InFallback = false;

  /// The opcode that ended the pass-by-pass check before its time, if any.
  std::string UnknownOpcode;
  /// Whether the pass-by-pass check compared anything.
  bool PassesChecked = false;
  /// What the compile reached, if probes were asked for.
  Coverage Reached;
};

} // namespace iselfuzz
