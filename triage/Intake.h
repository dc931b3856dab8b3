// Decides what each failure of a campaign is: a known finding, a new one, or
// nothing. It spends little on what is frequent, without letting that hide what
// is rare.

#pragma once

#include "triage/Ledger.h"
#include "triage/reduce/Reduce.h"

namespace iselfuzz {

/// Threads share one, each with its own judge.
class Intake {
public:
  /// The signature that each examined case ended with, by the case's hash.
  using Verdicts = std::map<std::string, std::string>;

  /// Reductions stop at \p Deadline. \p Earlier spares examining a case twice.
  Intake(Ledger &Known, Clock::time_point Deadline, Verdicts Earlier)
      : Known(Known), Deadline(Deadline), Earlier(std::move(Earlier)) {}

  /// \p Failing may have been judged with Rigor::Quick.
  Error admit(const FailingCase &Failing, StringRef Generator, Judge &Oracle);

  /// Reduces the worst unreduced finding. False if there is none.
  Expected<bool> reduceNext(Judge &Oracle);

  /// The cases that this intake has examined.
  Verdicts examined() const;

private:
  std::optional<FailingCase> beyondKnownCauses(const FailingCase &Failing,
                                               uint64_t Hash, Judge &Oracle);
  Expected<Reduction> shrink(const FailingCase &Failing, Judge &Oracle);
  void settleSignature(Finding &New, Judge &Oracle);
  Expected<bool> examine(Finding &New, Judge &Oracle);
  Expected<bool> examineTimeOut(Finding &New, Judge &Oracle);
  Error document(Expected<std::optional<Finding>> Stored, Judge &Oracle);

  Ledger &Known;
  const Clock::time_point Deadline;
  const Verdicts Earlier;
  mutable std::mutex Lock;
  Verdicts Examined;
};

} // namespace iselfuzz
