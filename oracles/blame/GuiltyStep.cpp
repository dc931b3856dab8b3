#include "oracles/blame/Inquiry.h"

#include "target/profile/Backend.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

using Outcome = Laboratory::Outcome;

/// The latest whose experiment makes the code right. An earlier one may only
/// prepare what a later one gets wrong.
static const SuspectStep *findCure(ArrayRef<SuspectStep> Suspects,
                                   const Laboratory::Specimen &Wrong,
                                   Laboratory &Lab) {
  for (const SuspectStep &Each : reverse(Suspects))
    if (!Each.Without.Function.empty() &&
        Lab.withoutStep(Wrong, Each.Without) == Outcome::Right)
      return &Each;
  return nullptr;
}

static const SuspectStep *findLaterPass(ArrayRef<SuspectStep> Passes,
                                        const Laboratory::Specimen &Wrong,
                                        Laboratory &Lab) {
  // Without one of these the code is no program, and right only by chance.
  static const Regex Needed(
      "pseudo|expand|lower|prologepilog|stackifier|x86-codegen");
  StringSet<> Tried;
  for (const SuspectStep &Each : reverse(Passes))
    if (!Needed.match(Each.Pass) && Tried.insert(Each.Pass).second &&
        Lab.withoutPass(Wrong, Each.Pass) == Outcome::Right)
      return &Each;
  return nullptr;
}

/// The first of those with the greatest weight. Null if \p MustBeAlone and the
/// others are about other operations.
static const SuspectStep *weightiest(ArrayRef<SuspectStep> Suspects,
                                     bool MustBeAlone) {
  const SuspectStep *First =
      max_element(Suspects, [](const auto &A, const auto &B) {
        return A.Weight < B.Weight;
      });
  if (First == Suspects.end() || First->Made.Steps.empty())
    return nullptr;
  bool IsAlone = all_of(Suspects, [&](const SuspectStep &Other) {
    return Other.Weight < First->Weight || Other.Made.Steps.empty() ||
           Other.Made.Steps[0].Opcode == First->Made.Steps[0].Opcode;
  });
  return IsAlone || !MustBeAlone ? First : nullptr;
}

static bool makesCalls(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && !Call->getIntrinsicID();
  });
}

/// Names the one telling operation of the case, if it has no more.
static void blameSoleOperation(const Laboratory::Specimen &Wrong,
                               Blame &Blamed) {
  StringRef Shape = Wrong.Seen.Shape;
  Shape.consume_front("vector ");
  if (Wrong.Tested.Case.Kind != CaseKind::IR || Shape.contains(' '))
    return;
  Blamed.Steps = {{Shape.empty() ? PassingStep.str() : Shape.str()}};
  Blamed.Basis = Grounds::Elimination;
}

static void blameCall(const Laboratory::Specimen &Wrong, Laboratory &Lab,
                      Blame &Blamed) {
  // These passes cannot be skipped, but can be made to work in another way.
  static constexpr struct {
    StringLiteral Option, Pass, Step;
  } Ways[] = {{"-optimize-regalloc", "regallocfast", "reload"},
              {"-frame-pointer=all", "prologepilog", "frame-index"}};
  for (auto [Option, Pass, Step] : Ways)
    if (Wrong.Seen.Executed &&
        Lab.withOption(Wrong, Option) == Outcome::Right) {
      Blamed = {.Pass = Pass.str(),
                .Steps = {{Step.str()}},
                .Basis = Grounds::Experiment,
                .Workaround = Option.str()};
      return;
    }
  blameSoleOperation(Wrong, Blamed);
  if (!Blamed.Steps.empty())
    Blamed.Pass = Wrong.Options.Which == Selector::DAG ? BuilderPassName.str()
                                                       : "irtranslator";
}

void findGuiltyStep(const Laboratory::Specimen &Wrong, Laboratory &Lab,
                    Blame &Blamed) {
  if (Blamed.Basis == Grounds::Comparison)
    return blameSoleOperation(Wrong, Blamed);
  auto Report = expectedToOptional(
      checkPasses(Wrong.Case, Wrong.Options, *Wrong.Tested.Reference,
                  failingTrial(Wrong.Tested, Wrong.Seen),
                  PassCheckMode::Suspect, Lab.Host));
  if (!Report)
    return;
  auto Accuse = [&](const SuspectStep *Guilty, Grounds Basis) {
    if (!Guilty)
      return false;
    Blamed = {.Pass = Guilty->Pass, .Basis = Basis};
    blameOn(Guilty->Made, backendName(Wrong.Options.Target.TripleName), Blamed);
    // Shared code selects what a target's tables say.
    if (Blamed.stage() == Blame::Stage::Selector &&
        std::exchange(Blamed.OnAnyTarget, false))
      Blamed.Maker.clear();
    return true;
  };
  if (Wrong.Seen.Executed &&
      ((!Report->Fault &&
        Accuse(findLaterPass(Lab.laterPasses(Wrong), Wrong, Lab),
               Grounds::Experiment)) ||
       Accuse(findCure(Report->Patterns, Wrong, Lab), Grounds::Experiment) ||
       Accuse(findCure(Report->Unchecked, Wrong, Lab), Grounds::Experiment)))
    return;
  // Frames and calls are laid out by steps that are not among the suspects.
  if (makesCalls(*Wrong.Tested.Reference))
    return blameCall(Wrong, Lab, Blamed);
  if (!Report->Unchecked.empty())
    Accuse(weightiest(Report->Unchecked,
                      /*MustBeAlone=*/Report->LastRightPass.empty()),
           Grounds::Elimination);
  else
    Accuse(weightiest(Report->Patterns, /*MustBeAlone=*/true),
           Grounds::Elimination);
}

} // namespace iselfuzz
