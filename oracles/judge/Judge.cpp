#include "oracles/judge/Judge.h"

#include "oracles/judge/Missed.h"
#include "oracles/judge/Shape.h"
#include "oracles/passes/PassOracle.h"
#include "support/Breakdown.h"
#include "target/compile/Refusal.h"
#include "target/compile/SelectorSupport.h"

namespace iselfuzz {

static Judgement judgeFailure(CompileFailure Failure, bool IsRefusal) {
  using Kind = CompileFailure::Kind;
  auto Finding = [&](Verdict Result) {
    return Judgement{
        .Result = Result, .Reason = Failure.Message, .Failure = Failure};
  };
  auto Excuse = [&](const char *Lead) {
    return Judgement{.Result = Verdict::Inconclusive,
                     .Reason = Lead + Failure.Message};
  };
  switch (IsRefusal ? Kind::Refused : Failure.What) {
  case Kind::Crash:
    return Finding(Verdict::Crash);
  case Kind::Hang:
    // The verifier is slow on huge functions, and is not under test.
    if (Failure.Pass == "Verify generated machine code")
      return Excuse("the verifier ran ");
    return Finding(Verdict::Hang);
  case Kind::Verifier:
    return Finding(Verdict::Verifier);
  case Kind::Selection:
    return Finding(Verdict::SelectionFailure);
  case Kind::Refused:
    return Excuse("the backend declines the case: ");
  case Kind::Unreadable:
    return Excuse("the compiler cannot read the case: ");
  }
  llvm_unreachable("all kinds are handled");
}

Error Judge::checkCanRun(const TargetSpec &Target) {
  return Target.isExecuted() ? Execute.runnerFor(Target).takeError()
                             : Error::success();
}

Expected<Judgement> Judge::judgeCode(Subject &Tested, StringRef Object,
                                     const CompileOptions &Options) {
  if (Options.Which == Selector::GlobalISel && !Tested.NotCallable.empty())
    return Judgement{.Result = Verdict::Compiled,
                     .Reason = "compiled and verified; not run: " +
                               Tested.NotCallable};
  if (!Options.Target.isExecuted())
    return judgeWithoutRunning(Tested, Options, Compile.Tools, Host);
  if (Tested.trials().Trials.empty())
    return Judgement{.Result = Verdict::Inconclusive,
                     .Dropped = Tested.trials().Dropped.Count,
                     .Reason = Tested.trials().Reason};
  Expected<Judgement> Found = Execute.execute(Tested, Object, Options);
  if (Found && Found->Result == Verdict::Pass)
    noteWhatWasMissed(*Found, *Tested.Reference, Tested.trials());
  if (Found && Found->Result == Verdict::Miscompile)
    if (Error Failure = blamePass(*Found, Tested, Options, Compile.Tools, Host))
      return Failure;
  return Found;
}

Expected<Judgement> Judge::judgeResult(Subject &Tested, CompileResult Compiled,
                                       const CompileOptions &Options) {
  Expected<Judgement> Found =
      Compiled.Failure ? judgeFailure(*Compiled.Failure,
                                      isRefusal(*Compiled.Failure,
                                                Options.Target, Compile.Tools))
                       : judgeCode(Tested, Compiled.Output, Options);
  if (Found && Found->Result == Verdict::Miscompile)
    Found = excuseLibraryNames(std::move(*Found), Tested, Options);
  if (!Found)
    return Found;
  // FastISel leaves much to SelectionDAG, whose faults are not its own.
  if (Options.Which == Selector::Fast && isFinding(Found->Result)) {
    Expected<Judgement> Plain =
        judge(Tested, Selector::DAG, Options.OptLevel, Options.Mode);
    if (!Plain)
      return Plain;
    Plain->InFallback = Plain->Result == Found->Result;
    if (Plain->InFallback)
      return Plain;
  }
  Found->Compiled = !Compiled.Failure;
  Found->Reached = std::move(Compiled.Reached);
  if (isFinding(Found->Result) && Tested.Reference) {
    Found->Shape =
        shapeOf(*Tested.Reference, Tested.Case.Kind == CaseKind::MIR &&
                                       Options.Which == Selector::GlobalISel);
    Found->Operations = operationsOf(*Tested.Reference);
  }
  return Found;
}

Expected<std::vector<Judgement>>
Judge::judgeEach(ArrayRef<Subject *> Batch, Selector Which, unsigned OptLevel,
                 CompileMode Mode, Probing Probes) {
  std::vector<Judgement> All(Batch.size());
  if (Batch.empty())
    return All;
  Expected<std::string> Lack =
      whyNoSelector(Batch.front()->Target, Which, Host);
  if (!Lack)
    return Lack.takeError();
  if (!Lack->empty()) {
    All.assign(All.size(), {.Result = Verdict::Inconclusive, .Reason = *Lack});
    return All;
  }
  std::vector<TestCase> Cases;
  SmallVector<size_t> Places;
  for (auto [Index, Tested] : enumerate(Batch)) {
    if (Expected<TestCase> Case = Tested->caseFor(Which)) {
      Cases.push_back(std::move(*Case));
      Places.push_back(Index);
    } else {
      All[Index] = {.Result = Verdict::Inconclusive,
                    .Reason = toString(Case.takeError())};
    }
  }
  if (Error Broken = checkForBreakdown())
    return Broken;
  if (Cases.empty())
    return All;
  CompileOptions Options{Batch.front()->Target, OptLevel, Which, Mode};
  Options.Probes = Probes;
  auto Results = Compile.compileEach(Cases, Options);
  if (!Results)
    return Results.takeError();
  // The compiles that judging the code takes are not probed.
  Options.Probes = Probing::None;

  SmallVector<Subject *> Runnable;
  for (auto [Index, Result] : zip_equal(Places, *Results))
    if (Options.Target.isExecuted() && !Result.Failure &&
        !Batch[Index]->trials().Trials.empty())
      Runnable.push_back(Batch[Index]);
  if (Error Failure = Execute.compileCallers(Runnable, Options.Target))
    return Failure;
  for (auto [Index, Result] : zip_equal(Places, *Results))
    if (Error Failure = judgeResult(*Batch[Index], std::move(Result), Options)
                            .moveInto(All[Index]))
      return Failure;
  if (Error Broken = checkForBreakdown())
    return Broken;
  return All;
}

Expected<Judgement> Judge::judge(Subject &Tested, Selector Which,
                                 unsigned OptLevel, CompileMode Mode,
                                 Probing Probes) {
  auto Found = judgeEach(&Tested, Which, OptLevel, Mode, Probes);
  if (!Found)
    return Found.takeError();
  return std::move(Found->front());
}

} // namespace iselfuzz
