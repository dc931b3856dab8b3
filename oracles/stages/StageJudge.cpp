#include "oracles/stages/StageJudge.h"

#include "oracles/execution/StandIns.h"
#include "oracles/lift/LiftIntrinsics.h"
#include "oracles/stages/Stage.h"
#include "target/ir/IRText.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

namespace {

/// A worker has no machine to ask.
struct OnlyStandIns : Surroundings {
  Expected<std::vector<Answer>> ask(const CallBase &, unsigned, Voter,
                                    ArrayRef<Question>) override {
    return createStringError("no machine runs it between two passes");
  }
};

} // namespace

StageJudge::StageJudge(const PassQuestion &Question)
    : Question(Question), Blames(Question.Mode != PassCheckMode::Detect) {
  for (const Trial &Each : Question.Trials)
    Trials.push_back(withPadding(Each));
}

StageJudge StageJudge::forTrial(unsigned Index) const {
  StageJudge Narrowed = *this;
  Narrowed.Trials = {Trials[Index - FirstIndex]};
  Narrowed.FirstIndex = Index;
  Narrowed.Blames = true;
  return Narrowed;
}

RefOutcome StageJudge::run(const Function &F, unsigned Index,
                           InterpreterOptions Options) {
  OnlyStandIns Outside;
  // They are those of the case: a pass may declare the runtime's functions.
  if (Question.Target.isExecuted() && Question.Case.Kind == CaseKind::IR &&
      any_of(*F.getParent(), [&](const Function &Other) {
        return Other.isDeclaration() && !Other.isIntrinsic() &&
               StringRef(Question.Case.Text)
                   .contains(("@" + Other.getName()).str());
      }))
    if (auto Case = expectedToOptional(parseIR(
            Question.Case.Text, "case", F.getContext(), &Question.Target)))
      Outside.StandIns = buildStandIns(**Case, /*Clobbers=*/false);
  Options.Outside = Outside.StandIns ? &Outside : nullptr;
  RefOutcome Outcome =
      runStage(F, Trials[Index], Question.Target.Semantics, Options);
  Steps += Outcome.Steps;
  return Outcome;
}

/// Noise finds most faults, so to detect them the other fillers take turns.
bool StageJudge::isWorthRunning(unsigned Index, Filler Fill) const {
  return Blames || Fill == Filler::Noise ||
         Index % 4 == (Fill == Filler::Ones ? 0 : 2);
}

/// Nothing if it cannot be lifted, and an empty outcome for a skipped trial.
std::optional<std::vector<RefOutcome>>
StageJudge::runAll(Lift Lifted, const LiftOptions &Options, LiftResult &Result,
                   function_ref<bool(unsigned Index)> IsWanted) {
  std::map<unsigned, SmallVector<unsigned>> ByVScale;
  for (auto [Index, Each] : enumerate(Trials))
    if (IsWanted(Index))
      ByVScale[Each.Input.VScale].push_back(Index);
  std::vector<RefOutcome> Outcomes(Trials.size());
  for (const auto &[VScale, Indices] : ByVScale) {
    Result = Lifted(Options, VScale);
    if (!Result.Lifted)
      return std::nullopt;
    for (unsigned Index : Indices)
      Outcomes[Index] = run(*Result.Lifted, Index);
  }
  return Outcomes;
}

StageVerdict StageJudge::wrong(unsigned Index, Difference What,
                               bool IsConcrete) const {
  return {StageState::Wrong,
          {.Blamed = {.Basis = Grounds::Comparison},
           .Trial = FirstIndex + Index,
           .What = std::move(What),
           .IsConcrete = IsConcrete}};
}

/// The machine may fill open bits just as the reference wants. So a trial with
/// a wrong bit that no filler changes takes the place of that of \p Found.
StageVerdict StageJudge::preferCertain(Lift Lifted, StageVerdict Found) {
  auto Run = [&](Filler Fill) {
    LiftResult Result;
    return runAll(Lifted, {Side::Compiled, Fill, false}, Result,
                  [](unsigned) { return true; })
        .value_or(std::vector<RefOutcome>());
  };
  auto Noise = Run(Filler::Noise), Ones = Run(Filler::Ones),
       Zeros = Run(Filler::Zeros);
  for (size_t Index :
       seq(std::min({Noise.size(), Ones.size(), Zeros.size()}))) {
    const RefOutcome &Right = Trials[Index].Reference;
    RefOutcome Common = Noise[Index];
    keepCommonBits(Common, Ones[Index]);
    keepCommonBits(Common, Zeros[Index]);
    if (auto Wrong = findConcreteDifference(Right, Noise[Index]);
        Wrong && findConcreteDifference(Right, Common))
      return wrong(Index, *Wrong, true);
  }
  Found.Fault.What.RestsOnOpenBits = true;
  return Found;
}

StageVerdict StageJudge::judge(Lift Lifted) {
  // A flag is harmless unless it does harm whatever the open bits are.
  std::vector<std::optional<Difference>> Lost(Trials.size());
  BitVector AlwaysLost(Trials.size(), Blames), Compared(Trials.size()),
      Doubted(Trials.size());
  std::optional<StageVerdict> Harmful;
  std::string Doubt = "no trial";
  for (Filler Fill : {Filler::Noise, Filler::Ones, Filler::Zeros}) {
    LiftResult Result, WithFlags;
    auto IsWanted = [&](unsigned Index) { return isWorthRunning(Index, Fill); };
    auto Plain =
        runAll(Lifted, {Side::Compiled, Fill, false}, Result, IsWanted);
    if (!Plain)
      return {.Obstacle = Result.Obstacle};
    if (Blames && StringRef(Result.Obstacle).ends_with(IllTyped))
      return wrong(0, {Symptom::Fault, "a return", Result.Obstacle}, false);
    auto Flagged = Blames ? runAll(Lifted, {Side::Compiled, Fill, true},
                                   WithFlags, IsWanted)
                          : std::nullopt;
    // What an unknown operation leaves open is no step's doing.
    if (!Flagged || !Result.Obstacle.empty())
      AlwaysLost.reset();
    for (auto [Index, Each, Outcome] : enumerate(Trials, *Plain)) {
      if (!IsWanted(Index))
        continue;
      if (auto Wrong = findConcreteDifference(Each.Reference, Outcome)) {
        StageVerdict Verdict = wrong(Index, *Wrong, true);
        if (!Blames && Result.UsedFiller)
          Verdict = preferCertain(Lifted, std::move(Verdict));
        Verdict.Obstacle = Result.Obstacle;
        return Verdict;
      }
      bool Returned = Outcome.End == RefOutcome::Kind::Returned;
      if (Blames || !Result.Obstacle.empty()
              ? decidesAll(Each.Reference, Outcome)
              : Returned) {
        Compared.set(Index);
      } else {
        Doubted.set(Index);
        Doubt = !Result.Obstacle.empty() ? Result.Obstacle
                : Returned               ? "bits that are not known"
                                         : Outcome.Reason;
      }
      if (!Flagged)
        continue;
      const RefOutcome &Strict = (*Flagged)[Index];
      if (auto Wrong = findConcreteDifference(Each.Reference, Strict);
          Wrong && !Harmful)
        Harmful = wrong(Index, *Wrong, false);
      if (AlwaysLost[Index]) {
        Lost[Index] =
            Returned && Strict.End == RefOutcome::Kind::UndefinedBehavior
                ? Difference{Symptom::Fault, "a return", "ub: " + Strict.Reason}
                : findLostDefinition(
                      Each.Reference,
                      Strict.HasGivenUp ? Outcome : Each.Reference, Strict);
        AlwaysLost[Index] = Lost[Index].has_value();
      }
    }
    if (!Result.UsedFiller && !WithFlags.UsedFiller)
      break;
  }
  if (Harmful)
    return *Harmful;
  if (int Index = AlwaysLost.find_first(); Index >= 0)
    return wrong(Index, *Lost[Index], false);
  if (Compared.none() || (Blames && Doubted.any()))
    return {.Obstacle = Doubt};
  return {.State = StageState::Right,
          .Compared = static_cast<unsigned>(Compared.count())};
}

std::unique_ptr<Module> runnableCopy(const Module &M) {
  ValueToValueMapTy Copies;
  return runnableCopy(M, Copies);
}

std::unique_ptr<Module> runnableCopy(const Module &M,
                                     ValueToValueMapTy &Copies) {
  std::unique_ptr<Module> Copy = CloneModule(M, Copies);
  // That is how an observer ends the compile of a function.
  for (Function &F : *Copy)
    if (F.hasAvailableExternallyLinkage())
      F.setLinkage(GlobalValue::ExternalLinkage);
  // The exact result is among those that these flags allow, and can be
  // compared.
  for (Function &F : *Copy)
    for (Instruction &I : instructions(F))
      if (isa<FPMathOperator>(I)) {
        I.setHasAllowReassoc(false);
        I.setHasAllowContract(false);
        I.setHasAllowReciprocal(false);
        I.setHasApproxFunc(false);
      }
  liftIntrinsics(*Copy);
  return Copy;
}

StageVerdict StageJudge::judge(const Module &M) {
  std::unique_ptr<Module> Copy = runnableCopy(M);
  const Function *F = Copy->getFunction(Question.Name);
  StageVerdict Verdict{.Obstacle = "a function that a pass has replaced"};
  for (unsigned Index :
       seq<unsigned>(F && !F->isDeclaration() ? Trials.size() : 0)) {
    const RefOutcome &Right = Trials[Index].Reference;
    RefOutcome Outcome = run(*F, Index);
    if (auto Wrong = findConcreteDifference(Right, Outcome))
      return wrong(Index, *Wrong, true);
    // Open bits may be the interpreter's doubt, but poison is the pass's doing.
    if (auto Lost = findLostDefinition(Right, Right, Outcome);
        Lost && Blames && !Outcome.HasGivenUp &&
        any_of(zip(Right.Result.Lanes, Outcome.Result.Lanes), [](auto Both) {
          return std::get<0>(Both).isExact() && std::get<1>(Both).Poison;
        }))
      return wrong(Index, *Lost, false);
    if (Blames ? decidesAll(Right, Outcome)
               : Outcome.End == RefOutcome::Kind::Returned)
      ++Verdict.Compared;
    else
      Verdict.Obstacle =
          Outcome.Reason.empty() ? "bits that are not known" : Outcome.Reason;
  }
  if (Verdict.Compared)
    Verdict = {.State = StageState::Right, .Compared = Verdict.Compared};
  return Verdict;
}

} // namespace iselfuzz
