// iselfuzz sweep

#include "fuzzers/sweep/Sweep.h"
#include "cli/BaselineOption.h"
#include "cli/TargetOptions.h"
#include "fuzzers/sweep/SweepReport.h"
#include "support/Files.h"
#include "target/compile/OptionCheck.h"

namespace iselfuzz {

static Expected<ExitStatus> sweep();
static Command Sweep("sweep", "Try each generic opcode over a grid of types",
                     sweep);
static TargetFlags Targets(Sweep);
static ListOption<std::string>
    Opcodes(Sweep, "opcode", cl::desc("Sweep only these, such as G_ADD,G_ZEXT"),
            cl::value_desc("names"), cl::CommaSeparated);
static JobsFlag Jobs(Sweep);
static BaselineFlag Baseline(Sweep);
static ValueOption<std::string>
    Out(Sweep, "out",
        cl::desc("Where to write the cases, the JSON and the heat map"),
        cl::value_desc("folder"));
static ListOption<std::string>
    Diff(Sweep, "diff", cl::desc("Show what changed from one sweep to another"),
         cl::value_desc("folder"), cl::multi_val(2));
static ValueOption<bool> Json(Sweep, "json", cl::desc("Write JSON Lines"));

static Expected<ExitStatus> showDiff() {
  if (Diff.size() != 2 || Targets.anyGiven() || !Opcodes.empty() ||
      !Out.empty() || Baseline.isGiven())
    return createStringError("--diff takes two sweeps, and no target, "
                             "--opcode, --baseline or --out");
  Expected<SweepResult> Before = readSweep(Diff[0]);
  if (!Before)
    return Before.takeError();
  Expected<SweepResult> After = readSweep(Diff[1]);
  if (!After)
    return After.takeError();

  SweepDiff Found = compareSweeps(*Before, *After);
  if (!Json)
    printDiff(outs(), Found);
  else
    for (const CellChange &Change : Found.Changes)
      outs() << json::Value(json::Object{{"change", nameOf(Change.What)},
                                         {"before", Change.Before},
                                         {"after", Change.After}})
             << '\n';
  bool Broke = any_of(Found.Changes, [](const CellChange &Change) {
    return Change.What == CellChange::Kind::Broke;
  });
  return exitStatus(Broke, Found.Shared > 0);
}

static void showProgress(size_t Done, size_t Total) {
  if (!errs().is_displayed())
    return;
  errs() << "\r\x1b[K";
  if (Done < Total)
    errs() << Done << " of " << Total << " cells";
}

static Expected<ExitStatus> sweep() {
  if (!Diff.empty())
    return showDiff();
  if (Out.empty())
    return createStringError("sweep needs --out FOLDER, or --diff A B");
  Expected<unsigned> Threads = Jobs.count();
  if (!Threads)
    return Threads.takeError();
  Expected<TargetSpec> Target = Targets.target();
  if (!Target)
    return Target.takeError();
  if (Worker Host;
      Error Failure = checkLlcOptions(Toolchain::linked(), *Target, Host))
    return Failure;

  auto Before = Baseline.toolchain(Toolchain::linked());
  if (!Before)
    return Before.takeError();
  Expected<SweepResult> Result = runSweep({.Target = std::move(*Target),
                                           .Opcodes = Opcodes,
                                           .Jobs = *Threads,
                                           .Baseline = std::move(*Before),
                                           .Folder = Out,
                                           .OnProgress = showProgress});
  if (!Result)
    return Result.takeError();
  if (Json) {
    for (const Cell &Entry : Result->Cells)
      outs() << toJSON(Entry) << '\n';
    if (Result->Changes)
      errs() << Result->Changes->describe() << '\n';
  } else {
    printSweep(outs(), *Result);
    outs() << "heat map: " << joinPath(Out, HeatMapFileName) << '\n';
  }
  return exitStatus(
      Result->Changes
          ? Result->countRegressions() > 0
          : std::ranges::any_of(Result->Cells, isFault, &Cell::Status),
      std::ranges::any_of(Result->Cells, works, &Cell::Status));
}

} // namespace iselfuzz
