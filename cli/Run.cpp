// iselfuzz run

#include "cli/AimOptions.h"
#include "cli/BaselineOption.h"
#include "cli/CheckOptions.h"
#include "cli/LimitOptions.h"
#include "fuzzers/campaign/Campaign.h"
#include "fuzzers/engines/EngineRun.h"
#include "fuzzers/registry/Generators.h"
#include "support/Escape.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "target/compile/SelectorSupport.h"
#include "triage/report/Report.h"
#include "triage/report/SideBySide.h"
#include "triage/store/Generated.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

namespace iselfuzz {

static Expected<ExitStatus> runAndList();
static Command Run("run", "Run a fuzzing campaign", runAndList);
static ValueOption<std::string> Out(Run, "out", cl::Required,
                                    cl::value_desc("folder"),
                                    cl::desc("Where findings are stored"));
static ListOption<std::string> GeneratorNames(
    Run, "gen", cl::CommaSeparated,
    cl::value_desc("ir,mir,intrinsics,loops,expressions,late,patterns,csmith"),
    cl::desc("The generators (default: all but csmith)"));
static ListOption<std::string>
    Corpora(Run, "corpus", cl::value_desc("folder"),
            cl::desc("Judge and mutate these .ll, .bc and .mir files too"));
static ValueOption<bool>
    Unguided(Run, "unguided",
             cl::desc("Count coverage, but decide nothing by it"));
static ValueOption<std::string>
    ProgramFolder(Run, "save-programs", cl::value_desc("folder"),
                  cl::desc("Write every program there"));
static ValueOption<double>
    Seconds(Run, "time", cl::init(60), cl::value_desc("seconds"),
            cl::desc("Bounds the whole run (default: 60, without --programs)"));
static ValueOption<uint64_t> Programs(Run, "programs",
                                      cl::desc("How many programs to judge"));
static JobsFlag Jobs(Run);
static ValueOption<uint64_t>
    Seed(Run, "seed",
         cl::desc("Default: the folder's last seed, or a fresh one"));
static ValueOption<std::string>
    Shard(Run, "shard", cl::init("1/1"), cl::value_desc("I/N"),
          cl::desc("Take share I of N, counted from 1, of a seed's programs"));
static ValueOption<std::string>
    KnownFile(Run, "known", cl::value_desc("file"),
              cl::desc("Known failures, which leave the exit status at 0"));
static ValueOption<std::string>
    EngineName(Run, "engine", cl::value_desc("libfuzzer|afl"),
               cl::desc("Let a fuzzing engine choose the cases"));
static ValueOption<bool> Json(Run, "json", cl::desc("Write JSON Lines"));
static TargetFlags Targets(Run);
static LimitFlags Limits(Run);
static PipelineFlags Pipelines(Run);
static AimFlags Aim(Run, Targets, Pipelines);
static LlcFlag Llc(Run);
static BaselineFlag Baseline(Run);
static CompareSelectorsFlag CompareSelectors(Run);

static Error readLimits(CampaignPlan &Plan) {
  constexpr double MaxSeconds = 1e8;
  if (!(Seconds > 0 && Seconds <= MaxSeconds))
    return createStringError("--time must be a positive number of seconds");
  if (Programs.getNumOccurrences() && Programs == 0)
    return createStringError("--programs must be at least 1");
  if (Error Failure = Jobs.count().moveInto(Plan.Jobs))
    return Failure;
  auto [Index, Count] = StringRef(Shard).split('/');
  if (!to_integer(Index, Plan.Shard, 10) ||
      !to_integer(Count, Plan.Shards, 10) || Plan.Shard > Plan.Shards ||
      Plan.Shards == 0)
    return createStringError("--shard must be I/N, with I from 1 to N");
  // Schedulers that count from 0 give 0 to N-1, which then covers all too.
  if (Plan.Shard == 0)
    Plan.Shard = Plan.Shards;
  if (Programs.getNumOccurrences())
    Plan.Programs = Programs;
  if (Seconds.getNumOccurrences() || !Plan.Programs)
    Plan.Seconds = Seconds;
  if (Seed.getNumOccurrences())
    Plan.Seed = Seed;
  return Error::success();
}

/// MIR is made with the help of a target's GlobalISel, which may be missing or
/// too young for that. Such a target gets IR alone.
static Error narrowGenerators(CampaignPlan &Plan, Worker &Host) {
  auto MakesMIR = [](const Generator *Source) {
    return Source->Mutates == CaseKind::MIR;
  };
  auto Source = find_if(Plan.Generators, MakesMIR);
  if (Source == Plan.Generators.end())
    return Error::success();
  std::vector<std::string> Obstacles;
  for (std::vector<TargetSpec> &Sets : Plan.Targets) {
    Error Obstacle =
        (*Source)->Generate({.Target = Sets.front()}, Host).takeError();
    if (!Obstacle)
      continue;
    Obstacles.push_back(toString(std::move(Obstacle)));
    if (!takesMIR(Sets.front()))
      continue;
    WithColor::note(errs(), "iselfuzz") << Obstacles.back() << '\n';
    for (TargetSpec &Spec : Sets)
      Spec.Limits.LeaveOut.emplace_back("mir");
  }
  if (Obstacles.size() == Plan.Targets.size() &&
      all_of(Plan.Generators, MakesMIR))
    return createStringError(join(Obstacles, "; "));
  return Error::success();
}

/// One that suits no target is left out of the default, and an error if named.
static Error chooseGenerators(CampaignPlan &Plan) {
  std::vector<std::string> Names = GeneratorNames;
  if (Names.empty())
    Names = {"ir", "mir"};
  // An engine can only start from what the mutators make.
  if (GeneratorNames.empty() && EngineName.empty())
    Names.insert(Names.end(), {"intrinsics", "loops", "expressions", "late"});
  // Only the linked LLVM tells which patterns have fired.
  if (GeneratorNames.empty() && EngineName.empty() && Plan.followsCoverage() &&
      is_contained(Pipelines.selectors(), Selector::DAG))
    Names.emplace_back("patterns");
  for (const std::string &Name : Names) {
    Expected<const Generator *> Source = findGenerator(Name);
    if (!Source)
      return Source.takeError();
    auto Suits = [&](const TargetSpec &Spec) {
      return (*Source)->weightOn(Spec, Plan.oldestVersion()) > 0;
    };
    if ((*Source)->Needs.empty() ||
        any_of(Plan.Targets, [&](auto &Sets) { return any_of(Sets, Suits); }))
      Plan.Generators.push_back(*Source);
    else if (!GeneratorNames.empty())
      return createStringError("--gen " + Name + " needs " + (*Source)->Needs);
  }
  return Error::success();
}

/// Applies --mutate, --diff, --only and --leave-out.
static Error aim(CampaignPlan &Plan, Worker &Host) {
  if (Aim.isOnlyMutants() &&
      (!GeneratorNames.empty() || !Corpora.empty() || !Limits.focus().empty()))
    return createStringError("--mutate fuzzes only the tests' mutants, so it "
                             "cannot take --gen, --corpus or --focus");
  if (Aim.isGiven() && EngineName.getNumOccurrences())
    return createStringError("--engine cannot take --mutate or --diff");
  if (Error Failure = Aim.applyTo(Plan, Host))
    return Failure;
  Plan.LimitsKey = Limits.key();
  if (Error Failure = Limits.applyTo(Plan.Targets))
    return Failure;
  for (TestGroup &Group : Plan.Tests) {
    std::vector Sets{Group.Config.Target};
    if (Error Failure = Limits.applyTo(Sets))
      return Failure;
    Group.Config.Target = Sets.front();
  }
  return Error::success();
}

static Expected<CampaignPlan> makePlan() {
  CampaignPlan Plan{.Selectors = Pipelines.selectors(),
                    .Levels = Pipelines.levels({0, 0, 1, 2, 2, 2, 2, 3, 3}),
                    .ComparesSelectors = CompareSelectors,
                    .Corpora = Corpora,
                    .WantsGuidance = !Unguided,
                    .ProgramFolder = ProgramFolder};
  if (Error Failure = readLimits(Plan))
    return Failure;
  if (Error Failure = Targets.featureSets().moveInto(Plan.Targets))
    return Failure;
  if (Error Failure = Llc.toolchain().moveInto(Plan.Tools))
    return Failure;
  if (Error Failure = Baseline.toolchain(Plan.Tools).moveInto(Plan.Baseline))
    return Failure;
  if (CompareSelectors && !is_contained(Plan.Selectors, Selector::GlobalISel))
    return createStringError("--compare-selectors needs the selector gisel");
  Judge Probe;
  if (Error Failure = aim(Plan, Probe.Host))
    return Failure;
  if (Error Failure =
          Aim.isOnlyMutants() ? Error::success() : chooseGenerators(Plan))
    return Failure;
  if (Error Failure = Pipelines.narrow(Plan.Targets, Plan.Tools, Probe.Host))
    return Failure;
  if (Error Failure = narrowGenerators(Plan, Probe.Host))
    return Failure;
  if (Error Failure =
          FocusPlan::create(Limits.focus(), Plan.Targets, Plan.Generators,
                            Plan.Tools.Major, Probe.Host)
              .moveInto(Plan.Focused))
    return Failure;
  for (const std::vector<TargetSpec> &Sets : Plan.Targets)
    for (const TargetSpec &Spec : Sets)
      if (Error Failure = Probe.checkCanRun(Spec))
        return Failure;
  return Plan;
}

/// Such as "2400 programs, 210/s, 99% defined; dag 97% compiled 72% run".
static std::string describeRates(const RunRecord &Record) {
  auto Share = [&](uint64_t Part) {
    return Record.Programs ? 100 * Part / Record.Programs : 0;
  };
  std::string Text =
      formatv("{0} programs, {1:f0}/s, {2}% defined", Record.Programs,
              Record.Programs / Record.Seconds, Share(Record.Defined));
  for (Selector Which : AllSelectors) {
    Tally Counts = Record.total(nameOf(Which));
    if (Counts.Tried ||
        (!Record.Programs && is_contained(Pipelines.selectors(), Which)))
      Text += formatv("; {0} {1}% compiled {2}% executed", nameOf(Which),
                      Share(Counts.Compiled), Share(Counts.Executed));
  }
  if (Record.Changes)
    Text += formatv("; {0} changed", Record.Changes->Changed);
  StringRef Lead = "; ";
  for (const char *Kind : {"blocks", "opcodes", "patterns", "kept"})
    if (auto Count = Record.Reached.find(Kind);
        Count != Record.Reached.end() && Count->second)
      Text +=
          formatv("{0}{1} {2}", std::exchange(Lead, ", "), Count->second, Kind);
  return Text;
}

namespace {
/// One line that is redrawn on a terminal, and a line now and then in a log.
class ProgressLine {
public:
  void operator()(const RunRecord &Record,
                  const std::map<Verdict, unsigned> &Census) {
    if (!OnTerminal && Record.Seconds < NextLogLine)
      return;
    NextLogLine = std::min(2 * Record.Seconds, Record.Seconds + 60);
    unsigned Findings = 0;
    for (auto [Kind, Count] : Census)
      Findings += Count;
    auto Miscompiles = Census.find(Verdict::Miscompile);
    // A line that wrapped could not be redrawn, so wrapping is off meanwhile.
    errs() << formatv("{0}{1:f0}s: {2} findings ({3} miscompiles); {4}{5}",
                      OnTerminal ? "\r\033[K\033[?7l" : "", Record.Seconds,
                      Findings,
                      Miscompiles == Census.end() ? 0 : Miscompiles->second,
                      describeRates(Record), OnTerminal ? "\033[?7h" : "\n")
                  .str();
  }

  void clear() const { errs() << (OnTerminal ? "\r\033[K" : ""); }

private:
  const bool OnTerminal = errs().is_displayed();
  double NextLogLine = 1;
};
} // namespace

static bool isNew(const Finding &Found, const RunRecord &Record) {
  return Found.Sightings.size() == 1 && Found.Sightings.contains(Record.Id);
}

static void printJson(const CampaignResult &Result,
                      const CampaignFolder &Folder) {
  json::Array Findings;
  for (const Finding &Found : Result.Findings)
    Findings.push_back(describeFinding(
        Found,
        json::Object{{"id", Found.Id},
                     {"target", Found.best().Target.Name},
                     {"selector", nameOf(Found.best().Which)},
                     {"path", json::fixUTF8(Folder.pathOf(Found))},
                     {"count", Found.count()},
                     {"status", nameOf(Found.Status)},
                     {"new", isNew(Found, Result.Run)},
                     {"reduced", Found.Reduced.has_value()},
                     {"instructions", countInstructions(Found.best().Case)}}));
  json::Object Compiled, Executed;
  for (Selector Which : AllSelectors) {
    if (!is_contained(DefaultSelectors, Which) &&
        !is_contained(Pipelines.selectors(), Which) &&
        !Result.Run.total(nameOf(Which)).Tried)
      continue;
    Tally Counts = Result.Run.total(nameOf(Which));
    Compiled[nameOf(Which)] = Counts.Compiled;
    Executed[nameOf(Which)] = Counts.Executed;
  }
  json::Value Summary = Result.Run;
  json::Object &Fields = *Summary.getAsObject();
  Fields.erase("resume");
  Fields.erase("timeline");
  Fields["compiled"] = std::move(Compiled);
  Fields["executed"] = std::move(Executed);
  Fields["findings"] = std::move(Findings);
  outs() << Summary << '\n';
}

/// What matters most comes last, where a terminal still shows it.
static void printText(const RunRecord &Record, const Report &Told,
                      const CampaignFolder &Folder, StringRef Page) {
  if (Record.Changes)
    outs() << renderRegressions(Told) << renderReview(Told);
  outs() << formatv("{0} findings in {1}. Seed {2}: {3}\n",
                    Told.Findings.size() - Told.count(Standing::Fixed),
                    Folder.Path, Record.Seed, describeRates(Record));
  if (Record.Changes)
    outs() << formatv("{0}; {1}.\n", Told.headline(), Told.describeRest());
  else
    outs() << renderReview(Told) << renderOpenFindings(Told);
  if (!Page.empty())
    outs() << "See " << printableLine(Page) << '\n';
}

/// The run's record holds the same, so these are only for convenience.
static Error saveWorseCode(ArrayRef<WorseCase> Worse, StringRef Folder) {
  FolderContents Files;
  for (const WorseCase &Each : Worse) {
    Files[Each.File] = Each.Text;
    Files[Each.Id + ".txt"] = Each.title() + '\n' + shellCommand(Each.Command) +
                              "\n\n" + sideBySide(Each);
  }
  std::string Path = joinPath(Folder, "worse-code");
  if (Files.empty())
    return Error::success();
  if (Error Failure = createFolder(Path))
    return Failure;
  return writeGenerated(Path, Files, IfEdited::Stays);
}

static Expected<ExitStatus> runAndList() {
  Expected<CampaignPlan> Plan = makePlan();
  if (!Plan)
    return Plan.takeError();
  const Engine *Used = nullptr;
  if (EngineName.getNumOccurrences())
    if (Error Failure = chooseEngine(EngineName, *Plan).moveInto(Used))
      return Failure;
  KnownFailures Known;
  if (KnownFile.getNumOccurrences())
    if (Error Failure = KnownFailures::read(KnownFile).moveInto(Known))
      return Failure;
  catchInterrupts();
  auto Folder = CampaignFolder::open(Out, CampaignFolder::Access::Create);
  if (!Folder)
    return Folder.takeError();

  ProgressLine Progress;
  Expected<CampaignResult> Result =
      Used ? runEngine(*Used, *Plan, **Folder, {printSkipped, Progress})
           : runCampaign(*Plan, **Folder, {printSkipped, Progress});
  Progress.clear();
  if (!Result)
    return Result.takeError();
  Report Told = makeReport(**Folder, Known, std::nullopt);
  std::string Page;
  // The findings are stored, and `report` can make the page from them.
  if (Error Failure = savePage(Told, **Folder).moveInto(Page))
    printWarning(toString(std::move(Failure)));
  if (Error Failure = saveWorseCode(Result->Run.Worse, Out))
    printWarning(toString(std::move(Failure)));
  if (Json && Told.Changes && !Told.Changes->Changed)
    printWarning(Told.Changes->describe());
  if (Json)
    printJson(*Result, **Folder);
  else
    printText(Result->Run, Told, **Folder, Page);
  for (const std::string &Cause : Result->Run.Errors)
    if (Result->Failed)
      printError(createStringError(Cause));
    else
      printWarning(Cause);
  if (Result->Failed)
    return ExitStatus::BadInput;

  bool Judged = any_of(Plan->Selectors, [&](Selector Which) {
    return Result->Run.total(nameOf(Which)).Compiled > 0;
  });
  const OldestFindings Oldest(Result->Findings);
  for (const Finding &Found : Result->Findings) {
    bool IsSeen = Found.Sightings.contains(Result->Run.Id);
    if ((Plan->Baseline ? Found.regressedSince(Result->Run.StartTime)
                        : IsSeen) &&
        !Known.match(Found, Oldest))
      return ExitStatus::Found;
    Judged |= IsSeen;
  }
  return exitStatus(/*Found=*/false, Judged);
}

} // namespace iselfuzz
