// Looks for a miscompile in code that was not run, and names the pass that made
// one that a run has shown. Only the linked LLVM can be watched so.

#include "oracles/core/Oracle.h"
#include "oracles/inputs/InputText.h"
#include "oracles/stages/PassCheck.h"

#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

namespace {
class StageOracle : public Oracle {
public:
  using Oracle::Oracle;

  Expected<Judgement> judge(const CompiledCode &Code, Judgement SoFar) override;

private:
  Expected<Judgement> blame(const CompiledCode &Code, Judgement Found);
  Expected<PassReport> explain(const CompiledCode &Code,
                               const Judgement &Found);

  /// Triage judges one case several times, and this is most of the cost.
  StringMap<PassReport> Explained;
};
} // namespace

/// \p NotRun, saying first what was \p Checked.
static Judgement alsoChecked(Judgement NotRun, const std::string &Checked) {
  std::get<NotJudged>(NotRun.Outcome).Detail.insert(0, Checked + "; ");
  return NotRun;
}

static Judgement miscompile(const PassFault &Fault, const Trial &Failing,
                            const Function &Reference) {
  const Difference &What = Fault.What;
  return {.Outcome = Miscompile{.Input = formatInput(Failing.Input, Reference),
                                .Expected = What.Expected,
                                .Actual = What.Actual,
                                .Shows = What.Shows,
                                .Blamed = Fault.Blamed,
                                .Effect = What.Effect,
                                .RestsOnOpenBits = What.RestsOnOpenBits},
          .PassesChecked = true};
}

/// A trial takes time by the size of the code, and a campaign finds more in new
/// programs than in further trials of a large one.
static size_t trialsWorthChecking(const CompiledCode &Code) {
  constexpr size_t BytesInAll = 32'000, Fewest = 4;
  return Code.Tested.IsSampled
             ? std::max(Fewest, BytesInAll / (Code.Object.size() + 1))
             : SIZE_MAX;
}

/// Legalization may multiply a function's steps by thousands. So the trials go
/// in batches, each sized by the one before to fit a worker's time.
static Expected<Judgement> detect(const CompiledCode &Code, Judgement NotRun,
                                  Worker &Host) {
  constexpr uint64_t StepsInBatch = 4'000'000, StepsInAll = 5 * StepsInBatch;
  Subject &Tested = Code.Tested;
  const TrialSet &Trials = Tested.trials();
  bool OfMIR = Code.Options.Which == Selector::GlobalISel;
  std::string Form = OfMIR ? "the MIR" : "the DAG";
  if (Trials.empty())
    return alsoChecked(std::move(NotRun),
                       Form + " could not be checked (" + Trials.Reason + ")");
  size_t Wanted = std::min(Trials.size(), trialsWorthChecking(Code));
  size_t Next = 0, BatchSize = 16, Compared = 0;
  uint64_t Steps = 0;
  PassReport Report;
  while (Next < Wanted && Report.Obstacle.empty() && Steps < StepsInAll) {
    std::vector<Trial> Batch =
        Trials.trials(Next, std::min(BatchSize, Wanted - Next));
    if (Error Failure =
            checkPasses(cantFail(Tested.caseFor(Code.Options.Which)),
                        Code.Options, *Tested.Reference, Batch,
                        PassCheckMode::Detect, Host)
                .moveInto(Report)) {
      if (!Failure.isA<WorkerDeath>())
        return Failure;
      std::string Death = toString(std::move(Failure));
      // A backend may die of our models of its conventions.
      if (Batch.size() == 1 && !OfMIR)
        return alsoChecked(
            std::move(NotRun),
            formatv("{0} could not be checked ({1})", Form, Death));
      if (Batch.size() == 1)
        return notJudged(Obstacle::CheckerDied,
                         "in the pass-by-pass check, " + Death);
      BatchSize = 1;
      continue;
    }
    if (Report.Fault)
      return miscompile(*Report.Fault, Batch[Report.Fault->Trial],
                        *Tested.Reference);
    Next += Batch.size();
    Compared += Report.Compared;
    Steps += Report.Steps;
    BatchSize = 1 + StepsInBatch * Batch.size() / (Report.Steps + 1);
  }

  std::string Checked = formatv("{0} agreed on {1} of {2} inputs", Form,
                                Compared, Trials.size() + Trials.Dropped.Count);
  if (Report.Obstacle.empty())
    Checked += " up to the instruction selector";
  else if (Report.LastRightPass.empty())
    Checked = Form + " could not be checked (" + Report.Obstacle + ")";
  else
    Checked += formatv(" up to {0}, and could not be checked further ({1})",
                       Report.LastRightPass, Report.Obstacle);
  NotRun.UnknownOpcode = Report.Obstacle;
  NotRun.PassesChecked = Compared > 0;
  return alsoChecked(std::move(NotRun), Checked);
}

/// Poison in the result does not explain wrong memory, nor the other way round,
/// and neither explains why code faults.
static bool mayExplain(const PassFault &Fault, Symptom Seen) {
  return Fault.IsConcrete || Fault.What.Shows == Symptom::Fault ||
         Fault.What.Shows ==
             (Seen == Symptom::NoReturn ? Symptom::WrongResult : Seen);
}

Expected<PassReport> StageOracle::explain(const CompiledCode &Code,
                                          const Judgement &Found) {
  constexpr size_t MaxKept = 256;
  Subject &Tested = Code.Tested;
  const CompileOptions &Options = Code.Options;
  std::string Key =
      toBytes(std::tuple(Tested.Case, Tested.Reference->getName().str(),
                         Options.Target, Options.OptLevel, Options.Which,
                         Found.miscompile()->Input, Found.miscompile()->Shows));
  if (auto Known = Explained.find(Key); Known != Explained.end())
    return Known->second;
  Expected<PassReport> Report = checkPasses(
      cantFail(Tested.caseFor(Options.Which)), Options, *Tested.Reference,
      failingTrial(Tested, Found), PassCheckMode::Blame, Tools.Host);
  if (Explained.size() == MaxKept)
    Explained.clear();
  if (Report)
    Explained[Key] = *Report;
  return Report;
}

/// \p Found is a miscompile that a run has shown. It stands without blame.
Expected<Judgement> StageOracle::blame(const CompiledCode &Code,
                                       Judgement Found) {
  PassReport Report;
  if (Error Failure = explain(Code, Found).moveInto(Report)) {
    if (!Failure.isA<WorkerDeath>())
      return Failure;
    consumeError(std::move(Failure));
    return Found;
  }
  Found.UnknownOpcode = Report.Obstacle;
  if (Report.Fault && !mayExplain(*Report.Fault, Found.miscompile()->Shows))
    Report.Fault.reset();
  Blame &Blamed = Found.miscompile()->Blamed;
  // What the run has named stands, unless another pass is shown to be wrong.
  if (Blamed.isPinned() && (!Report.Fault || !Report.Fault->Blamed.isPinned() ||
                            Report.Fault->Blamed.Pass == Blamed.Pass))
    return Found;
  if (Report.Fault && Blamed.IsConvention)
    Blamed.Pass = Report.Fault->Blamed.Pass;
  else if (Report.Fault)
    Blamed = Report.Fault->Blamed;
  else if (Report.isClean())
    Blamed.Pass = SelectorPassName;
  return Found;
}

Expected<Judgement> StageOracle::judge(const CompiledCode &Code,
                                       Judgement SoFar) {
  if (!canCheckPasses(Code.Tested, Code.Options.Which, Tools.Tools))
    return SoFar;
  if (SoFar.stoppedBy(Obstacle::NotRun))
    return detect(Code, std::move(SoFar), Tools.Host);
  if (SoFar.miscompile() && SoFar.Executed && Code.WantsBlame)
    return blame(Code, std::move(SoFar));
  return SoFar;
}

std::unique_ptr<Oracle> makeStageOracle(Compiler &Tools) {
  return std::make_unique<StageOracle>(Tools);
}

} // namespace iselfuzz
