// What became of one function under one selector.

#pragma once

#include "support/JSONFields.h"
#include "target/compile/CompileFailure.h"
#include "target/coverage/Coverage.h"

#include <set>
#include <variant>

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

inline ArrayRef<StringLiteral> namesOf(Verdict) {
  static constexpr StringLiteral Names[] = {
      "miscompile",        "crash", "hang",     "verifier",
      "selection-failure", "pass",  "compiled", "inconclusive"};
  return Names;
}

inline bool isFinding(Verdict Which) { return Which < Verdict::Pass; }

/// Whether nothing was wrong, as far as the target lets it be checked.
inline bool isClean(Verdict Which) {
  return Which == Verdict::Pass || Which == Verdict::Compiled;
}

/// The code ran, and refined the reference on every input.
struct Agreement {
  /// The module's blocks, and how many of them no input reached.
  unsigned Blocks = 0, UnreachedBlocks = 0;
  /// Whether it agreed only when called by code of its own selector.
  bool NeededOwnCaller = false;
};

enum class Symptom {
  WrongResult,
  WrongMemory,
  Fault,
  NoReturn,
  /// A volatile or atomic access is not made as the program says.
  WrongAccess,
};

/// The culprit if the selectors pass a function's values differently.
inline constexpr StringLiteral ConventionCulprit = "calling convention";

/// The code and the reference differ on an input.
struct Miscompile {
  /// As --args takes it.
  std::string Input;
  std::string Expected, Actual;
  /// Not stored.
  Symptom Shows = Symptom::WrongResult;
  Blame Blamed;
  /// What goes wrong, as the end of a title: "loses the sign of zero".
  std::string Effect = {};
  /// The bits beside the arguments without which the code is right, or "".
  std::string Garbage = {};
  /// Whether the code was not run, and each wrong bit depends on bits that a
  /// step left open.
  bool RestsOnOpenBits = false;

  /// What a reader must know to weigh it, or "".
  StringRef caveat() const {
    return RestsOnOpenBits ? "the result depends on bits that are left "
                             "undefined, so the final code may be right by luck"
                           : "";
  }
};

/// Why there is neither agreement nor a finding.
enum class Obstacle {
  // The compiler gave no code.
  NoSelector,
  /// The case cannot be put in a form that is fit to compile.
  NoCase,
  Refused,
  Unreadable,
  SlowVerifier,
  /// The failure to compile may be of our own making.
  Unconfirmed,

  // It gave code.
  /// Nothing here can run it. This alone has the verdict Compiled.
  NotRun,
  NoInput,
  DroppedInputs,
  CannotCall,
  CannotRun,
  UnclearConvention,
  UnsoundMachine,
  LibraryName,
  CheckerDied,
};

struct NotJudged {
  Obstacle Why = Obstacle::NoCase;
  /// The particulars, for people.
  std::string Detail;
};

struct Judgement {
  std::variant<NotJudged, Agreement, Miscompile, CompileFailure> Outcome;

  /// How many inputs were run and compared. A miscompile is on the last.
  unsigned Executed = 0;
  /// How many inputs were left out as the reference could not finish them.
  unsigned Dropped = 0;
  /// For any finding. See shapeOf, and operationsOf, which is not stored.
  std::string Shape;
  std::set<std::string> Operations;
  /// What the function computes, as the start of a title: "fneg of fma".
  std::string Topic;
  /// Whether FastISel was asked for, and this finding is SelectionDAG's own.
  bool InFallback = false;
  /// The opcode that ended the pass-by-pass check before its time, if any.
  std::string UnknownOpcode;
  /// Whether the pass-by-pass check compared anything.
  bool PassesChecked = false;
  /// What the compile reached, if probes were asked for.
  Coverage Reached;

  Verdict verdict() const;
  /// The compiler's message, or why nothing or not all was compared.
  std::string reason() const;
  bool hasCode() const;
  /// Empty unless it is a finding.
  const Blame &blame() const;
  /// What the blamed pass got wrong, for people. May be empty.
  std::string culprit() const;

  /// Each is null unless it is the outcome.
  Agreement *agreement() { return std::get_if<Agreement>(&Outcome); }
  const Agreement *agreement() const {
    return std::get_if<Agreement>(&Outcome);
  }
  Miscompile *miscompile() { return std::get_if<Miscompile>(&Outcome); }
  const Miscompile *miscompile() const {
    return std::get_if<Miscompile>(&Outcome);
  }
  const CompileFailure *failure() const {
    return std::get_if<CompileFailure>(&Outcome);
  }
  bool restsOnOpenBits() const {
    return miscompile() && miscompile()->RestsOnOpenBits;
  }
  bool stoppedBy(Obstacle Why) const {
    const auto *Stopped = std::get_if<NotJudged>(&Outcome);
    return Stopped && Stopped->Why == Why;
  }
};

inline Judgement notJudged(Obstacle Why, const Twine &Detail = "") {
  return {.Outcome = NotJudged{Why, Detail.str()}};
}

} // namespace iselfuzz
