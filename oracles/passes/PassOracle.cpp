#include "oracles/passes/PassOracle.h"

#include "oracles/inputs/InputText.h"
#include "oracles/passes/PassCheck.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static bool canWatch(const CompileOptions &Options, const Toolchain &Tools) {
  return Options.Which == Selector::GlobalISel && Tools.isLinked();
}

static Judgement compiledOnly(const TargetSpec &Target, StringRef Checked) {
  return {.Result = Verdict::Compiled,
          .Reason = formatv("compiled and verified{0}{1}; not run: {2}",
                            Checked.empty() ? "" : "; ", Checked,
                            "no runner for " + Target.label())};
}

static Judgement miscompile(const PassFault &Fault, const Trial &Failing,
                            const Function &Reference) {
  std::string Place = Fault.Place == "result" ? "" : Fault.Place + ": ";
  return {.Result = Verdict::Miscompile,
          .Reason = "seen in the MIR; the code was not run",
          .Difference = Mismatch{formatInput(Failing.Input, Reference),
                                 Place + Fault.Expected, Place + Fault.Actual},
          .Pass = Fault.Pass,
          .Culprit = Fault.Culprit,
          .PassesChecked = true};
}

/// Legalization may multiply a function's steps by thousands. So the trials go
/// in batches, each sized by the one before to fit a worker's time.
static Expected<Judgement>
checkInBatches(Subject &Tested, const CompileOptions &Options, Worker &Host) {
  constexpr uint64_t StepsInBatch = 4'000'000, StepsInAll = 5 * StepsInBatch;
  ArrayRef<Trial> Left = Tested.trials().Trials;
  size_t BatchSize = 16, Compared = 0;
  uint64_t Steps = 0;
  PassReport Report;
  while (!Left.empty() && Report.Obstacle.empty() && Steps < StepsInAll) {
    ArrayRef<Trial> Batch = Left.take_front(BatchSize);
    if (Error Failure = checkPasses(Tested.Case, Options, *Tested.Reference,
                                    Batch, PassCheckMode::Detect, Host)
                            .moveInto(Report)) {
      if (Batch.size() == 1 || !Failure.isA<WorkerDeath>())
        return Failure;
      consumeError(std::move(Failure));
      BatchSize = 1;
      continue;
    }
    if (Report.Fault)
      return miscompile(*Report.Fault, Batch[Report.Fault->Trial],
                        *Tested.Reference);
    Left = Left.drop_front(Batch.size());
    Compared += Report.Compared;
    Steps += Report.Steps;
    BatchSize = 1 + StepsInBatch * Batch.size() / (Report.Steps + 1);
  }

  std::string Checked =
      formatv("the MIR agreed on {0} of {1} inputs", Compared,
              Tested.trials().Trials.size() + Tested.trials().Dropped.Count);
  if (Report.Obstacle.empty())
    Checked += " up to the instruction selector";
  else if (Report.LastRightPass.empty())
    Checked = "the MIR could not be checked (" + Report.Obstacle + ")";
  else
    Checked += formatv(" up to {0}, and could not be checked further ({1})",
                       Report.LastRightPass, Report.Obstacle);
  Judgement Found = compiledOnly(Options.Target, Checked);
  Found.UnknownOpcode = Report.Obstacle;
  Found.PassesChecked = Compared > 0;
  return Found;
}

Expected<Judgement> judgeWithoutRunning(Subject &Tested,
                                        const CompileOptions &Options,
                                        const Toolchain &Tools, Worker &Host) {
  if (!canWatch(Options, Tools))
    return compiledOnly(Options.Target, "");
  if (Tested.trials().Trials.empty())
    return compiledOnly(Options.Target, "the MIR could not be checked (" +
                                            Tested.trials().Reason + ")");
  Judgement Found;
  if (Error Failure = handleErrors(
          checkInBatches(Tested, Options, Host).moveInto(Found),
          [&](const WorkerDeath &Death) {
            Found = {.Result = Verdict::Inconclusive,
                     .Reason = "the pass-by-pass check died with " +
                               Death.End.describe()};
          }))
    return Failure;
  return Found;
}

/// Poison in the result does not explain wrong memory, nor the other way round,
/// and neither explains why code faults.
static bool mayExplain(const PassFault &Fault, const Mismatch &Seen) {
  if (Fault.IsConcrete || StringRef(Fault.Actual).starts_with("ub"))
    return true;
  bool IsInMemory = StringRef(Seen.Actual).starts_with("at ");
  return !StringRef(Seen.Actual).starts_with("fault") &&
         IsInMemory == (Fault.Place != "result");
}

Error blamePass(Judgement &Found, Subject &Tested,
                const CompileOptions &Options, const Toolchain &Tools,
                Worker &Host) {
  if (!canWatch(Options, Tools))
    return Error::success();
  Expected<PassReport> Report = checkPasses(
      Tested.Case, Options, *Tested.Reference,
      Tested.trials().Trials[Found.Executed - 1], PassCheckMode::Blame, Host);
  // The miscompile stands without blame.
  if (!Report)
    return handleErrors(Report.takeError(), [](const WorkerDeath &) {});
  Found.UnknownOpcode = Report->Obstacle;
  if (Report->Fault && !mayExplain(*Report->Fault, *Found.Difference))
    Report->Fault.reset();
  if (Report->Fault) {
    Found.Pass = Report->Fault->Pass;
    if (Found.Culprit.empty())
      Found.Culprit = Report->Fault->Culprit;
  } else if (Report->isClean()) {
    Found.Pass = "instruction-select";
  }
  return Error::success();
}

} // namespace iselfuzz
