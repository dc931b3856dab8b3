// One thread gets the right values even if a volatile or atomic access is
// dropped, repeated, split or weakened. Only watching the linked LLVM shows it.

#include "oracles/accesses/AccessCheck.h"
#include "oracles/accesses/TargetRules.h"
#include "oracles/core/Oracle.h"
#include "oracles/inputs/InputText.h"
#include "target/profile/Backend.h"

#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

static Expected<std::optional<AccessFault>>
checkInWorker(const AccessQuestion &Question) {
  return checkAccessesInProcess(Question, [&](PassObserver Observer,
                                              IRObserver OfIR) {
    return compileInProcess(Question.Case, Question.Options, Observer, OfIR);
  });
}
static const Job CheckJob("check-accesses", checkInWorker);

static bool canCheck(const CompiledCode &Code) {
  const Subject &Tested = Code.Tested;
  return Tested.Reference && hasOrderedAccess(*Tested.Reference) &&
         (Code.Options.Which != Selector::GlobalISel ||
          Tested.NotCallable.empty()) &&
         keepsControlFlowGraph(Triple(Tested.Target.TripleName));
}

namespace {
class AccessOracle : public Oracle {
public:
  using Oracle::Oracle;

  Expected<Judgement> judge(const CompiledCode &Code,
                            Judgement SoFar) override {
    if (SoFar.miscompile() || !Tools.Tools.isLinked() || !canCheck(Code))
      return SoFar;
    Subject &Tested = Code.Tested;
    const TrialSet &Trials = Tested.trials();
    if (Trials.empty())
      return SoFar;
    Expected<TestCase> Case = Tested.caseFor(Code.Options.Which);
    if (!Case)
      return Case.takeError();
    double CpuSeconds = 2 + 4 * compileSeconds(*Case, CompileMode::Quick);
    std::optional<AccessFault> Fault;
    if (Error Failure =
            Tools.Host
                .run(CheckJob,
                     askAboutAccesses(std::move(*Case), Code.Options,
                                      *Tested.Reference, Trials),
                     CpuSeconds)
                .moveInto(Fault)) {
      if (!Failure.isA<WorkerDeath>())
        return Failure;
      return notJudged(Obstacle::CheckerDied,
                       "in the check of volatile and atomic accesses, " +
                           toString(std::move(Failure)));
    }
    if (!Fault)
      return SoFar;
    Fault->Wrong.Input =
        formatInput(Trials.Inputs[Fault->Trial], *Tested.Reference);
    if (Blame &Blamed = Fault->Wrong.Blamed; !Fault->Made.Steps.empty()) {
      Fault->Made.Steps = Blamed.Steps;
      blameOn(Fault->Made, backendName(Tested.Target.TripleName), Blamed);
    }
    return Judgement{.Outcome = std::move(Fault->Wrong)};
  }
};
} // namespace

std::unique_ptr<Oracle> makeAccessOracle(Compiler &Tools) {
  return std::make_unique<AccessOracle>(Tools);
}

} // namespace iselfuzz
