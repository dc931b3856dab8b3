#include "fuzzers/sweep/Sweep.h"

#include "fuzzers/sweep/SweepReport.h"
#include "oracles/judge/Judge.h"
#include "support/Breakdown.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "support/Parallel.h"
#include "target/compile/SelectorSupport.h"
#include "triage/compare/WorseCode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

static constexpr unsigned OptLevel = 2;

static Expected<Judgement> judgeCase(const TestCase &Case, CompileMode Mode,
                                     const TargetSpec &Target,
                                     Judge &TheJudge) {
  auto Tested = TheJudge.prepare(Case, "f", Target);
  if (!Tested)
    return Tested.takeError();
  Expected<Judgement> Found =
      TheJudge.judge(**Tested, Selector::GlobalISel, OptLevel, Mode);
  // A backend that declines the case gives no code either.
  if (Found && Found->verdict() == Verdict::Inconclusive && !Found->hasCode())
    Found->Outcome = CompileFailure{.What = CompileFailure::Kind::Selection,
                                    .Message = Found->reason()};
  return Found;
}

static CellStatus statusOf(const Judgement &Found, const CellCase &Built) {
  switch (Found.verdict()) {
  case Verdict::Miscompile:
    return CellStatus::WrongCode;
  case Verdict::Crash:
  case Verdict::Verifier:
    return CellStatus::Crashes;
  case Verdict::Hang:
    return CellStatus::Loops;
  case Verdict::SelectionFailure:
    return CellStatus::Fails;
  case Verdict::Pass:
  case Verdict::Compiled:
  case Verdict::Inconclusive:
    return Built.IsLegal ? CellStatus::Legal : CellStatus::Legalized;
  }
  llvm_unreachable("all verdicts are handled");
}

static Cell cellOf(const CellKey &Key, const CellCase &Built,
                   const Judgement &Found) {
  constexpr size_t MaxDetail = 300;
  std::string Detail = Found.reason();
  if (const Miscompile *Wrong = Found.miscompile())
    Detail = "expected " + Wrong->Expected + ", got " + Wrong->Actual;
  return {Key, statusOf(Found, Built), Found.Executed,
          printableLine(StringRef(Detail).take_front(MaxDetail))};
}

static Expected<Cell> tryCase(const CellKey &Key, const CellCase &Built,
                              const TargetSpec &Target, Judge &TheJudge) {
  auto Found = judgeCase(Built.Case, CompileMode::Quick, Target, TheJudge);
  if (!Found)
    return Found.takeError();
  bool NeedsNoInquiry =
      !isFinding(Found->verdict()) ||
      (Found->verdict() == Verdict::SelectionFailure &&
       (Built.IsUnsupported ||
        any_of(Found->blame().Steps, [&](const BlamedStep &Step) {
          return Step.Opcode == Key.Opcode;
        })));
  if (NeedsNoInquiry)
    return cellOf(Key, Built, *Found);

  Found = judgeCase(Built.Case, CompileMode::Thorough, Target, TheJudge);
  if (!Found)
    return Found.takeError();
  Cell Result = cellOf(Key, Built, *Found);
  if (!isFinding(Found->verdict()))
    return Result;

  // The scaffolding is at fault if the failure comes from another opcode, or
  // else if the case fails in the same way without the instruction.
  if (Found->failure() && !Found->failure()->Origin.empty()) {
    if (!is_contained(split(Found->failure()->Origin, ' '), Key.Opcode))
      Result.Status = CellStatus::Scaffolding;
    return Result;
  }
  auto Alone = judgeCase(Built.Control, CompileMode::Quick, Target, TheJudge);
  if (!Alone)
    return Alone.takeError();
  if (Alone->verdict() == Found->verdict())
    Result.Status = CellStatus::Scaffolding;
  return Result;
}

/// The comments that head a case, so that the file tells its own story.
static std::string describeCase(const Cell &Result, const TargetSpec &Target,
                                const TestCase &Case) {
  std::vector<std::string> Command =
      llcFlags(Case, {Target, OptLevel, Selector::GlobalISel});
  Command.insert(Command.begin(), "llc");
  std::string Lines = "# " + Result.Key.label() + ": " +
                      describe(Result.Status).Name.str() + "\n";
  if (!Result.Detail.empty())
    Lines += "# " + Result.Detail + "\n";
  return Lines + "# RUN: " + printableLine(shellCommand(Command)) +
         " -verify-machineinstrs %s -o -\n";
}

/// Holds \p Case, which is that of \p Result, to the baseline.
static Error compare(Cell &Result, const TestCase &Case,
                     const TargetSpec &Target, Judge &TheJudge,
                     ChangeTally &Counts, WorseCode &Worse) {
  auto Tested = TheJudge.prepare(Case, "f", Target);
  if (!Tested)
    return Tested.takeError();
  CodeChange Change =
      compareCode(**Tested, "f",
                  {Target, OptLevel, Selector::GlobalISel, CompileMode::Quick},
                  nullptr, TheJudge);
#pragma omp critical
  Counts += tallyOf(Change);
  if (works(Result.Status)) {
    if (Change.Differs && Change.HasCode)
      Worse.consider(
          recordJudgement(**Tested, "f", Selector::GlobalISel, OptLevel, {}),
          Yardstick::Baseline, TheJudge, Clock::time_point::max());
    return Error::success();
  }
  Result.IsRegression = false;
  if (Change.IsKnown && !Change.Differs)
    return Error::success();
  auto Seen = judgeCase(Case, CompileMode::Quick, Target, TheJudge);
  if (!Seen || !isFinding(Seen->verdict()))
    return Seen.takeError();
  FailingCase Failing = recordJudgement(**Tested, "f", Selector::GlobalISel,
                                        OptLevel, std::move(*Seen));
  if (Error Failure = tryOnBaseline(Failing, TheJudge, CompileMode::Quick))
    return Failure;
  Result.IsRegression = Failing.isRegression();
  return Error::success();
}

/// Finds the status of \p Result, whose key is set, and saves its case.
static Error settle(Cell &Result, const SweepOptions &Options, Judge &TheJudge,
                    std::optional<ChangeTally> &Changes, WorseCode &Worse) {
  std::vector<std::string> Tried;
  for (Scaffold Way : {Scaffold::Usual, Scaffold::Pieces, Scaffold::Roundabout,
                       Scaffold::Whole}) {
    auto Built = buildCell(Options.Target, Result.Key, Way, TheJudge.Host);
    if (!Built)
      return Built.takeError();
    if (is_contained(Tried, Built->Case.Text))
      continue;
    Tried.push_back(Built->Case.Text);
    if (Error Failure = tryCase(Result.Key, *Built, Options.Target, TheJudge)
                            .moveInto(Result))
      return Failure;
    if (Result.Status != CellStatus::Scaffolding)
      break;
  }
  if (Changes)
    if (Error Failure = compare(Result, {CaseKind::MIR, Tried.back()},
                                Options.Target, TheJudge, *Changes, Worse))
      return Failure;
  std::string Path = joinPath(Options.Folder, Result.casePath());
  if (Error Failure = createFolder(sys::path::parent_path(Path)))
    return Failure;
  return writeFile(Path, describeCase(Result, Options.Target,
                                      {CaseKind::MIR, Tried.back()}) +
                             Tried.back());
}

/// Stops at the first error, which is about the machine and not about a cell.
static Error settleAll(const SweepOptions &Options, SweepResult &Result) {
  std::vector<Cell> &Cells = Result.Cells;
  size_t Done = 0;
  WorseCode Worse;
  auto SettleOne = [&](Cell &Entry, Judge &TheJudge) -> Error {
    if (Error Failure = settle(Entry, Options, TheJudge, Result.Changes, Worse))
      return createStringError(Entry.Key.label() + ": " +
                               toString(std::move(Failure)));
#pragma omp critical
    Options.OnProgress(++Done, Cells.size());
    return Error::success();
  };
  if (Error Failure =
          forEachInParallel<Judge>(Cells, Options.Jobs, SettleOne,
                                   Toolchain::linked(), Options.Baseline))
    return Failure;
  Result.Worse = Worse.cases();
  return checkForBreakdown();
}

Expected<SweepResult> runSweep(const SweepOptions &Options) {
  Worker Host;
  Expected<std::string> Lack =
      whyNoSelector(Options.Target, Selector::GlobalISel, Host);
  if (!Lack)
    return Lack.takeError();
  if (!Lack->empty())
    return createStringError("cannot sweep: " + *Lack);
  Host.retire();
  Expected<Grid> Plan = planGrid(Options.Target, Options.Opcodes);
  if (!Plan)
    return Plan.takeError();
  if (Error Failure = Judge().checkCanRun(Options.Target))
    return Failure;
  if (Error Failure = createFolder(Options.Folder))
    return Failure;

  SweepResult Result{.Target = Options.Target.label(),
                     .LLVMVersion = Toolchain::linked().Version,
                     .Types = std::move(Plan->Types)};
  for (CellKey &Key : Plan->Cells)
    Result.Cells.push_back({.Key = std::move(Key)});
  if (Options.Baseline)
    Result.Changes.emplace();
  if (Error Failure = settleAll(Options, Result))
    return Failure;

  if (Error Failure = writeFile(joinPath(Options.Folder, SweepFileName),
                                formatv("{0}\n", toJSON(Result)).str()))
    return Failure;
  if (Error Failure = writeFile(joinPath(Options.Folder, HeatMapFileName),
                                renderHeatMap(Result)))
    return Failure;
  return Result;
}

} // namespace iselfuzz
