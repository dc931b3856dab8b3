#include "triage/reduce/Scope.h"

#include "target/profile/TargetChoice.h"

namespace iselfuzz {

/// Nothing if \p Other is not miscompiled.
static std::optional<Blame> blameFor(const FailingCase &Other,
                                     Judge &TheJudge) {
  std::optional<Judgement> Seen =
      expectedToOptional(Other.retry(TheJudge, CompileMode::Quick, 0));
  if (!Seen || Seen->verdict() != Verdict::Miscompile)
    return std::nullopt;
  return Seen->blame();
}

bool failsOnAnotherTarget(const FailingCase &Failing, Judge &TheJudge) {
  // What the selector picks is each target's own doing.
  if (Failing.Seen.blame().stage() == Blame::Stage::Selector)
    return false;
  for (const Profile &Installed : expectedToOptional(installedProfiles())
                                      .value_or(std::vector<Profile>())) {
    if (Installed.OnRequest)
      continue;
    std::optional<TargetSpec> Spec =
        expectedToOptional(chooseTarget(Installed.Name));
    if (!Spec || Triple(Spec->TripleName).getArch() ==
                     Triple(Failing.Target.TripleName).getArch())
      continue;
    FailingCase Other = Failing;
    Other.Target = std::move(*Spec);
    if (std::optional<Blame> There = blameFor(Other, TheJudge);
        There &&
        There->passOnAnyTarget() == Failing.Seen.blame().passOnAnyTarget())
      return true;
  }
  return false;
}

} // namespace iselfuzz
