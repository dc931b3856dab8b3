// What went wrong in a compile, read from the compiler's last words.

#pragma once

#include "support/Process.h"

namespace iselfuzz {

struct CompileFailure {
  enum class Kind {
    Crash,
    Hang,
    Verifier,
    Selection,
    /// The compiler declined the case with an ordinary error message.
    Refused,
    /// The compiler could not parse the case.
    Unreadable,
  };
  Kind What = Kind::Crash;
  /// One line, such as "unable to legalize instruction: %1:_(s96) = G_LOAD".
  std::string Message;
  /// The pass that was running, as LLVM's stack dumps name it.
  std::string Pass;
  /// The instruction that the verifier objects to, or the steps that a looping
  /// legalizer repeats.
  std::string Subject;
  /// The stack, innermost first, without the frames that only report a death.
  std::vector<std::string> Frames;
  /// Lines for people on how the failure came about. May be empty.
  std::string Explanation;
  /// All that the compiler printed.
  std::string Log;
};

/// Starts the message for a legalizer that was stopped. The cycle follows.
inline constexpr StringLiteral LegalizerLoopNote = "the legalizer loops: ";

/// A worker prints this where llc would have stopped. What follows is ignored.
inline constexpr StringLiteral GoingOnNote = "Going on after that failure.\n";

/// Reads how llc or a worker ended.
CompileFailure readFailure(const ProcessEnd &End);

} // namespace iselfuzz
