#include "fuzzers/campaign/Reviewer.h"

#include "triage/signature/Cause.h"

namespace iselfuzz {

Reviewer::Reviewer(const CampaignPlan &Plan, Judge &TheJudge,
                   Clock::time_point Start)
    : Plan(Plan), TheJudge(TheJudge), Start(Start),
      ForWorseCode{Plan.ComparesSelectors ? 0.4 : 0.1} {}

bool Reviewer::compare(const Subject &Tested, const CompileResult &Own,
                       const Round &Next, Selector Which) {
  if (!Plan.Baseline)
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
    IsUnchanged.push_back(Change.IsKnown && !Change.Differs);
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

/// An llc takes seconds to hang, so it is asked ever more seldom about one that
/// it has been seen to share.
bool Reviewer::isFamiliarHang(const FailingCase &Failing) {
  auto Old = Failing.Seen.verdict() == Verdict::Hang
                 ? OldHangs.find(signatureOf(Failing))
                 : OldHangs.end();
  return Old != OldHangs.end() && !has_single_bit(++Old->second);
}

Error Reviewer::sift(std::vector<FailingCase> Failures,
                     function_ref<Error(const FailingCase &)> Admit) {
  auto Sift = [&](FailingCase &Failing, bool IsOld) -> Error {
    if (!Plan.Baseline)
      return Admit(Failing);
    if (IsOld ? !hasTime(ForOldBugs) : isFamiliarHang(Failing))
      return Error::success();
    Clock::time_point Begun = Clock::now();
    if (Error Failure = tryOnBaseline(Failing, TheJudge, CompileMode::Quick))
      return Failure;
    if (Failing.isRegression())
      return Admit(Failing);
    // To confirm a hang on both compilers takes the time of thousands of cases.
    bool Hangs = Failing.Seen.verdict() == Verdict::Hang;
    if (Hangs)
      OldHangs.try_emplace(signatureOf(Failing), 2);
    if (!hasTime(ForOldBugs) || (Hangs && Plan.Seconds))
      return Error::success();
    Error Failure = Admit(Failing);
    ForOldBugs.SecondsSpent += secondsSince(Begun);
    return Failure;
  };
  std::vector<bool> AreOld = std::exchange(IsUnchanged, {});
  for (auto [Failing, IsOld] : zip_equal(Failures, AreOld))
    if (!childrenAbandoned())
      if (Error Failure = Sift(Failing, IsOld))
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
