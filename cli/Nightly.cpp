// iselfuzz nightly

#include "cli/BaselineOption.h"
#include "cli/Forwarding.h"
#include "cli/NightlySteps.h"
#include "support/Files.h"
#include "triage/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <thread>

namespace iselfuzz {

static Expected<ExitStatus> runNight();
static Command Nightly("nightly",
                       "Replay, fuzz with the options of 'run', and report "
                       "what is new",
                       runNight);
static ValueOption<std::string>
    Out(Nightly, "out", cl::init("iselfuzz-out"), cl::value_desc("folder"),
        cl::desc("Kept from night to night (default: iselfuzz-out)"));
static BaselineFlag Baseline(Nightly);
static ValueOption<bool> Json(Nightly, "json",
                              cl::desc("Write the report as JSON"));

// The steps check these.
using PassedOption = ListOption<std::string>;
static PassedOption
    Seconds(Nightly, "time", cl::value_desc("seconds"),
            cl::desc("How long to fuzz (default: 3600, without --programs)"));
static PassedOption Programs(Nightly, "programs", cl::value_desc("count"),
                             cl::desc("How many programs to judge"));
static PassedOption Seed(Nightly, "seed", cl::value_desc("number"),
                         cl::desc("Default: a fresh one"));
static PassedOption Jobs(Nightly, "jobs", cl::value_desc("count"),
                         cl::desc("How many at once (default: one per core)"));
static PassedOption Llc(Nightly, "llc", cl::value_desc("path"),
                        cl::desc("Test this llc, not the linked LLVM"));
static PassedOption
    KnownFile(Nightly, "known", cl::value_desc("file"),
              cl::desc("Known failures, which are never new or back"));
static PassedOption ForRun(Nightly, StringRef(ForwardedFlag), cl::ReallyHidden);

static constexpr StringLiteral JUnitFile = "junit.xml",
                               MarkdownFile = "summary.md";
/// A night with an error leaves this file, so that the next one reports its
/// findings too.
static constexpr StringLiteral UnreportedFile = "unreported-since";

using Arguments = std::vector<std::string>;

/// \p Words, and then \p Options as they were given.
static Arguments with(Arguments Words, const auto &...Options) {
  for (const PassedOption *Option : {std::addressof(Options)...})
    for (const std::string &Value : *Option)
      Words.push_back(("--" + Option->ArgStr + "=" + Value).str());
  return Words;
}

/// As a positional argument, which must not look like an option.
static std::string folder() {
  return StringRef(Out).starts_with("-") ? "./" + Out : Out.getValue();
}

static bool hasEarlierNights() {
  return sys::fs::exists(joinPath(Out, "campaign.json"));
}

static Arguments fuzzingArguments() {
  Arguments Words = with({"run", "--out=" + Out}, Seconds, Programs, Seed, Jobs,
                         Llc, KnownFile);
  if (Seconds.empty() && Programs.empty())
    Words.emplace_back("--time=3600");
  if (Seed.empty())
    Words.push_back("--seed=" + utostr(std::random_device()()));
  if (Json)
    Words.emplace_back("--json");
  append_range(Words, ForRun);
  return Words;
}

/// Times are whole seconds, and the last night may have ended within this one.
static int64_t waitForNextSecond() {
  using namespace std::chrono;
  auto Next = floor<seconds>(system_clock::now()) + 1s;
  // Findings get their times from a coarser clock, which lags.
  while (time(nullptr) < system_clock::to_time_t(Next))
    std::this_thread::sleep_for(10ms);
  return system_clock::to_time_t(Next);
}

namespace {
class Night {
public:
  Error begin();
  void work();
  Expected<ExitStatus> finish();

private:
  bool goesWell() const { return Errors.empty() && !signalPassedToSteps(); }
  /// Does nothing after an error. A status that is not \p Fine is one.
  void step(const Arguments &Words, ArrayRef<int> Fine);
  Arguments reportArguments() const;

  int64_t Start = 0;
  /// The start of the first night that has not been reported.
  int64_t Since = 0;
  std::vector<std::string> Errors;
};
} // namespace

Error Night::begin() {
  if (Out.empty())
    return createStringError("--out has an empty path");
  if (Error Failure = createFolder(Out))
    return Failure;
  // However this night ends, the last one's reports must not pass for its own.
  for (StringRef Name : {PageFile, JUnitFile, MarkdownFile})
    if (std::error_code Failure = sys::fs::remove(joinPath(Out, Name)))
      return createFileError(joinPath(Out, Name), Failure);

  Since = Start = hasEarlierNights() ? waitForNextSecond() : time(nullptr);
  std::string Path = joinPath(Out, UnreportedFile), Stored;
  if (sys::fs::exists(Path))
    if (Error Failure = readTextFile(Path).moveInto(Stored))
      return Failure;
  if (Stored.empty())
    return writeFile(Path, itostr(Start) + "\n");
  if (!to_integer(StringRef(Stored).trim(), Since, 10))
    return createStringError(Path + ": holds no time in seconds since 1970; "
                                    "delete it to report on this night alone");
  return Error::success();
}

void Night::step(const Arguments &Words, ArrayRef<int> Fine) {
  if (!goesWell())
    return;
  Expected<ProcessEnd> End = runStep(Words, StepOutput::Logged);
  if (!End)
    Errors.push_back(toString(End.takeError()));
  else if (End->Signal)
    Errors.push_back(Words[0] + " was killed by " + End->describe());
  else if (!is_contained(Fine, End->ExitCode))
    Errors.push_back(formatv("{0} ended with status {1}: {2}", Words[0],
                             End->ExitCode, End->Errors));
}

Arguments Night::reportArguments() const {
  return with({"report", folder(), "--since=" + itostr(Since),
               "--errors-since=" + itostr(Start),
               "--junit=" + joinPath(Out, JUnitFile),
               "--markdown=" + joinPath(Out, MarkdownFile)},
              KnownFile);
}

/// One that fails on everything would excuse each new crash.
static Error checkCanCompile(const std::string &Program) {
  auto Answer = runProgram({Program, "-o=-"}, "define void @f() { ret void }",
                           {.CpuSeconds = 10});
  if (!Answer)
    return Answer.takeError();
  StringRef Said = Answer->End.Errors;
  // A cross compiler may have no default target.
  if (Answer->End.succeeded() || Said.contains("unable to get target"))
    return Error::success();
  return createStringError(formatv(
      "--baseline: {0} fails on an empty function with {1}: {2}", Program,
      Answer->End.describe(), Said.split('\n').first.take_front(300)));
}

/// The value of --baseline for `replay`, or "" if there is none.
static Expected<std::string> checkedBaseline() {
  if (!Baseline.isGiven())
    return "";
  Expected<Toolchain> Tested = Toolchain::find(Llc.empty() ? "" : Llc[0]);
  if (!Tested)
    return Tested.takeError();
  auto Before = Baseline.toolchain(*Tested);
  if (!Before)
    return Before.takeError();
  if ((*Before)->isLinked())
    return "linked";
  if (Error Failure = checkCanCompile((*Before)->Llc))
    return Failure;
  return (*Before)->Llc;
}

void Night::work() {
  std::string Before;
  if (Error Failure = checkedBaseline().moveInto(Before))
    Errors.push_back(toString(std::move(Failure)));
  // Old findings make any of the steps exit with 1.
  Arguments Replay = with({"replay", folder()}, Jobs, Llc);
  if (hasEarlierNights()) {
    // These reports stay if the night is killed outright.
    Arguments Report = reportArguments();
    Report.emplace_back(
        "--error=the night has not finished: it was killed, or is still going");
    consumeError(runStep(Report, StepOutput::Dropped).takeError());
    step(Replay, {0, 1, 3});
  }
  step(fuzzingArguments(), {0, 1});
  if (Before.empty())
    return;
  Replay.insert(Replay.end(),
                {"--baseline=" + Before, "--since=" + itostr(Since)});
  step(Replay, {0, 1, 3});
}

Expected<ExitStatus> Night::finish() {
  Arguments Words = reportArguments();
  Words.emplace_back("--fail-if-new");
  if (Json)
    Words.emplace_back("--json");
  if (int Signal = signalPassedToSteps())
    Words.push_back("--error=the night was stopped by " + signalName(Signal));
  for (const std::string &Cause : Errors)
    Words.push_back("--error=" + Cause);
  Expected<ProcessEnd> End = runStep(Words, StepOutput::Inherited);
  if (!End)
    return End.takeError();
  if (End->Signal)
    return createStringError("report was killed by " + End->describe());
  if (End->ExitCode > 1)
    return ExitStatus::BadInput;
  std::string Path = joinPath(Out, UnreportedFile);
  if (std::error_code Failure = sys::fs::remove(Path))
    return createFileError(Path, Failure);
  return exitStatus(/*Found=*/End->ExitCode == 1);
}

static Expected<ExitStatus> runNight() {
  passSignalsToSteps();
  Night Tonight;
  if (Error Failure = Tonight.begin())
    return Failure;
  Tonight.work();
  return Tonight.finish();
}

} // namespace iselfuzz
