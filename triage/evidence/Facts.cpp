#include "triage/evidence/Facts.h"

#include "support/Escape.h"
#include "support/compat/CodeGen.h"
#include "support/compat/Passes.h"
#include "target/profile/Backend.h"
#include "target/versions/OlderIR.h"
#include "triage/evidence/StoppedMIR.h"
#include "triage/evidence/Upstream.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

std::string Facts::claim() const {
  const Judgement &Seen = Failing.Seen;
  std::string Reason = printableLine(Seen.reason());
  switch (Seen.verdict()) {
  case Verdict::Miscompile:
    if (wasRun() || Seen.blame().Pass.empty())
      return "llc makes wrong code";
    return (Fault ? "llc makes wrong MIR in " : "llc goes wrong in ") +
           printableLine(Seen.blame().Pass);
  case Verdict::Crash:
    return "llc crashes: " + Reason;
  case Verdict::Hang:
    return "llc does not finish: " + Reason;
  case Verdict::Verifier:
    return "llc makes invalid machine code: " + Reason;
  default:
    return "llc fails to select instructions: " + Reason;
  }
}

/// What llc -asm-verbose=false prints.
static std::string withoutComments(StringRef Assembly, StringRef Comment) {
  std::string Plain;
  if (Assembly.empty())
    return Plain;
  for (StringRef Line : split(Assembly, '\n')) {
    StringRef Code = beforeComment(Line, Comment).rtrim();
    if (!Code.empty() || Line.empty())
      Plain += Code.str() + '\n';
  }
  return Plain;
}

static void gatherMiscompile(Facts &Known, Subject &Tested, Judge &TheJudge) {
  const FailingCase &Failing = Known.Failing;
  auto Assemble = [&](Selector Which) -> std::string {
    auto Case = expectedToOptional(Tested.caseFor(Which));
    if (!Case)
      return "";
    auto Compiled = expectedToOptional(
        TheJudge.Compile.compile(*Case, {Failing.Target, Failing.OptLevel,
                                         Which, CompileMode::Quick, true}));
    if (!Compiled)
      return "";
    return StringRef(Compiled->Output).split("\t.amdgpu_metadata").first.str();
  };
  Known.CommentedAssembly = Assemble(Failing.Which);
  Known.Assembly = withoutComments(Known.CommentedAssembly, Known.Comment);
  if (Known.Other && Known.Other->hasCode())
    Known.OtherAssembly =
        withoutComments(Assemble(Known.otherSelector()), Known.Comment);

  const TrialSet &Trials = Tested.trials();
  if (Trials.empty()) {
    if (Known.wasRun())
      Known.Obstacle = "the input has no defined result: " + Trials.Reason;
    return;
  }
  Trial Try = Trials.trial(0);
  if (Failing.Which == Selector::GlobalISel && Known.Tools.isLinked() &&
      Tested.NotCallable.empty() &&
      Failing.Seen.miscompile()->Shows != Symptom::WrongAccess)
    if (auto Report = expectedToOptional(
            checkPasses(Tested.Case, Failing.options(), *Tested.Reference, Try,
                        PassCheckMode::Blame, TheJudge.Host)))
      Known.Fault = std::move(Report->Fault);

  if (!Known.wasRun()) {
    // Poison alone is no miscompile, so something else was found.
    if (Known.Fault && !Known.Fault->IsConcrete)
      Known.Fault.reset();
  } else if (Failing.Target.Simulator) {
    Known.Obstacle = "only the profile's simulator runs the code";
  } else if (Error Failure =
                 buildDriver(Failing, *Tested.Reference, Try, TheJudge.Compile)
                     .moveInto(Known.Program)) {
    Known.Obstacle = toString(std::move(Failure));
  }
}

Facts gatherFacts(const Finding &Found, Judge &TheJudge) {
  Facts Known{.Found = Found,
              .Failing = Found.best(),
              .File = Found.bestFile(),
              .Tools = TheJudge.Compile.Tools};
  FailingCase &Failing = Known.Failing;
  std::unique_ptr<TargetMachine> Machine = createTargetMachine(Failing.Target);
  Known.Backend = Machine->getTarget().getBackendName();
  Known.Comment = syntaxOf(*Machine).getCommentString();
  Known.Upstream = likelyReports(Found.Name);
  Known.Verifies = codeGenMachine(*Machine)->isMachineVerifierClean() ||
                   Failing.Seen.verdict() == Verdict::Verifier;

  constexpr unsigned FewInputs = 4;
  InputPlan Inputs{.Count = FewInputs};
  // A wrong access needs no input to be seen.
  if (const Miscompile *Wrong = Failing.Seen.miscompile();
      Wrong && (Known.wasRun() || !Wrong->Input.empty()))
    Inputs = {.Count = 0, .Given = Wrong->Input};
  auto Tested =
      TheJudge.prepare(Failing.Case, Failing.Function, Failing.Target, Inputs);
  if (!Tested) {
    Known.Obstacle = toString(Tested.takeError());
    return Known;
  }
  if (auto Readable = expectedToOptional((*Tested)->caseFor(Failing.Which));
      Readable && Readable->Text != Failing.Case.Text) {
    Failing.Case = std::move(*Readable);
    Known.File = ("for-llc" + Failing.Case.extension()).str();
  }

  if (Failing.Case.Kind == CaseKind::IR)
    Known.OlderIR =
        expectedToOptional(
            printIRFor(OldestLlc, *(*Tested)->Reference->getParent()))
            .value_or("");

  Known.Other = expectedToOptional(TheJudge.judge(
      **Tested, Known.otherSelector(), Failing.OptLevel, CompileMode::Quick));
  if (Known.isMiscompile())
    gatherMiscompile(Known, **Tested, TheJudge);
  if (Known.Fault && Failing.Case.Kind == CaseKind::MIR &&
      Known.Fault->Blamed.Pass == Failing.Seen.blame().Pass)
    Known.StoppedMIR =
        expectedToOptional(
            bodyAfter(Failing, Known.Fault->Blamed.Pass, TheJudge.Host))
            .value_or("");
  return Known;
}

} // namespace iselfuzz
