// One job's part in comparing two compilers, or two selectors. It has the time
// go to the code that a patch changes, and rations all else.

#pragma once

#include "fuzzers/campaign/Schedule.h"
#include "support/Ration.h"
#include "triage/compare/WorseCode.h"
#include "triage/signature/Signature.h"

namespace iselfuzz {

class Reviewer {
public:
  Reviewer(const CampaignPlan &Plan, Judge &TheJudge, Clock::time_point Start);

  /// Compares \p Own, which \p Which made of a program of \p Next. Says whether
  /// that code is worth running.
  bool compare(const Subject &Tested, const CompileResult &Own,
               const Round &Next, Selector Which);

  /// Takes note of the judgement that followed. Returns whether the patch
  /// changed that code.
  bool note(const Subject &Tested, const Judgement &Seen, const Round &Next,
            Selector Which);

  /// The counts of the batch, whose subjects are then forgotten.
  ChangeTally endBatch();

  /// Hands \p Admit each regression among \p Failures, and as many old bugs as
  /// there is time for. Without a baseline it gets them all.
  Error sift(std::vector<FailingCase> Failures,
             function_ref<Error(const FailingCase &)> Admit);

  /// Hands \p Worse as many of the cases that may have grown as there is time
  /// for, the likeliest first.
  void lookForWorseCode(WorseCode &Worse, Clock::time_point Deadline);

private:
  struct Candidate {
    FailingCase Case;
    Yardstick Against;
    int64_t Growth;
  };

  bool hasTime(const Ration &For) const;
  bool isFamiliar(const FailingCase &Failing);

  const CampaignPlan &Plan;
  Judge &TheJudge;
  const Clock::time_point Start;
  Ration ForOldBugs{0.05}, ForWorseCode;
  std::map<const Subject *, std::map<Selector, CodeChange>> Changes;
  /// One for each failure that note() has seen since sift().
  std::vector<CodeChange> OfFailures;
  std::vector<Candidate> Candidates;
  /// How often each was met, of those that the baseline has too.
  std::map<Signature, uint64_t> OldFailures;
};

} // namespace iselfuzz
