// What went wrong in a compile. LLVM's words are taken apart here and nowhere
// else.

#pragma once

#include "support/Process.h"
#include "target/explain/Blame.h"

namespace iselfuzz {

struct CompileFailure {
  enum class Kind {
    Crash,
    /// It ran out of time or memory, or else Blamed has a legalizer's loop.
    Hang,
    Verifier,
    Selection,
    /// The compiler declined the case with an ordinary error message.
    Refused,
    /// The compiler could not parse the case.
    Unreadable,
  };
  /// How it was made known. The last two come without a word.
  enum class Ending {
    Report,
    FatalError,
    Assertion,
    Unreachable,
    Signal,
    Exit
  };

  Kind What = Kind::Crash;
  Ending How = Ending::Report;
  /// One line, such as "unable to legalize instruction: %1:_(s96) = G_LOAD".
  std::string Message;
  /// That without what it quotes: "unable to legalize instruction". Of an
  /// assertion or an unreachable place, its author's words.
  std::string Gist;
  /// The instruction that the verifier objects to.
  std::string Instruction;
  Blame Blamed;
  /// Lines for people on how the failure came about, and the line of the case
  /// that it goes back to. Both may be empty.
  std::string Explanation, Origin;
  /// All that llc prints.
  std::string Log;

  bool loops() const { return What == Kind::Hang && !Blamed.Steps.empty(); }
  /// Whether only an LLVM with assertions fails in this way.
  bool needsAssertions() const {
    return How == Ending::Assertion || How == Ending::Unreachable;
  }
};

/// Reads how llc or a worker ended.
CompileFailure readFailure(const ProcessEnd &End);

/// Reads what LLVM prints after "LLVM ERROR: ", while \p Pass runs if known.
CompileFailure readFatalError(StringRef Message, StringRef Pass);

/// Reads the words of a stored failure.
CompileFailure restoreFailure(CompileFailure::Kind What, StringRef Message,
                              StringRef Culprit);

} // namespace iselfuzz
