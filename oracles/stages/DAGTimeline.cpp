#include "oracles/stages/DAGTimeline.h"

#include "target/ir/IRText.h"

namespace iselfuzz {

static bool stopAfterSelection(StringRef, MachineFunction &) { return false; }

void DAGTimeline::replay() {
  consumeError(Compile(Question.Case, stopAfterSelection, {}).takeError());
}

std::optional<ConventionModel> DAGTimeline::buildModel(const Module &Model) {
  std::vector<DAGSnapshot> Built;
  auto Take = [&](const DAGMoment &Now) {
    if (Now.Phase == DAGPhase::Build)
      Built.push_back(DAGWatch::active()->snapshot());
  };
  DAGWatch Watch("", Context, Take);
  Watch.OnlyBuilds = true;
  auto Compiled = expectedToOptional(
      Compile({CaseKind::IR, printIR(Model)}, stopAfterSelection, {}));
  if (!Compiled || Compiled->Failure || Built.size() != 1 ||
      Watch.Functions.size() != 1)
    return std::nullopt;
  return ConventionModel{std::move(Watch.Functions[0]), std::move(Built[0])};
}

Expected<std::unique_ptr<DAGTimeline>>
DAGTimeline::record(const PassQuestion &Question, StringRef Name,
                    ObservedCompile Compile) {
  std::unique_ptr<DAGTimeline> Made(new DAGTimeline(Question, Name, Compile));
  {
    auto Take = [&](const DAGMoment &Now) {
      if (Now.When == DAGMoment::EndOfPhase)
        Made->Milestones.push_back({Now, DAGWatch::active()->snapshot()});
    };
    DAGWatch Watch(Name, Made->Context, Take);
    if (Error Failure =
            Compile(Question.Case, stopAfterSelection, {}).takeError())
      return Failure;
    if (Watch.Functions.size() != 1 || Made->Milestones.empty())
      return Made;
    // An IR pass of the backend may have left IR that is not valid.
    if (errorToBool(
            parseIR(Watch.IR, Name, Made->Context).moveInto(Made->IR))) {
      Made->Milestones.clear();
      return Made;
    }
    Made->Selected = std::move(Watch.Functions[0]);
  }
  Made->Runnable = runnableCopy(*Made->IR);
  Made->Source = Made->IR->getFunction(Name);
  Made->Models.emplace(*Made->Source,
                       std::bind_front(&DAGTimeline::buildModel, Made.get()));
  // A model takes a compile, which cannot be done in the middle of another.
  Made->Models->caller();
  for (const Milestone &Each : Made->Milestones)
    for (const DAGNode &Node : Each.DAG.Nodes)
      if (Node.Call)
        Made->Models->calleeOf(*Node.Call);
  Made->Models->close();
  return Made;
}

LiftResult DAGTimeline::lift(ArrayRef<const DAGSnapshot *> DAGs, size_t Settled,
                             const LiftOptions &Options, unsigned VScale,
                             function_ref<void(BuiltValue, Value *)> OnBuilt) {
  Function *Plain = Runnable->getFunction(Name);
  if (Lifted) {
    Lifted->replaceAllUsesWith(Plain);
    Lifted->eraseFromParent();
  }
  LiftResult Result =
      liftDAGs({*Source, Selected, DAGs, *Models, VScale, Settled, OnBuilt},
               *Runnable, Options);
  Lifted = Result.Lifted;
  if (Lifted && Name != Question.Name) {
    Plain->replaceAllUsesWith(Lifted);
    Result.Lifted = Runnable->getFunction(Question.Name);
  }
  return Result;
}

StageVerdict DAGTimeline::judge(StageJudge &Judge, unsigned Which,
                                const DAGSnapshot &Shown) {
  SmallVector<const DAGSnapshot *> DAGs(Milestones.back().When.DAG + 1);
  for (const auto &[When, DAG] : Milestones)
    if (When.DAG < Which || When.Phase == DAGPhase::Build)
      DAGs[When.DAG] = &DAG;
  DAGs[Which] = &Shown;
  return Judge.judge([&](const LiftOptions &Options, unsigned VScale) {
    return lift(DAGs, Which + 1, Options, VScale);
  });
}

} // namespace iselfuzz
