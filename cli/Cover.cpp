// iselfuzz cover

#include "cli/CheckOptions.h"
#include "fuzzers/campaign/Survey.h"
#include "support/Files.h"
#include "target/coverage/PatternCensus.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

static Expected<ExitStatus> coverFolder();
static Command Cover("cover", "Measure what a folder of cases reaches",
                     coverFolder);
static ValueOption<std::string> Folder(Cover, cl::Positional, cl::Required,
                                       cl::desc("<folder of cases>"));
static ValueOption<bool>
    ListOpcodes(Cover, "never-selected",
                cl::desc("List the opcodes never selected"));
static ValueOption<bool>
    ListFunctions(Cover, "never-entered",
                  cl::desc("List the functions never entered"));
static ValueOption<bool>
    ListPatterns(Cover, "never-fired",
                 cl::desc("List the patterns and rules that never fired"));
static ValueOption<std::string>
    Minimized(Cover, "minimize", cl::value_desc("folder"),
              cl::desc("Copy a few cases that reach as much to a new folder"));
static JobsFlag Jobs(Cover);
static ValueOption<bool> Json(Cover, "json",
                              cl::desc("Write JSON, with all lists"));
static TargetFlags Targets(Cover);
static PipelineFlags Pipelines(Cover);

static Expected<SurveyPlan> makePlan() {
  Expected<unsigned> Threads = Jobs.count();
  if (!Threads)
    return Threads.takeError();
  auto Sets = Targets.featureSets();
  if (!Sets)
    return Sets.takeError();
  if (Sets->size() != 1)
    return createStringError("name one target with --target");
  if (Worker Host;
      Error Failure = Pipelines.narrow(*Sets, Toolchain::linked(), Host))
    return Failure;
  return SurveyPlan{std::move(Sets->front()), Pipelines.levels({0, 2}),
                    Pipelines.selectors(), *Threads};
}

static Error checkDestination() {
  if (!sys::fs::exists(Minimized))
    return Error::success();
  auto Entries = listFolder(Minimized);
  if (!Entries || Entries->empty())
    return Entries.takeError();
  return createStringError(Minimized + ": is not empty; name a new folder");
}

static void sortBySize(std::vector<std::string> &Files) {
  StringMap<uint64_t> Sizes;
  for (const std::string &Path : Files)
    std::ignore = sys::fs::file_size(Path, Sizes[Path]);
  stable_sort(Files, [&](StringRef A, StringRef B) {
    return Sizes.lookup(A) < Sizes.lookup(B);
  });
}

/// \p Contributors came smallest first. Many of those reach nothing that the
/// larger ones do not, which a pass in the other direction shows.
static Expected<size_t> minimize(std::vector<std::string> Contributors,
                                 const SurveyPlan &Plan) {
  std::ranges::reverse(Contributors);
  Expected<Survey> Second = surveyFiles(Contributors, Plan, consumeError);
  if (!Second)
    return Second.takeError();
  for (StringRef Path : Second->Contributors) {
    std::string Copy =
        joinPath(Minimized, Path.drop_front(Folder.size()).ltrim('/'));
    Expected<std::string> Bytes = readFile(Path);
    if (!Bytes)
      return Bytes.takeError();
    if (Error Failure = createFolder(sys::path::parent_path(Copy)))
      return Failure;
    if (Error Failure = writeFile(Copy, *Bytes))
      return Failure;
  }
  return Second->Contributors.size();
}

namespace {
struct CoverReport {
  void printJson() const;
  void printText() const;

  StringRef Target;
  size_t Files;
  const Survey &Found;
  OpcodeUse Opcodes;
  CodeUse Code;
  /// How many patterns did not fire, and some of them if a list is wanted.
  std::map<FeatureKind, uint64_t> Unfired;
  std::map<FeatureKind, std::vector<PatternGroup>> NeverFired;
  std::optional<size_t> Kept;
};
} // namespace

void CoverReport::printJson() const {
  json::Object Line{
      {"target", Target},
      {"files", Files},
      {"skipped", Found.Unreadable},
      {"compiles", Found.Compiles},
      {"failed_compiles", Found.FailedCompiles},
      {"total_blocks", Code.Blocks},
      {"total_opcodes", Opcodes.Selected.size() + Opcodes.NeverSelected.size()},
      {"functions", Code.Functions - Code.NeverEntered.size()},
      {"total_functions", Code.Functions},
      {"selected", Opcodes.Selected},
      {"never_selected", Opcodes.NeverSelected},
      {"never_entered", Code.NeverEntered},
      {"cpu_seconds", cpuSecondsUsed()}};
  for (const auto &[Kind, Count] : Found.Reached.counts())
    Line[Kind] = Count;
  for (auto [Kind, Count] : Unfired)
    Line[("total_" + nameOf(Kind)).str()] =
        Found.Reached.counts()[nameOf(Kind).str()] + Count;
  json::Array Groups;
  for (const auto &[Kind, OfKind] : NeverFired)
    for (const PatternGroup &Group : OfKind)
      Groups.push_back(json::Object{{"kind", nameOf(Kind)},
                                    {"root", Group.Root},
                                    {"count", Group.Count},
                                    {"examples", Group.Examples}});
  Line["never_fired"] = std::move(Groups);
  if (Kept)
    Line["kept"] = *Kept;
  outs() << json::Value(std::move(Line)) << '\n';
}

void CoverReport::printText() const {
  if (ListOpcodes)
    for (StringRef Name : Opcodes.NeverSelected)
      outs() << "never selected: " << Name << '\n';
  if (ListFunctions)
    for (StringRef Name : Code.NeverEntered)
      outs() << "never entered: " << Name << '\n';
  for (const std::vector<PatternGroup> &OfKind : make_second_range(NeverFired))
    for (const PatternGroup &Group : OfKind) {
      outs() << formatv("never fired: {0} for {1}\n", Group.Count, Group.Root);
      for (StringRef Example : Group.Examples)
        outs() << "  " << Example << '\n';
    }
  outs() << formatv("{0}: {1} files ({2} skipped), {3} compiles ({4} failed)\n",
                    Target, Files, Found.Unreadable, Found.Compiles,
                    Found.FailedCompiles);
  auto Row = [](StringRef Label, uint64_t Count, uint64_t Total = 0) {
    outs() << formatv("  {0,-14} {1,7}", Label, Count);
    if (Total)
      outs() << formatv(" of {0} ({1:f1}%)", Total, 100.0 * Count / Total);
    outs() << '\n';
  };
  std::map<std::string, uint64_t> Counts = Found.Reached.counts();
  Row("blocks", Counts["blocks"], Code.Blocks);
  Row("functions", Code.Functions - Code.NeverEntered.size(), Code.Functions);
  Row("opcodes", Counts["opcodes"],
      Opcodes.Selected.size() + Opcodes.NeverSelected.size());
  for (auto [Kind, Count] : Unfired) {
    uint64_t Fired = Counts[nameOf(Kind).str()];
    Row(nameOf(Kind), Fired, Fired + Count);
  }
  Row("rewrites", Counts["rewrites"]);
  Row("decisions", Counts["decisions"]);
  Row("pairs", Counts["pairs"]);
  if (Kept)
    outs() << formatv("Copied {0} files to {1}\n", *Kept, Minimized.getValue());
}

static Error countPatterns(const SurveyPlan &Plan, CoverReport &Report) {
  constexpr unsigned MaxExamples = 8;
  Worker Host;
  Coverage Allowed;
  for (Selector Which : {Selector::DAG, Selector::GlobalISel}) {
    if (!is_contained(Plan.Selectors, Which))
      continue;
    Expected<Coverage> Own = allowedPatterns(Plan.FeatureSets, Which, Host);
    if (!Own)
      return Own.takeError();
    addCoverage(Allowed, *Own);
  }
  for (FeatureKind Kind : TabledKinds) {
    Coverage Unfired = unfiredPatterns(
        Kind, Allowed, Report.Found.Reached.features(Report.Target, Kind));
    Report.Unfired[Kind] = Unfired.size();
    if (Json || ListPatterns)
      if (Error Failure = describePatterns(Unfired, Plan.FeatureSets.front(),
                                           MaxExamples, Host)
                              .moveInto(Report.NeverFired[Kind]))
        return Failure;
  }
  return Error::success();
}

static Expected<ExitStatus> coverFolder() {
  Expected<SurveyPlan> Plan = makePlan();
  if (!Plan)
    return Plan.takeError();
  std::vector<std::string> Files;
  if (Error Failure = addCaseFiles(Folder, Files))
    return Failure;
  if (Files.empty())
    return createStringError(Folder + ": holds no .ll, .bc or .mir file");
  if (!Minimized.empty()) {
    if (Error Failure = checkDestination())
      return Failure;
    sortBySize(Files);
  }

  Expected<Survey> Found = surveyFiles(Files, *Plan, printSkipped);
  if (!Found)
    return Found.takeError();
  const TargetSpec &Target = Plan->FeatureSets.front();
  CoverReport Report{.Target = Target.Name,
                     .Files = Files.size(),
                     .Found = *Found,
                     .Opcodes = opcodeUse(Found->Reached, Target)};
  if (Error Failure = codeUse(Found->Reached, Target).moveInto(Report.Code))
    return Failure;
  if (Error Failure = countPatterns(*Plan, Report))
    return Failure;
  if (!Minimized.empty())
    if (Error Failure =
            minimize(Found->Contributors, *Plan).moveInto(Report.Kept))
      return Failure;
  Json ? Report.printJson() : Report.printText();
  return exitStatus(/*Found=*/false, Found->Compiles > 0);
}

} // namespace iselfuzz
