// iselfuzz check

#include "cli/BaselineOption.h"
#include "cli/CheckQueue.h"
#include "cli/CheckTally.h"
#include "support/Breakdown.h"
#include "support/Escape.h"
#include "support/Parallel.h"
#include "target/profile/LlcOptions.h"
#include "triage/compare/WorseCode.h"
#include "triage/report/Report.h"
#include "triage/title/Title.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static Expected<ExitStatus> checkAll();
static Command Check("check", "Compile, run and judge the functions of files",
                     checkAll);
static ListOption<std::string>
    Paths(Check, cl::Positional, cl::OneOrMore,
          cl::desc("<.ll, .bc, .mir, C or C++ files, or folders>"));
static ValueOption<bool> Json(Check, "json", cl::desc("Write JSON Lines"));
static CheckFlags Flags(Check);
static JobsFlag Jobs(Check);
static BaselineFlag Baseline(Check);
static CompareSelectorsFlag CompareSelectors(Check);

static StringRef askedSelector(const FailingCase &Checked) {
  return nameOf(Checked.Seen.InFallback ? Selector::Fast : Checked.Which);
}

static void printJson(StringRef File, const CheckedCase &Checked) {
  json::Object Line = describeChecked(File, Checked, Checked.RunLine);
  Line["selector"] = askedSelector(Checked);
  if (Checked.Change) {
    Line["changed"] = Checked.Change->Differs;
    Line["regression"] = false;
    describeBaseline(Checked, Line);
  }
  if (!Checked.Worse.empty())
    Line["worse_code"] = Checked.Worse;
  if (!Checked.Program.UndefinedBehavior.empty())
    Line["undefined_behaviour"] =
        json::fixUTF8(Checked.Program.UndefinedBehavior);
  if (!Checked.Program.Note.empty())
    Line["program_note"] = json::fixUTF8(Checked.Program.Note);
  outs() << json::Value(std::move(Line)) << '\n';
}

static void printText(StringRef File, const CheckedCase &Checked) {
  const Judgement &Seen = Checked.Seen;
  outs() << printableLine(File);
  if (Checked.RunLine)
    outs() << ':' << Checked.RunLine;
  outs() << formatv(": @{0} {1} -O{2} {3}: {4}",
                    printableLine(Checked.Function), Checked.Target.label(),
                    Checked.OptLevel, askedSelector(Checked),
                    nameOf(Seen.verdict()));
  if (const Agreement *Agreed = Seen.agreement())
    outs() << formatv(" ({0} inputs), {1} of {2} blocks unreached",
                      Seen.Executed, Agreed->UnreachedBlocks, Agreed->Blocks);
  if (Checked.Before)
    outs() << (Checked.isRegression() ? ", a regression"
                                      : ", not a regression");
  else if (Checked.Change && Checked.Change->Differs)
    outs() << ", code changed";
  outs() << '\n';
  auto Row = [](StringRef Label, StringRef Text) {
    if (!Text.empty())
      outs() << formatv("  {0,-9} {1}\n", Label, printableText(Text));
  };
  if (Checked.RunLine && isFinding(Seen.verdict()))
    Row("options:", shellCommand(targetFlags(Checked.Target)));
  Row("reason:", Seen.reason());
  if (Checked.Before)
    Row("baseline:", Checked.Before->describe());
  for (const WorseCase &Least : Checked.Worse)
    Row("worse:", (Least.IsReduced ? "reduces to " : "") + Least.title());
  if (isFinding(Seen.verdict()) && !Checked.Program.UndefinedBehavior.empty())
    Row("note:", "the backend is at fault, but the program also has undefined "
                 "behaviour: " +
                     Checked.Program.UndefinedBehavior);
  Row("note:", Checked.Program.Note);
  if (Seen.InFallback)
    Row("note:", "not FastISel's fault: SelectionDAG alone fails like this");
  if (Seen.miscompile()) {
    Row("title:", titleOf(Checked).str());
    Row("input:", Seen.miscompile()->Input);
    Row("expected:", Seen.miscompile()->Expected);
    Row("actual:", Seen.miscompile()->Actual);
    Row("garbage:", Seen.miscompile()->Garbage);
    Row("note:", Seen.miscompile()->caveat());
  }
  Row("pass:", Seen.blame().Pass);
  Row("culprit:", Seen.culprit());
  for (auto [Label, Lines] :
       {std::pair<StringRef, StringRef>("before:", Seen.blame().Before),
        {"after:", Seen.blame().After}})
    for (StringRef Line : split(Lines, '\n'))
      Row(std::exchange(Label, ""), Line);
  Row("avoid by:", Seen.blame().Workaround);
  if (Seen.verdict() == Verdict::Crash)
    Row("stack:", join(ArrayRef(Seen.blame().Frames).take_front(4), " < "));
  if (!Seen.failure())
    return;
  for (StringRef Line : split(StringRef(Seen.failure()->Explanation), '\n'))
    if (!Line.empty())
      outs() << "  " << printableText(Line) << '\n';
}

namespace {
/// Compares each result, prints it as its turn comes, and counts it.
struct Printer final : CheckListener {
  explicit Printer(CheckTally &Counts) : Counts(Counts) {}

  Error amend(CheckedCase &Checked, Judge &TheJudge) override {
    const Judgement &Seen = Checked.Seen;
    if (TheJudge.Baseline)
      Checked.Change = compareWithBaseline(Checked, TheJudge);
    if (isFinding(Seen.verdict()))
      return confirmOnBaseline(Checked, TheJudge);
    for (Yardstick Against : WorseCode::yardsticksFor(
             Checked, Checked.Change.value_or(CodeChange()), CompareSelectors))
      if (auto Least = Worse.consider(Checked, Against, TheJudge,
                                      Clock::time_point::max()))
        Checked.Worse.push_back(std::move(*Least));
    return Error::success();
  }

  void beginFile(const FilePlan &Plan) override {
    if (!Plan.PassedOver.empty())
      Counts.clearProgress();
    Plan.printPassedOver();
    Counts.addFile(Plan);
  }

  void judged(StringRef File, const CheckedCase &Checked) override {
    Counts.clearProgress();
    (Json ? printJson : printText)(File, Checked);
    outs().flush();
    Counts.addVerdict(Checked);
  }

  void failed(StringRef Message) override {
    Counts.clearProgress();
    printError(createStringError(Message));
    Counts.addError();
  }

  void progress(size_t FilesDone) override { Counts.showProgress(FilesDone); }

  CheckTally &Counts;
  WorseCode Worse;
};
} // namespace

/// Adds the files that \p Path stands for to \p Files, even on an error.
static Error addFiles(const std::string &Path, std::vector<QueuedFile> &Files) {
  if (!sys::fs::is_directory(Path)) {
    Files.push_back({Path, /*IsNamed=*/true});
    return Error::success();
  }
  std::vector<std::string> Found;
  Error Failures = addCaseFiles(Path, Found);
  for (const std::string &Each : Found)
    Files.push_back({Each, /*IsNamed=*/false});
  if (!Found.empty())
    return Failures;
  return joinErrors(
      std::move(Failures),
      createStringError(Path + ": holds no .ll, .bc or .mir file"));
}

static Expected<ExitStatus> checkAll() {
  Expected<unsigned> Threads = Jobs.count();
  if (!Threads)
    return Threads.takeError();
  auto Tools = Flags.Llc.toolchain();
  if (!Tools)
    return Tools.takeError();
  auto Before = Baseline.toolchain(*Tools);
  if (!Before)
    return Before.takeError();
  // A judge starts no process until it has work.
  std::deque<Judge> Judges;
  while (Judges.size() < *Threads)
    Judges.emplace_back(*Tools, *Before);
  if (Error Failure = Flags.validate(Judges.front()))
    return Failure;

  std::vector<QueuedFile> Files;
  Error Unlisted = Error::success();
  for (const std::string &Path : Paths)
    Unlisted = joinErrors(std::move(Unlisted), addFiles(Path, Files));
  bool IsMany = Files.size() > 1 || (!Files.empty() && !Files[0].IsNamed);
  CheckTally Counts(Files.size(), /*ShowsProgress=*/IsMany);
  Printer Output(Counts);
  handleAllErrors(std::move(Unlisted), [&](const ErrorInfoBase &Each) {
    Output.failed(Each.message());
  });

  CheckQueue Queue(Flags, Files, *Threads, Output);
  cantFail(forEachInParallel<std::monostate>(Judges, *Threads,
                                             [&](Judge &Own, std::monostate) {
                                               Queue.work(Own);
                                               return Error::success();
                                             }));
  Counts.clearProgress();
  if (Error Broken = checkForBreakdown())
    return Broken;
  if (!Json)
    outs() << renderWorseCode(Output.Worse.cases());
  if (IsMany)
    Counts.printSummary(Json ? errs() : outs());
  Counts.printChanges(Json ? errs() : outs());
  return Counts.status();
}

} // namespace iselfuzz
