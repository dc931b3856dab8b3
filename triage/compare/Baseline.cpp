#include "triage/compare/Baseline.h"

#include "support/Breakdown.h"
#include "target/compile/Code.h"

#include "llvm/Support/SaveAndRestore.h"

#include <ctime>

namespace iselfuzz {

std::optional<CompileResult> compileOwn(const Subject &Tested,
                                        const CompileOptions &Options,
                                        Judge &TheJudge) {
  auto Case = expectedToOptional(Tested.caseFor(Options.Which));
  return Case ? expectedToOptional(TheJudge.Compile.compile(*Case, Options))
              : std::nullopt;
}

std::optional<CompileResult>
compileYardstick(const Subject &Tested, StringRef Function,
                 CompileOptions Options, Yardstick Against, Judge &TheJudge) {
  Options.Probes = Probing::None;
  if (Against == Yardstick::SelectionDAG) {
    Options.Which = Selector::DAG;
    return compileOwn(Tested, Options, TheJudge);
  }
  Judge &Old = *TheJudge.Baseline;
  if (Old.Compile.Tools.Major == TheJudge.Compile.Tools.Major)
    return compileOwn(Tested, Options, Old);
  // Another version may spell the case differently.
  auto Respelled = expectedToOptional(
      Old.prepare(Tested.Case, Function, Tested.Target, {.Count = 0}));
  return Respelled ? compileOwn(**Respelled, Options, Old) : std::nullopt;
}

ChangeTally tallyOf(ArrayRef<CodeChange> Changes) {
  return {any_of(Changes, [](CodeChange Each) { return Each.IsKnown; }),
          any_of(Changes, [](CodeChange Each) { return Each.Differs; }),
          any_of(Changes, [](CodeChange Each) { return Each.Growth > 0; }),
          any_of(Changes, [](CodeChange Each) { return Each.Growth < 0; })};
}

CodeChange compareCode(const Subject &Tested, StringRef Function,
                       const CompileOptions &Options, const CompileResult *Own,
                       Judge &TheJudge) {
  using Kind = CompileFailure::Kind;
  auto Fails = [](const CompileResult &Result, Kind What) {
    return Result.Failure && Result.Failure->What == What;
  };
  std::optional<CompileResult> Compiled;
  if (!Own) {
    Compiled = compileOwn(Tested, Options, TheJudge);
    Own = Compiled ? &*Compiled : nullptr;
  }
  // An llc would take seconds to show the same.
  if (!Own || Fails(*Own, Kind::Hang))
    return {};
  std::optional<CompileResult> Other = compileYardstick(
      Tested, Function, Options, Yardstick::Baseline, TheJudge);
  if (!Other || Fails(*Other, Kind::Hang) || Fails(*Other, Kind::Unreadable))
    return {};
  // A quick compile by the linked LLVM verifies less often than an llc does.
  if (Options.Mode == CompileMode::Quick &&
      Fails(*Other, Kind::Verifier) != Fails(*Own, Kind::Verifier)) {
    CompileOptions Thorough = Options;
    Thorough.Mode = CompileMode::Thorough;
    return compareCode(Tested, Function, Thorough, nullptr, TheJudge);
  }
  if (Own->Failure || Other->Failure)
    return {.IsKnown = true,
            .Differs = !Own->Failure || !Fails(*Other, Own->Failure->What)};
  return {.IsKnown = true,
          .Differs = codeDigest(Own->Output) != codeDigest(Other->Output),
          .HasCode = true,
          .Growth = static_cast<int64_t>(codeBytes(Own->Output) -
                                         codeBytes(Other->Output))};
}

/// Less is worse.
static int merit(Verdict Result) {
  switch (Result) {
  case Verdict::Miscompile:
    return 0;
  case Verdict::Crash:
  case Verdict::Hang:
  case Verdict::Verifier:
    return 1;
  case Verdict::SelectionFailure:
  case Verdict::Inconclusive:
    return 2;
  case Verdict::Pass:
  case Verdict::Compiled:
    return 3;
  }
  llvm_unreachable("all verdicts are handled");
}

CodeChange compareWithBaseline(const FailingCase &Case, Judge &TheJudge) {
  auto Tested = expectedToOptional(
      TheJudge.prepare(Case.Case, Case.Function, Case.Target, {.Count = 0}));
  return Tested ? compareCode(**Tested, Case.Function, Case.options(), nullptr,
                              TheJudge)
                : CodeChange();
}

/// \p Old is the baseline's judgement of \p Failing.
static BaselineResult weigh(const FailingCase &Failing, const Judgement &Old,
                            Judge &TheJudge) {
  const Miscompile *Wrong = Failing.Seen.miscompile();
  if (!Old.hasCode())
    return {.Result = Old.verdict(),
            .Note = Old.failure() ? "" : json::fixUTF8(Old.reason())};
  if (!Wrong) {
    bool CouldNotTell = Failing.Seen.failure()->needsAssertions() &&
                        !TheJudge.Baseline->Compile.Tools.Build.Assertions;
    return {.Result = Verdict::Compiled,
            .Note = CouldNotTell ? "it has no assertions" : ""};
  }
  // What only the check between the passes sees, an llc does not show.
  bool ShowsInRun =
      Failing.Seen.Executed > 0 && Wrong->Shows != Symptom::WrongAccess;
  bool RanRight = ShowsInRun && Old.agreement();
  // The same code may be right under one version's LangRef and not another's.
  if (Old.miscompile() ||
      (RanRight &&
       TheJudge.Compile.Tools.Major == TheJudge.Baseline->Compile.Tools.Major))
    return {.Result = Old.verdict()};
  if (CodeChange Change = compareWithBaseline(Failing, TheJudge);
      Change.HasCode && !Change.Differs)
    return {.Result = Verdict::Miscompile, .Note = "its code is the same"};
  if (RanRight)
    return {.Result = Verdict::Pass};
  return {.Result = Verdict::Compiled,
          .Note = "its code differs, and cannot be checked for this fault"};
}

Error tryOnBaseline(FailingCase &Failing, Judge &TheJudge, CompileMode Mode) {
  if (!TheJudge.Baseline)
    return Error::success();
  Judge &Old = *TheJudge.Baseline;
  SaveAndRestore Limit(Old.Compile.TimeLimitFactor,
                       TheJudge.Compile.TimeLimitFactor);
  Expected<Judgement> Seen = Failing.retry(Old, Mode, /*Inputs=*/0);
  BaselineResult Before =
      Seen ? weigh(Failing, *Seen, TheJudge)
           : BaselineResult{.Note = json::fixUTF8(toString(Seen.takeError()))};
  Before.IsRegression = merit(Failing.Seen.verdict()) < merit(Before.Result);
  Before.LLVMVersion = Old.Compile.Tools.Version;
  Before.Time = std::time(nullptr);
  Failing.Before = std::move(Before);
  return checkForBreakdown();
}

/// The first wrong result on inputs of the judge's own choice, if there is one.
static std::optional<Judgement> firstWrongResult(FailingCase Failing,
                                                 Judge &TheJudge) {
  constexpr unsigned Inputs = 256;
  Failing.Seen = {};
  auto Seen =
      expectedToOptional(Failing.retry(TheJudge, CompileMode::Quick, Inputs));
  return Seen && Seen->miscompile() ? Seen : std::nullopt;
}

Error confirmOnBaseline(FailingCase &Failing, Judge &TheJudge) {
  if (Error Failure = tryOnBaseline(Failing, TheJudge, CompileMode::Thorough))
    return Failure;
  if (!TheJudge.Baseline || Failing.Before->Result != Verdict::Pass)
    return Error::success();
  std::optional<Judgement> Old = firstWrongResult(Failing, *TheJudge.Baseline);
  if (!Old)
    return checkForBreakdown();
  BaselineResult &Before = *Failing.Before;
  Before.Note =
      "it is right on this input, but wrong on " +
      json::fixUTF8(StringRef(Old->miscompile()->Input).take_front(200));
  // Wrong code may be right by luck, as when it reads a stale register.
  if (auto New = firstWrongResult(Failing, TheJudge);
      !New || Old->Executed <= 2 * New->Executed + 2) {
    Before.Result = Verdict::Miscompile;
    Before.IsRegression = false;
  }
  return checkForBreakdown();
}

} // namespace iselfuzz
