#include "oracles/judge/Judge.h"

#include "oracles/blame/Inquiry.h"
#include "oracles/judge/Shape.h"
#include "oracles/judge/Topic.h"
#include "support/Breakdown.h"
#include "target/compile/OptionCheck.h"
#include "target/compile/Refusal.h"
#include "target/compile/SelectorSupport.h"

namespace iselfuzz {

extern OracleMaker makeExecutionOracle, makeStageOracle, makeEmptyCodeOracle,
    makeAccessOracle;

/// In the order in which they are asked.
static constexpr std::array OracleMakers{makeExecutionOracle, makeStageOracle,
                                         makeEmptyCodeOracle, makeAccessOracle};

Judge::Judge(Toolchain Tools, const std::optional<Toolchain> &Before)
    : Compile(std::move(Tools), Host) {
  for (auto Make : OracleMakers)
    Oracles.push_back(Make(Compile));
  Lab = std::make_unique<Laboratory>(*Oracles.front());
  if (Before)
    Baseline = std::make_unique<Judge>(*Before);
}

Judge::~Judge() = default;

void Judge::inquire(Subject &Tested, Selector Which, unsigned OptLevel,
                    Judgement &Seen) {
  Blame Blamed = Seen.blame();
  if (!canCheckPasses(Tested, Which, Compile.Tools) || Blamed.IsConvention ||
      Tested.trials().empty())
    return;
  Laboratory::Specimen Wrong{
      Tested,
      cantFail(Tested.caseFor(Which)),
      {Tested.Target, OptLevel, Which, CompileMode::Quick},
      Seen};
  if (!Blamed.isPinned())
    findGuiltyStep(Wrong, *Lab, Blamed);
  if (Blamed.Basis != Grounds::None && Blamed.Workaround.empty())
    findWorkaround(Wrong, *Lab, Blamed);
  Seen.miscompile()->Blamed = std::move(Blamed);
}

static Expected<Judgement> judgeFailure(const CompileFailure &Failure,
                                        const CompileOptions &Options,
                                        Compiler &Compile) {
  using Kind = CompileFailure::Kind;
  if (Failure.What == Kind::Refused ||
      isRefusal(Failure, Options.Target, Compile.Tools))
    return notJudged(Obstacle::Refused, Failure.Message);
  Expected<std::string> Objection = objectionToOptions(Compile, Options);
  if (!Objection)
    return Objection.takeError();
  if (!Objection->empty())
    return notJudged(Obstacle::Refused, *Objection);
  if (Failure.What == Kind::Unreadable)
    return notJudged(Obstacle::Unreadable, Failure.Message);
  // The verifier is slow on huge functions, and is not under test.
  if (Failure.What == Kind::Hang &&
      Failure.Blamed.stage() == Blame::Stage::Verifier)
    return notJudged(Obstacle::SlowVerifier, Failure.Message);
  return Judgement{.Outcome = Failure};
}

Error Judge::checkCanRun(const TargetSpec &Target) {
  for (Oracle &Each : make_pointee_range(Oracles))
    if (Error Lack = Each.checkReady(Target))
      return Lack;
  return Error::success();
}

Expected<Judgement> Judge::judgeCode(const CompiledCode &Code) {
  Judgement SoFar =
      notJudged(Obstacle::NotRun,
                "not run: " + Code.Tested.whyNotRun(Code.Options.Which));
  for (Oracle &Each : make_pointee_range(Oracles)) {
    Expected<Judgement> Next = Each.judge(Code, std::move(SoFar));
    if (!Next)
      return Next;
    SoFar = std::move(*Next);
  }
  if (SoFar.miscompile())
    return excuseLibraryNames(std::move(SoFar), Code.Tested, Code.Options);
  return SoFar;
}

Expected<Judgement> Judge::judgeResult(Subject &Tested, CompileResult Compiled,
                                       const CompileOptions &Options) {
  if (Compiled.Failure && Options.Which == Selector::GlobalISel &&
      Tested.Unfit && Tested.Unfit->mayCause(*Compiled.Failure))
    return notJudged(Obstacle::NoCase,
                     "the MIR is not fit to compile: " + Tested.Unfit->Reason);
  Expected<Judgement> Found =
      Compiled.Failure
          ? judgeFailure(*Compiled.Failure, Options, Compile)
          : judgeCode({Tested, Options, Compiled.Output, WantsBlame});
  if (!Found)
    return Found;
  // FastISel leaves much to SelectionDAG, whose faults are not its own.
  if (Options.Which == Selector::Fast && isFinding(Found->verdict())) {
    Expected<Judgement> Plain =
        judge(Tested, Selector::DAG, Options.OptLevel, Options.Mode);
    if (!Plain)
      return Plain;
    Plain->InFallback = Plain->verdict() == Found->verdict();
    if (Plain->InFallback)
      return Plain;
  }
  Found->Reached = std::move(Compiled.Reached);
  if (!isFinding(Found->verdict()))
    return Found;
  bool IsMIR = Tested.Case.Kind == CaseKind::MIR &&
               Options.Which == Selector::GlobalISel;
  if (Tested.Reference) {
    Found->Shape = shapeOf(*Tested.Reference, IsMIR);
    Found->Operations = operationsOf(*Tested.Reference);
  }
  if (IsMIR)
    Found->Topic = topicOfMIR(Tested.Case.Text);
  else if (Tested.Reference)
    Found->Topic = topicOf(*Tested.Reference);
  return Found;
}

Expected<std::vector<Judgement>>
Judge::judgeEach(ArrayRef<Subject *> Batch, Selector Which, unsigned OptLevel,
                 CompileMode Mode, Probing Probes, CodeFilter IsWanted) {
  std::vector<Judgement> All(Batch.size());
  if (Batch.empty())
    return All;
  Expected<std::string> Lack =
      whyNoSelector(Batch.front()->Target, Which, Host);
  if (!Lack)
    return Lack.takeError();
  if (!Lack->empty()) {
    All.assign(All.size(), notJudged(Obstacle::NoSelector, *Lack));
    return All;
  }
  std::vector<TestCase> Cases;
  SmallVector<size_t> Places;
  for (auto [Index, Tested] : enumerate(Batch)) {
    if (Expected<TestCase> Case = Tested->caseFor(Which)) {
      Cases.push_back(std::move(*Case));
      Places.push_back(Index);
    } else {
      All[Index] = notJudged(Obstacle::NoCase, toString(Case.takeError()));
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

  SmallVector<CompiledCode> Compiled;
  SmallVector<std::pair<size_t, CompileResult *>> Wanted;
  for (auto [Index, Result] : zip_equal(Places, *Results)) {
    if (IsWanted && !IsWanted(*Batch[Index], Result) && !Result.Failure) {
      All[Index] = notJudged(Obstacle::NotRun, "not run");
      All[Index].Reached = std::move(Result.Reached);
      continue;
    }
    Wanted.emplace_back(Index, &Result);
    if (!Result.Failure)
      Compiled.push_back({*Batch[Index], Options, Result.Output});
  }
  for (Oracle &Each : make_pointee_range(Oracles))
    if (Error Failure = Each.prepare(Compiled))
      return Failure;
  for (auto [Index, Result] : Wanted)
    if (Error Failure = judgeResult(*Batch[Index], std::move(*Result), Options)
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
