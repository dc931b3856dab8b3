#include "triage/reduce/Scope.h"

#include "target/profile/TargetChoice.h"
#include "triage/signature/Signature.h"

namespace iselfuzz {

/// The pass at fault, or nothing if \p Other is not miscompiled.
static std::optional<std::string> blameFor(const FailingCase &Other,
                                           Judge &Oracle) {
  std::optional<Judgement> Seen =
      expectedToOptional(Other.retry(Oracle, CompileMode::Quick, 0));
  if (!Seen || Seen->verdict() != Verdict::Miscompile)
    return std::nullopt;
  return Seen->blame().Pass;
}

static bool failsOnAnotherTarget(const FailingCase &Failing, Judge &Oracle) {
  // What the selector picks is each target's own doing.
  if (Failing.Seen.blame().Pass == "instruction-select")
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
    if (std::optional<std::string> Pass = blameFor(Other, Oracle);
        Pass &&
        passOnAnyTarget(*Pass) == passOnAnyTarget(Failing.Seen.blame().Pass))
      return true;
  }
  return false;
}

void findScope(FailingCase &Failing, Judge &Oracle) {
  // MIR is written for one target and one selector.
  if (!Failing.Seen.miscompile() || Failing.Case.Kind != CaseKind::IR)
    return;
  Failing.Seen.miscompile()->Blamed.OnAnyTarget =
      failsOnAnotherTarget(Failing, Oracle);
  // Only under GlobalISel can the IR passes be blamed.
  FailingCase Other = Failing;
  Other.Which = Selector::GlobalISel;
  Failing.Seen.miscompile()->Blamed.OnAnySelector =
      blameFor(Other, Oracle) == "ir-passes";
}

} // namespace iselfuzz
