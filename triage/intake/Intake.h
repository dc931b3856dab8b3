// Decides what each failure of a campaign is: a known finding, a new one, or
// nothing. It spends little on what is frequent, without letting that hide what
// is rare.

#pragma once

#include "support/Ration.h"
#include "triage/intake/Ledger.h"
#include "triage/reduce/Reduce.h"
#include "triage/signature/Variant.h"

#include "llvm/ADT/StringSet.h"

namespace iselfuzz {

/// Threads share one, each with its own judge.
class Intake {
public:
  /// The name that each examined case ended with, by the case's hash.
  using Verdicts = std::map<std::string, Signature>;

  /// Reductions stop at \p Deadline. \p Earlier spares examining a case twice.
  Intake(Ledger &Known, Clock::time_point Deadline, Verdicts Earlier)
      : Known(Known), Deadline(Deadline), Earlier(std::move(Earlier)) {}

  /// \p Failing may have been judged with CompileMode::Quick. If \p TheJudge
  /// has a baseline, it must have been tried on that.
  Error admit(const FailingCase &Failing, StringRef Generator, Judge &TheJudge);

  /// Names by their causes the stored miscompiles that an older release or an
  /// external llc left without a blame. Call it before any is admitted.
  Error blameStored(Judge &TheJudge);

  /// Reduces the worst unreduced finding, unless it is milder than \p Mildest.
  /// False if there is none.
  Expected<bool> reduceNext(Judge &TheJudge,
                            Verdict Mildest = Verdict::SelectionFailure);

  /// From now on, crashes and hangs whose causes are known get \p Share of one
  /// job's time for telling their shapes apart. Beyond that they are counted.
  void rationShapes(double Share) { ForShapes = {Share}; }

  /// The cases that this intake has examined.
  Verdicts examined() const;

private:
  /// For each operation of a case, how many of the run's failures with its
  /// cause have had it on the rarest of the types that it has here.
  using Rarities = StringMap<uint64_t>;

  Rarities countOperations(const FailingCase &Failing, Judge &TheJudge);
  std::optional<FailingCase> beyondKnownCauses(const FailingCase &Failing,
                                               const Rarities &Counts,
                                               uint64_t Hash, Judge &TheJudge);
  bool isPassedOver(const FailingCase &Failing);
  Error examineAndStore(const FailingCase &Failing, const Rarities &Counts,
                        StringRef Generator, Judge &TheJudge);
  Signature nameBesideOldBugs(Signature Name, const FailingCase &Failing,
                              Judge &TheJudge);
  Expected<Reduction> shrinkProgram(const FailingCase &Failing,
                                    Judge &TheJudge);
  Expected<Reduction> shrink(const FailingCase &Failing, Judge &TheJudge);
  void settleSignature(Finding &New, Judge &TheJudge);
  Expected<bool> examine(Finding &New, Judge &TheJudge);
  Expected<bool> examineTimeOut(Finding &New, Judge &TheJudge);
  Error document(Expected<std::optional<Finding>> Stored, Judge &TheJudge);

  bool countIfKnown(Signature Name, const FailingCase &Sighted,
                    Judge &TheJudge);

  Ledger &Known;
  const Clock::time_point Start = Clock::now();
  const Clock::time_point Deadline;
  const Verdicts Earlier;
  mutable std::mutex Lock;
  Verdicts Examined;
  std::optional<Ration> ForShapes;
  /// The causes of the time-outs that have proved to be merely slow.
  StringSet<> SlowCauses;
  std::map<std::string, std::map<TypedOperation, uint64_t>> CountsByCause;
};

} // namespace iselfuzz
