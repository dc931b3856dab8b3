#include "cli/CheckOptions.h"

#include "cli/LlcArguments.h"
#include "support/Escape.h"
#include "target/compile/OptionCheck.h"
#include "target/compile/SelectorSupport.h"
#include "target/profile/LlcOptions.h"
#include "target/versions/Spelling.h"
#include "target/versions/TooNew.h"
#include "triage/signature/Cause.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

namespace iselfuzz {

LlcFlag::LlcFlag(Command &Owner)
    : Path(Owner, "llc", cl::value_desc("path"),
           cl::desc("Test this llc, from LLVM 16 up, not the linked LLVM")) {}

Expected<Toolchain> LlcFlag::toolchain() const {
  if (Path.getNumOccurrences() > 1)
    return createStringError("--llc can be given only once; name the compiler "
                             "before a patch with --baseline");
  if (Path.getNumOccurrences() && Path.empty())
    return createStringError("--llc has an empty path");
  return Toolchain::find(Path);
}

PipelineFlags::PipelineFlags(Command &Owner)
    : Selectors(
          Owner, "selector", cl::CommaSeparated,
          cl::desc("The selectors to test (default: dag,gisel)"),
          cl::values(clEnumValN(Selector::DAG, "dag", "SelectionDAG"),
                     clEnumValN(Selector::GlobalISel, "gisel", "GlobalISel"),
                     clEnumValN(Selector::Fast, "fast", "FastISel"))),
      Levels(Owner, "O", cl::Prefix, cl::CommaSeparated,
             cl::desc("The optimization levels to test, as -O0 to -O3"),
             cl::values(clEnumValN(Level::O0, "0", ""),
                        clEnumValN(Level::O1, "1", ""),
                        clEnumValN(Level::O2, "2", ""),
                        clEnumValN(Level::O3, "3", ""))) {}

std::vector<Selector> PipelineFlags::selectors() const {
  std::vector<Selector> Chosen;
  for (Selector Which : AllSelectors)
    if (is_contained(Selectors, Which))
      Chosen.push_back(Which);
  return Chosen.empty() ? ArrayRef(DefaultSelectors).vec() : Chosen;
}

Error PipelineFlags::narrow(std::vector<std::vector<TargetSpec>> &Targets,
                            const Toolchain &Tools, Worker &Host) const {
  std::vector<std::string> Lacks;
  for (std::vector<TargetSpec> &Sets : Targets) {
    for (const TargetSpec &Spec : Sets)
      if (Error Failure = checkLlcOptions(Tools, Spec, Host))
        return Failure;
    auto More = keepTestable(Sets, selectors(), Host);
    if (!More)
      return More.takeError();
    append_range(Lacks, *More);
  }
  erase_if(Targets, [](const auto &Sets) { return Sets.empty(); });
  if (Targets.empty())
    return createStringError(join(Lacks, "; "));
  if (!Lacks.empty())
    WithColor::note(errs(), "iselfuzz") << join(Lacks, "; ") << '\n';
  return Error::success();
}

std::vector<unsigned> PipelineFlags::levels(ArrayRef<unsigned> Default) const {
  std::vector<unsigned> Chosen;
  for (unsigned Number = 0; Number <= 3; ++Number)
    if (is_contained(Levels, static_cast<Level>(Number)))
      Chosen.push_back(Number);
  return Chosen.empty() ? Default.vec() : Chosen;
}

CheckFlags::CheckFlags(Command &Owner)
    : Llc(Owner), Targets(Owner), Pipelines(Owner),
      FunctionName(Owner, "function", cl::value_desc("name"),
                   cl::desc("Only this function")),
      Arguments(Owner, "args", cl::value_desc("input"),
                cl::desc("The one input to run, such as 'i96 5, float 1.0'")),
      InputCount(Owner, "inputs", cl::init(1024),
                 cl::desc("How many inputs to look for (default: 1024)")),
      ClangWords(Owner, StringRef(ClangFlagOption), cl::value_desc("flag"),
                 cl::desc("A flag for clang, which compiles C and C++ files; "
                          "they may also follow '--'")) {}

Error CheckFlags::validate(Judge &TheJudge) const {
  if (InputCount == 0)
    return createStringError("--inputs must be at least 1");
  if (!Targets.namesTarget())
    return Error::success();
  auto Specs = Targets.targets();
  if (!Specs)
    return Specs.takeError();
  for (const TargetSpec &Spec : *Specs) {
    if (Error Failure =
            checkLlcOptions(TheJudge.Compile.Tools, Spec, TheJudge.Host))
      return Failure;
    if (Error Failure = TheJudge.checkCanRun(Spec))
      return Failure;
  }
  auto Lacks = keepTestable(*Specs, Pipelines.selectors(), TheJudge.Host);
  if (!Lacks)
    return Lacks.takeError();
  return Specs->empty() ? createStringError(join(*Lacks, "; "))
                        : Error::success();
}

void FilePlan::printPassedOver() const {
  for (const auto &[Number, Why] : PassedOver)
    WithColor::note(errs(), "iselfuzz")
        << printableLine(Path + ":" + utostr(Number) +
                         ": RUN line passed over: " + Why)
        << '\n';
}

Expected<std::vector<Configuration>>
CheckFlags::configurationsOf(const CaseFile &File, bool Named, FilePlan &Plan,
                             Judge &TheJudge) const {
  const Toolchain &Tools = TheJudge.Compile.Tools;
  if (!Targets.namesTarget() && !Plan.Note.Flags.TripleName) {
    RunLineOverrides Given{Targets.overrides(), Pipelines.levels({})};
    if (Pipelines.namesSelector())
      Given.Selectors = Pipelines.selectors();
    auto OfLines =
        readRunLines(File.Path, File.Whole.Text, File.TripleName, Given, Tools,
                     TheJudge.Host, [&](unsigned Line, StringRef Why) {
                       Plan.PassedOver.push_back({Line, Why.str()});
                     });
    if (!OfLines || !OfLines->empty() || (!Named && !Plan.PassedOver.empty()))
      return OfLines;
  }
  auto Specs = Targets.targets(File.TripleName, Plan.Note);
  if (!Specs)
    return Specs.takeError();
  std::vector<Configuration> All;
  for (const TargetSpec &Spec : *Specs) {
    if (Error Failure = checkLlcOptions(Tools, Spec, TheJudge.Host))
      return Failure;
    append_range(All, configurationsFor(Spec, 2));
  }
  return All;
}

std::vector<Configuration>
CheckFlags::configurationsFor(const TargetSpec &Spec,
                              unsigned DefaultLevel) const {
  std::vector<Configuration> All;
  for (unsigned Level : Pipelines.levels(DefaultLevel))
    for (Selector Which : Pipelines.selectors())
      All.push_back({Spec, Level, Which});
  return All;
}

Error CheckFlags::keepWanted(std::vector<FunctionCase> &Functions,
                             StringRef Path) const {
  StringRef Wanted = FunctionName;
  Wanted.consume_front("@");
  erase_if(Functions, [&](const FunctionCase &Each) {
    return !Wanted.empty() && Each.Name != Wanted;
  });
  if (Functions.empty())
    return createStringError(Path + ": no function '" + Wanted + "'");
  return Error::success();
}

Expected<FileOnTarget>
CheckFlags::split(CaseFile File, std::vector<Configuration> Configurations,
                  Judge &TheJudge) const {
  unsigned Version = TheJudge.Compile.Tools.Major;
  TargetSpec Spec = Configurations.front().Target;
  if (const std::optional<std::string> &Edited = Configurations.front().Text)
    File.Whole.Text = *Edited;
  auto Functions =
      File.functions(Spec, !Targets.namesFeatureSet(), TheJudge.Host);
  if (!Functions)
    return adviseIfTooNew(Functions.takeError(), Version);
  if (Error Failure = keepWanted(*Functions, File.Path))
    return Failure;
  // Unless a profile has a say, llc picks the ABI by the file's attributes.
  if (!Targets.namesProfile())
    Spec.ABI = optionValue(Spec.LlcOptions, "target-abi").value_or("");
  return FileOnTarget{
      {File.Whole.Kind, respell(File.Whole.Kind, File.Whole.Text, Version)},
      std::move(Spec),
      std::move(Configurations),
      std::move(*Functions)};
}

/// Puts together those of \p All that can share their cases and inputs.
static std::vector<std::vector<Configuration>>
groupByTarget(std::vector<Configuration> All) {
  std::vector<std::vector<Configuration>> Groups;
  for (Configuration &Each : All) {
    auto Same = find_if(Groups, [&](ArrayRef<Configuration> Group) {
      const TargetSpec &Target = Group.front().Target;
      return Target.machineKey() == Each.Target.machineKey() &&
             Target.label() == Each.Target.label() &&
             Target.ProfilePath == Each.Target.ProfilePath &&
             Group.front().Text == Each.Text;
    });
    (Same == Groups.end() ? Groups.emplace_back() : *Same)
        .push_back(std::move(Each));
  }
  return Groups;
}

FilePlan CheckFlags::plan(StringRef Path, bool Named, Judge &TheJudge) const {
  FilePlan Plan{Path.str()};
  if (isSourceFileName(Path)) {
    planSource(Plan, TheJudge);
    return Plan;
  }
  auto Fail = [&](Error Failure) {
    if (std::string Message = toString(std::move(Failure));
        !is_contained(Plan.Errors, Message))
      Plan.Errors.push_back(std::move(Message));
  };
  Expected<CaseFile> File = CaseFile::read(Path, TheJudge.Host);
  if (!File) {
    Fail(adviseIfTooNew(File.takeError(), TheJudge.Compile.Tools.Major));
    return Plan;
  }
  std::vector<Configuration> All;
  Error Failure = CaseNote::read(File->Whole.Text).moveInto(Plan.Note);
  if (!Failure)
    Failure = configurationsOf(*File, Named, Plan, TheJudge).moveInto(All);
  if (Failure)
    Fail(createFileError(Path, std::move(Failure)));
  for (std::vector<Configuration> &Group : groupByTarget(std::move(All)))
    if (auto Ready = split(*File, std::move(Group), TheJudge))
      Plan.Targets.push_back(std::move(*Ready));
    else
      Fail(Ready.takeError());
  return Plan;
}

static Expected<CheckedCase> judgeAs(const Configuration &Config,
                                     const FunctionCase &Each, Subject &Tested,
                                     WholeFile &Source, Judge &TheJudge) {
  auto Seen = TheJudge.judge(Tested, Config.Which, Config.OptLevel,
                             CompileMode::Thorough);
  if (!Seen)
    return Seen.takeError();
  if (const CompileFailure *Failure = Seen->failure())
    if (StringRef Why = Config.Tolerates.excuseFor(*Failure); !Why.empty())
      *Seen =
          notJudged(Obstacle::Unconfirmed, Why + " (" + Seen->reason() + ")");
  // The file lacks the types that the case was given for this compiler.
  bool IsRetyped = Config.Which == Selector::GlobalISel &&
                   Tested.Case.Text != Each.Case.Text;
  if (!IsRetyped)
    if (Error Failure = Source.confirm(*Seen, Config.Which, Config.OptLevel))
      return Failure;
  CheckedCase Checked{recordJudgement(Tested, Each.Name, Config.Which,
                                      Config.OptLevel, std::move(*Seen)),
                      Config.Line};
  Checked.inquire(TheJudge);
  return Checked;
}

Error CheckFlags::checkFunction(const FilePlan &Plan, const FileOnTarget &File,
                                const FunctionCase &Each, WholeFile &Source,
                                Judge &TheJudge,
                                function_ref<void(CheckedCase)> Report) const {
  if (!Each.TooLarge.empty()) {
    for (const Configuration &Config : File.Configurations)
      Report({{Each.Case, Each.Name, Each.Target, Config.Which, Config.OptLevel,
               notJudged(Obstacle::NoCase, Each.TooLarge)},
              Config.Line});
    return Error::success();
  }
  auto WithPlace = [&](Error Failure) {
    return createStringError(Plan.Path + ": @" + Each.Name + ": " +
                             toString(std::move(Failure)));
  };
  InputPlan Inputs{.Count = InputCount};
  if (Arguments.getNumOccurrences())
    Inputs = {.Count = 0, .Given = Arguments};
  else if (Plan.Note.Input && Plan.Note.Function == Each.Name)
    Inputs = {.Count = InputCount, .Given = Plan.Note.Input, .Strict = false};
  auto Tested = TheJudge.prepare(Each.Case, Each.Name, Each.Target, Inputs);
  if (!Tested)
    return WithPlace(Tested.takeError());
  for (const Configuration &Config : File.Configurations) {
    auto Checked = judgeAs(Config, Each, **Tested, Source, TheJudge);
    if (!Checked)
      return WithPlace(Checked.takeError());
    if (Each.Name == "main")
      Checked->addProgram(File.Program);
    Report(std::move(*Checked));
  }
  return Error::success();
}

Error CheckFlags::checkFile(StringRef Path, Judge &TheJudge,
                            function_ref<void(CheckedCase)> Report) const {
  FilePlan Plan = plan(Path, /*Named=*/true, TheJudge);
  Plan.printPassedOver();
  if (!Plan.Errors.empty())
    return createStringError(join(Plan.Errors, "\n"));
  for (const FileOnTarget &File : Plan.Targets) {
    WholeFile Source(File.Whole, File.AsGiven, TheJudge.Compile);
    for (const FunctionCase &Each : File.Functions)
      if (Error Failure =
              checkFunction(Plan, File, Each, Source, TheJudge, Report))
        return Failure;
  }
  return Error::success();
}

json::Object describeChecked(StringRef File, const FailingCase &Checked,
                             unsigned RunLine) {
  json::Object Line = describeJudgement(Checked.Seen);
  Line["file"] = json::fixUTF8(File);
  Line["function"] = json::fixUTF8(Checked.Function);
  Line["target"] = Checked.Target.Name;
  Line["triple"] = Checked.Target.TripleName;
  Line["cpu"] = Checked.Target.CPU;
  Line["features"] = Checked.Target.Features;
  if (!Checked.Target.LlcOptions.empty())
    Line["llc_options"] = Checked.Target.LlcOptions;
  if (RunLine)
    Line["run_line"] = RunLine;
  Line["opt"] = "O" + std::to_string(Checked.OptLevel);
  Line["signature"] = signatureOf(Checked);
  return Line;
}

} // namespace iselfuzz
