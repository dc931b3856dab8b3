#include "fuzzers/campaign/Reviewer.h"

#include "triage/signature/Cause.h"

namespace iselfuzz {

Reviewer::Reviewer(const CampaignPlan &Plan, Judge &TheJudge,
                   Clock::time_point Start)
    : Plan(Plan), TheJudge(TheJudge), Start(Start),
      ForWorseCode{Plan.ComparesSelectors ? 0.4 : 0.1} {}

bool Reviewer::compare(const Subject &Tested, const CompileResult &Own,
                       const Round &Next, Selector Which) {
  if (!Plan.Baseline || !Next.ComparesAll)
    return true;
  const CodeChange &Change = Changes[&Tested][Which] = compareCode(
      Tested, "f", {Next.Target, Next.OptLevel, Which, CompileMode::Quick},
      &Own, TheJudge);
  // The same code has no regression, but some is run to list the old bugs.
  constexpr uint64_t RoundsPerWholeRound = 4;
  return Change.Differs || !Change.IsKnown || !Next.Imports.empty() ||
         Next.Index % RoundsPerWholeRound == 0;
}

bool Reviewer::note(const Subject &Tested, const Judgement &Seen,
                    const Round &Next, Selector Which) {
  CodeChange Change = Changes[&Tested][Which];
  if (isFinding(Seen.verdict())) {
    OfFailures.push_back(Change);
    return Change.Differs;
  }
  if (!Change.Differs && !Plan.ComparesSelectors)
    return false;
  FailingCase Judged = recordJudgement(Tested, "f", Which, Next.OptLevel, Seen);
  for (Yardstick Against :
       WorseCode::yardsticksFor(Judged, Change, Plan.ComparesSelectors))
    Candidates.push_back({Judged, Against, Change.Growth});
  return Change.Differs;
}

ChangeTally Reviewer::endBatch() {
  ChangeTally Counts;
  for (const auto &[Tested, BySelector] : std::exchange(Changes, {}))
    Counts += tallyOf(to_vector(make_second_range(BySelector)));
  return Counts;
}

/// A run with no time limit does all of its work.
bool Reviewer::hasTime(const Ration &For) const {
  return !Plan.Seconds || For.isLeft(Start);
}

/// Whether to take \p Failing for a failure that the baseline has been seen to
/// share. Those are asked about ever more seldom: most of all hangs, which take
/// an llc seconds. A patch that adds to one does so again and again.
bool Reviewer::isFamiliar(const FailingCase &Failing) {
  constexpr uint64_t LongestGap = 8;
  auto Old = Failing.Seen.failure() ? OldFailures.find(signatureOf(Failing))
                                    : OldFailures.end();
  if (Old == OldFailures.end())
    return false;
  uint64_t Count = ++Old->second;
  return !has_single_bit(Count) &&
         (Failing.Seen.verdict() == Verdict::Hang || Count % LongestGap != 0);
}

Error Reviewer::sift(std::vector<FailingCase> Failures,
                     function_ref<Error(const FailingCase &)> Admit) {
  auto Sift = [&](FailingCase &Failing, CodeChange Change) -> Error {
    if (!Plan.Baseline)
      return Admit(Failing);
    if (Change.IsKnown ? !Change.Differs && !hasTime(ForOldBugs)
                       : isFamiliar(Failing))
      return Error::success();
    Clock::time_point Begun = Clock::now();
    if (Error Failure = tryOnBaseline(Failing, TheJudge, CompileMode::Quick))
      return Failure;
    if (Failing.isRegression())
      return Admit(Failing);
    if (Failing.Seen.failure())
      OldFailures.try_emplace(signatureOf(Failing), 2);
    // To confirm a hang on both compilers takes the time of thousands of cases.
    bool Hangs = Failing.Seen.verdict() == Verdict::Hang;
    if (!hasTime(ForOldBugs) || (Hangs && Plan.Seconds))
      return Error::success();
    Error Failure = Admit(Failing);
    ForOldBugs.SecondsSpent += secondsSince(Begun);
    return Failure;
  };
  std::vector<CodeChange> Noted = std::exchange(OfFailures, {});
  for (auto [Failing, Change] : zip_equal(Failures, Noted))
    if (!childrenAbandoned())
      if (Error Failure = Sift(Failing, Change))
        return Failure;
  return Error::success();
}

void Reviewer::lookForWorseCode(WorseCode &Worse, Clock::time_point Deadline) {
  std::vector<Candidate> Waiting = std::exchange(Candidates, {});
  std::ranges::stable_sort(Waiting, std::greater(), &Candidate::Growth);
  for (const Candidate &Next : Waiting)
    if (hasTime(ForWorseCode) && Clock::now() < Deadline &&
        !childrenAbandoned())
      ForWorseCode.spendOn([&] {
        return Worse.consider(Next.Case, Next.Against, TheJudge, Deadline);
      });
}

} // namespace iselfuzz
