// Narrows a fault of the legalizer down to one of its steps.

#include "oracles/stages/Culprit.h"
#include "target/explain/LegalizerTrace.h"

namespace iselfuzz {

/// Nothing if that cannot be told.
static std::optional<bool> passes(const MachineFunction &MF,
                                  const PassQuestion &Question, Trial &Run,
                                  const LiftOptions &Options) {
  StageLifter Stages(MF, Question);
  Function *Lifted = Stages.lift(MF, Options).Lifted;
  if (!Lifted)
    return std::nullopt;
  RefOutcome Outcome = runStage(*Lifted, Run, Question.Target.Semantics);
  if (Outcome.End == RefOutcome::Kind::Inconclusive)
    return std::nullopt;
  return !findConcreteDifference(Run.Reference, Outcome) &&
         !findLostDefinition(Run.Reference, Run.Reference, Outcome);
}

/// Compiles as far as the legalizer's end, and shows each of its steps.
static void watchSteps(const PassQuestion &Question, ObservedCompile Compile,
                       StepWatch::Viewer View) {
  auto Own = [&](const BlamedStep &Done, const MachineFunction &MF) {
    if (MF.getName() == Question.Name)
      View(Done, MF);
  };
  StepWatch Watch(Own);
  consumeError(Compile([&](StringRef Pass, MachineFunction &MF) {
                 Watch.flush(MF);
                 return Pass != "legalizer";
               }).takeError());
}

std::optional<BlamedStep> findFaultyStep(const PassQuestion &Question,
                                         Trial Run, const LiftOptions &Options,
                                         ObservedCompile Compile) {
  std::vector<BlamedStep> Steps;
  watchSteps(Question, Compile,
             [&](const BlamedStep &Done, const MachineFunction &) {
               Steps.push_back(Done);
             });
  // A compile costs less than a run after each of hundreds of steps: bisect.
  size_t Low = 0, FirstWrong = Steps.size();
  while (Low < FirstWrong) {
    // A step may leave what has no meaning, such as a G_BSWAP of s24. That is
    // its fault, unless the next steps make something right of it.
    constexpr size_t MaxSkipped = 16;
    size_t Middle = (Low + FirstWrong) / 2, Index = 0, Judged = Middle;
    std::optional<bool> Right;
    watchSteps(Question, Compile,
               [&](const BlamedStep &, const MachineFunction &MF) {
                 if (!Right && Index >= Middle &&
                     Index <= Middle + MaxSkipped && Index < FirstWrong) {
                   Right = passes(MF, Question, Run, Options);
                   Judged = Index;
                 }
                 ++Index;
               });
    if (Right.value_or(false))
      Low = Judged + 1;
    else
      FirstWrong = Middle;
  }
  return FirstWrong < Steps.size() ? std::optional(Steps[FirstWrong])
                                   : std::nullopt;
}

} // namespace iselfuzz
