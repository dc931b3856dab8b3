// Runs a compiled function on its inputs, and never blames it for its caller.

#include "oracles/core/Oracle.h"
#include "oracles/execution/Caller.h"
#include "oracles/execution/EmulatorCheck.h"
#include "oracles/execution/HelperCheck.h"
#include "oracles/execution/Missed.h"
#include "oracles/execution/Session.h"
#include "oracles/execution/SimulatorCheck.h"
#include "support/Breakdown.h"
#include "target/profile/Emulator.h"

namespace iselfuzz {

namespace {
class ExecutionOracle : public Oracle {
public:
  using Oracle::Oracle;

  Error checkReady(const TargetSpec &Target) override {
    return Target.isExecuted() ? Machines.get(Target).takeError()
                               : Error::success();
  }
  Error prepare(ArrayRef<CompiledCode> Batch) override;
  Expected<Judgement> judge(const CompiledCode &Code, Judgement SoFar) override;

private:
  Expected<Judgement> run(const CompiledCode &Code, Runners &On);
  Expected<Judgement> excuseMachine(Judgement Found, const CompiledCode &Code);

  Runners Machines{Tools}, SteppingMachines{Tools, /*Stepping=*/true};
  GlueCompiler Glue{Tools};
  HelperCheck Helpers{Tools};
};
} // namespace

/// Gives each subject its Caller, unless its values are too large to pass.
Error ExecutionOracle::prepare(ArrayRef<CompiledCode> Batch) {
  SmallVector<Subject *> Lacking;
  SmallVector<std::unique_ptr<Module>> Callers;
  for (const CompiledCode &Code : Batch)
    if (Subject &Tested = Code.Tested;
        Tested.whyNotRun(Code.Options.Which).empty() &&
        !Tested.trials().empty() && !Tested.Caller &&
        CallFrames(*Tested.Reference).fitArena()) {
      Lacking.push_back(&Tested);
      Callers.push_back(buildCaller(*Tested.Reference, Tested.Target));
    }
  if (Lacking.empty())
    return Error::success();
  auto Objects = Glue.compileEach(Callers, glueOptions(Lacking[0]->Target));
  if (!Objects)
    return Objects.takeError();
  for (auto [Tested, Object] : zip_equal(Lacking, *Objects))
    Tested->Caller = std::move(Object);
  return Error::success();
}

Expected<Judgement> ExecutionOracle::run(const CompiledCode &Code,
                                         Runners &On) {
  Expected<Judgement> Seen = runSession(Code, On, Glue);
  // A session takes what cannot be loaded or run for a fault of the case.
  if (Seen)
    if (Error Broken = checkForBreakdown())
      return Broken;
  return Seen;
}

/// \p Found, a miscompile, unless the machine may be what is wrong.
Expected<Judgement> ExecutionOracle::excuseMachine(Judgement Found,
                                                   const CompiledCode &Code) {
  const CompileOptions &Options = Code.Options;
  Expected<Runner &> Started = Machines.get(Options.Target);
  if (!Started)
    return Started.takeError();
  Runner &Machine = *Started;
  // A user's simulator may have gone bad since it started, or be unsteady.
  if (Options.Target.Simulator) {
    if (Error Failure = checkSimulator(Options.Target, Tools, Machine))
      return Failure;
    Expected<Judgement> Again = run(Code, Machines);
    if (!Again)
      return Again;
    if (!Again->miscompile() ||
        Again->miscompile()->Input != Found.miscompile()->Input)
      return notJudged(Obstacle::UnsoundMachine,
                       "the simulator does not repeat a wrong result");
  }
  // On a host with AVX-512, QEMU 10.0 folds a bitwise select of all ones
  // wrongly.
  if (canStep(Options.Target)) {
    Expected<Judgement> Stepped = run(Code, SteppingMachines);
    if (!Stepped)
      return Stepped;
    if (Stepped->agreement())
      return notJudged(Obstacle::UnsoundMachine,
                       "the code is right if the emulator runs one instruction "
                       "at a time");
  }
  Expected<std::string> Doubtful =
      findMisemulated(*Found.miscompile(), Code, Tools, Machine);
  if (!Doubtful)
    return Doubtful.takeError();
  if (!Doubtful->empty())
    return notJudged(Obstacle::UnsoundMachine,
                     "the emulator gets " + *Doubtful + " wrong");
  Expected<StringRef> Mispassed = Helpers.findMispassedType(Code, Machine);
  if (!Mispassed)
    return Mispassed.takeError();
  if (!Mispassed->empty())
    return notJudged(Obstacle::UnsoundMachine,
                     "the runner's helpers do not pass " + Mispassed->str() +
                         " as the backend does");
  return Found;
}

Expected<Judgement> ExecutionOracle::judge(const CompiledCode &Code,
                                           Judgement SoFar) {
  Subject &Tested = Code.Tested;
  if (!Tested.whyNotRun(Code.Options.Which).empty())
    return SoFar;
  const TrialSet &Trials = Tested.trials();
  if (Trials.empty())
    return Judgement{.Outcome = NotJudged{Obstacle::NoInput, Trials.Reason},
                     .Dropped = Trials.Dropped.Count};
  if (!Tested.Caller)
    return notJudged(Obstacle::CannotCall,
                     "the arguments or the result are too large to pass");
  Expected<Judgement> Found = run(Code, Machines);
  if (Found && Found->miscompile())
    return excuseMachine(std::move(*Found), Code);
  if (Found && Found->agreement() && Trials.TellsNothing && Trials.size() == 1)
    return notJudged(Obstacle::NoInput,
                     "the code returns, but the reference can tell no bit of "
                     "what it computes");
  if (Found && Found->agreement())
    noteWhatWasMissed(*Found, *Tested.Reference, Trials);
  return Found;
}

std::unique_ptr<Oracle> makeExecutionOracle(Compiler &Tools) {
  return std::make_unique<ExecutionOracle>(Tools);
}

} // namespace iselfuzz
