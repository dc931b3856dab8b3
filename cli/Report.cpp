// iselfuzz report

#include "triage/report/Report.h"
#include "cli/Command.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "triage/store/Generated.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <ctime>

namespace iselfuzz {

static Expected<ExitStatus> writeReports();
static Command Reporter("report", "Write a campaign's report", writeReports);
static ValueOption<std::string> FolderPath(Reporter, cl::Positional,
                                           cl::Required,
                                           cl::desc("<campaign folder>"));
static ValueOption<std::string>
    HtmlFile(Reporter, "html", cl::value_desc("file"),
             cl::desc("The page (default: report.html in the folder)"));
static ValueOption<std::string> JUnitFile(Reporter, "junit",
                                          cl::value_desc("file"),
                                          cl::desc("Also write JUnit XML"));
static ValueOption<std::string>
    MarkdownFile(Reporter, "markdown", cl::value_desc("file"),
                 cl::desc("Also write Markdown for a CI summary"));
static ValueOption<std::string>
    KnownFile(Reporter, "known", cl::value_desc("file"),
              cl::desc("Known failures, which are never new or back"));
static ValueOption<std::string> SinceText(
    Reporter, "since", cl::value_desc("time"),
    cl::desc(
        "What is new from when: seconds since 1970, or "
        "YYYY-MM-DD[THH:MM[:SS]] in UTC (default: the latest run's start)"));
static ValueOption<std::string> ErrorsSinceText(
    Reporter, "errors-since", cl::value_desc("time"),
    cl::desc("From when the errors of runs count (default: as --since)"));
static ListOption<std::string>
    GivenErrors(Reporter, "error", cl::value_desc("text"),
                cl::desc("Also tell of this error, which no run has stored"));
static ValueOption<bool> FailIfNew(
    Reporter, "fail-if-new",
    cl::desc(
        "Exit with 1 if anything is a regression, new or back, and with 2 if "
        "not all was checked"));
static ValueOption<bool> Json(Reporter, "json", cl::desc("Write JSON Lines"));

static Expected<std::optional<int64_t>>
parseTime(const ValueOption<std::string> &Flag) {
  if (!Flag.getNumOccurrences())
    return std::nullopt;
  const std::string &Text = Flag;
  // 20260301 is meant as a date, and a 13-digit number as milliseconds.
  if (uint64_t Seconds;
      to_integer(Text, Seconds, 10) && Text.size() != 8 && Text.size() <= 11)
    return Seconds;
  for (const char *Format : {"%F", "%FT%R", "%FT%T", "%F %R", "%F %T"}) {
    std::tm Parts{};
    if (const char *Rest = strptime(Text.c_str(), Format, &Parts);
        Rest && is_contained<StringRef>({"", "Z", " UTC", "+00:00"}, Rest)) {
      // timegm makes a day in March of February 31.
      int Day = Parts.tm_mday;
      if (int64_t Seconds = timegm(&Parts); Parts.tm_mday == Day)
        return Seconds;
    }
  }
  return createStringError("--" + Flag.ArgStr +
                           " must be seconds since 1970, or a time in "
                           "UTC such as 2026-03-01 or 2026-03-01T02:00");
}

static bool isStandardOutput(StringRef Path) {
  return Path == "-" || Path == "/dev/stdout";
}

static Error checkOutput(StringRef Flag, StringRef Path) {
  if (Path.empty() || isStandardOutput(Path))
    return Error::success();
  auto Refuse = [&](StringRef What) {
    return createStringError(Path + ": would overwrite " + What +
                             "; name another file with " + Flag);
  };
  if (isStoredIn(FolderPath, Path))
    return Refuse("what the campaign stores");
  if (sys::fs::equivalent(Path, KnownFile))
    return Refuse("the known failures");
  return Error::success();
}

/// writeFile would put a file in the place of a link or a device.
static Error writeOutput(const std::string &Path, StringRef Text) {
  if (isStandardOutput(Path)) {
    outs() << Text;
    return Error::success();
  }
  sys::fs::file_status Status;
  if (!sys::fs::status(Path, Status, /*follow=*/false) &&
      !is_regular_file(Status))
    return writeInPlace(Path, Text);
  if (!sys::fs::equivalent(joinPath(sys::path::parent_path(Path), "."),
                           FolderPath))
    return writeFile(Path, Text);
  return writeGenerated(FolderPath,
                        {{sys::path::filename(Path).str(), Text.str()}},
                        IfEdited::MovesAside);
}

static void printJson(const Report &Told, StringRef Page) {
  json::Array Findings;
  for (const ReportedFinding &Each : Told.Findings)
    Findings.push_back(describeFinding(
        Each.Found, json::Object{{"id", printableText(Each.Found.Id)},
                                 {"target", Each.target()},
                                 {"selector", Each.selector()},
                                 {"path", printableText(Each.Folder)},
                                 {"count", Each.Found.count()},
                                 {"status", standingName(Each.Stands)},
                                 {"reduced", Each.Found.Reduced.has_value()}}));
  json::Object Summary{
      {"since", Told.Since},
      {"html", printableText(Page)},
      {"findings", std::move(Findings)},
      {"errors", json::Array(map_range(Told.Errors, printableText))},
      {"damaged", json::Array(map_range(Told.Damage, printableText))}};
  for (Standing Which : {Standing::New, Standing::Back, Standing::Failing,
                         Standing::Known, Standing::Fixed})
    Summary[standingName(Which)] = Told.count(Which);
  Summary["regressions"] = Told.countRegressions();
  Summary["newly_found"] = Told.countOnlyFound();
  if (Told.Changes)
    Summary["changes"] = *Told.Changes;
  if (!Told.Worse.empty())
    Summary["worse_code"] = Told.Worse;
  if (!Told.Touched.empty())
    Summary["touched_functions"] = Told.Touched;
  outs() << std::move(Summary) << '\n';
}

static void printText(const Report &Told, StringRef Page) {
  outs() << renderNews(Told) << renderReview(Told);
  for (const std::string &Cause : Told.Errors)
    outs() << "error: " << printableLine(Cause) << '\n';
  outs() << formatv("{0}; {1}. See {2}\n", Told.headline(), Told.describeRest(),
                    Page);
}

static Expected<ExitStatus> writeReports() {
  int Printed = isStandardOutput(HtmlFile) + isStandardOutput(JUnitFile) +
                isStandardOutput(MarkdownFile);
  if (Printed + Json > 1)
    return createStringError("only one of --html, --junit, --markdown and "
                             "--json can have standard output");
  std::optional<int64_t> Since, ErrorsSince;
  if (Error Failure =
          joinErrors(parseTime(SinceText).moveInto(Since),
                     parseTime(ErrorsSinceText).moveInto(ErrorsSince)))
    return Failure;
  KnownFailures Known;
  if (KnownFile.getNumOccurrences())
    if (Error Failure = KnownFailures::read(KnownFile).moveInto(Known))
      return Failure;
  auto Folder = CampaignFolder::open(FolderPath, CampaignFolder::Access::Read);
  // The error may have come before any run could make the folder.
  if (!Folder && !GivenErrors.empty()) {
    consumeError(Folder.takeError());
    Folder = CampaignFolder::open(FolderPath, CampaignFolder::Access::Create);
  }
  if (!Folder)
    return Folder.takeError();
  std::string Page =
      HtmlFile.empty() ? joinPath(FolderPath, PageFile) : HtmlFile.getValue();
  for (auto [Flag, Path] : {std::pair<StringRef, StringRef>("--html", Page),
                            {"--junit", JUnitFile},
                            {"--markdown", MarkdownFile}})
    if (Error Failure = checkOutput(Flag, Path))
      return Failure;

  Report Told = makeReport(**Folder, Known, Since);
  if (ErrorsSince)
    Told.Errors = errorsOfRuns(Told.Runs, ErrorsSince);
  append_range(Told.Errors, GivenErrors);
  for (const std::string &Damage : Told.Damage)
    printWarning("skipped: " + Damage);
  Error Failure = writeOutput(Page, renderHTML(Told, Page));
  if (!Failure && !JUnitFile.empty())
    Failure = writeOutput(JUnitFile, renderJUnit(Told));
  if (!Failure && !MarkdownFile.empty())
    Failure = writeOutput(MarkdownFile, renderMarkdown(Told));
  if (Failure)
    return Failure;
  if (!Printed)
    (Json ? printJson : printText)(Told, Page);
  if (FailIfNew && !Told.Errors.empty())
    return ExitStatus::BadInput;
  return exitStatus(FailIfNew && Told.hasNews());
}

} // namespace iselfuzz
