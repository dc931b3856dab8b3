#include "fuzzers/sweep/Sweep.h"

#include "fuzzers/sweep/SweepReport.h"
#include "oracles/judge/Judge.h"
#include "support/Breakdown.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "target/compile/SelectorSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <atomic>

namespace iselfuzz {
namespace {

/// One thread owns it.
class CellJudge {
public:
  explicit CellJudge(const SweepOptions &Options) : Options(Options) {}

  /// Finds the status of \p Result, whose key is set, and saves its case.
  Error settle(Cell &Result);

private:
  Expected<Judgement> judge(const TestCase &Case, CompileMode Mode);
  Expected<bool> isScaffoldingAtFault(const CellKey &Key, const CellCase &Built,
                                      const Judgement &Found);
  Expected<Cell> tryCase(const CellKey &Key, const CellCase &Built);

  const SweepOptions &Options;
  Judge Bench;
};

} // namespace

static constexpr unsigned OptLevel = 2;

Expected<Judgement> CellJudge::judge(const TestCase &Case, CompileMode Mode) {
  auto Tested = Bench.prepare(Case, "f", Options.Target);
  if (!Tested)
    return Tested.takeError();
  Expected<Judgement> Found =
      Bench.judge(**Tested, Selector::GlobalISel, OptLevel, Mode);
  // A backend that declines the case gives no code either.
  if (Found && Found->verdict() == Verdict::Inconclusive && !Found->hasCode())
    Found->Outcome = CompileFailure{.What = CompileFailure::Kind::Selection,
                                    .Message = Found->reason()};
  return Found;
}

Expected<bool> CellJudge::isScaffoldingAtFault(const CellKey &Key,
                                               const CellCase &Built,
                                               const Judgement &Found) {
  if (Found.failure() && !Found.failure()->Origin.empty())
    return !is_contained(split(Found.failure()->Origin, ' '), Key.Opcode);
  Expected<Judgement> Alone = judge(Built.Control, CompileMode::Quick);
  if (!Alone)
    return Alone.takeError();
  return Alone->verdict() == Found.verdict();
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

Expected<Cell> CellJudge::tryCase(const CellKey &Key, const CellCase &Built) {
  Expected<Judgement> Found = judge(Built.Case, CompileMode::Quick);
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

  Found = judge(Built.Case, CompileMode::Thorough);
  if (!Found)
    return Found.takeError();
  Cell Result = cellOf(Key, Built, *Found);
  if (!isFinding(Found->verdict()))
    return Result;
  Expected<bool> Innocent = isScaffoldingAtFault(Key, Built, *Found);
  if (!Innocent)
    return Innocent.takeError();
  if (*Innocent)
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

Error CellJudge::settle(Cell &Result) {
  std::vector<std::string> Tried;
  for (Scaffold Way : {Scaffold::Usual, Scaffold::Pieces, Scaffold::Roundabout,
                       Scaffold::Whole}) {
    auto Built = buildCell(Options.Target, Result.Key, Way, Bench.Host);
    if (!Built)
      return Built.takeError();
    if (is_contained(Tried, Built->Case.Text))
      continue;
    Tried.push_back(Built->Case.Text);
    if (Error Failure = tryCase(Result.Key, *Built).moveInto(Result))
      return Failure;
    if (Result.Status != CellStatus::Scaffolding)
      break;
  }
  std::string Path = joinPath(Options.Folder, Result.casePath());
  if (Error Failure = createFolder(sys::path::parent_path(Path)))
    return Failure;
  return writeFile(Path, describeCase(Result, Options.Target,
                                      {CaseKind::MIR, Tried.back()}) +
                             Tried.back());
}

/// Stops at the first error, which is about the machine and not about a cell.
static Error settleAll(const SweepOptions &Options, std::vector<Cell> &Cells) {
  std::string FirstError;
  std::atomic<size_t> Next = 0;
  size_t Done = 0;
#pragma omp parallel num_threads(Options.Jobs)
  {
    CellJudge Settler(Options);
    for (size_t Index = Next++; Index < Cells.size(); Index = Next++) {
      std::string Message = toString(Settler.settle(Cells[Index]));
#pragma omp critical(sweep)
      if (!Message.empty() && FirstError.empty()) {
        FirstError = Cells[Index].Key.label() + ": " + Message;
        Next = Cells.size();
      } else if (Options.OnProgress) {
        Options.OnProgress(++Done, Cells.size());
      }
    }
  }
  return FirstError.empty() ? checkForBreakdown()
                            : createStringError(FirstError);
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
  if (Error Failure = settleAll(Options, Result.Cells))
    return Failure;

  std::string Stored;
  raw_string_ostream(Stored) << toJSON(Result) << '\n';
  if (Error Failure =
          writeFile(joinPath(Options.Folder, SweepFileName), Stored))
    return Failure;
  if (Error Failure = writeFile(joinPath(Options.Folder, HeatMapFileName),
                                renderHeatMap(Result)))
    return Failure;
  return Result;
}

} // namespace iselfuzz
