#include "cli/CheckOptions.h"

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
                 cl::desc("How many inputs to look for (default: 1024)")) {}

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

Error CheckFlags::checkFunction(
    const FunctionCase &Each, const CaseNote &Note, WholeFile &Source,
    Judge &TheJudge, function_ref<void(const FailingCase &)> Report) const {
  if (!Each.TooLarge.empty()) {
    for (unsigned Level : Pipelines.levels(2))
      for (Selector Which : Pipelines.selectors())
        Report({Each.Case, Each.Name, Each.Target, Which, Level,
                notJudged(Obstacle::NoCase, Each.TooLarge)});
    return Error::success();
  }
  InputPlan Inputs{.Count = InputCount};
  if (Arguments.getNumOccurrences())
    Inputs = {.Count = 0, .Given = Arguments};
  else if (Note.Input && Note.Function == Each.Name)
    Inputs = {.Count = InputCount, .Given = Note.Input, .Strict = false};
  auto Tested = TheJudge.prepare(Each.Case, Each.Name, Each.Target, Inputs);
  if (!Tested)
    return Tested.takeError();
  for (unsigned Level : Pipelines.levels(2))
    for (Selector Which : Pipelines.selectors()) {
      auto Seen = TheJudge.judge(**Tested, Which, Level, CompileMode::Thorough);
      if (!Seen)
        return Seen.takeError();
      // The file lacks the types that the case was given for this compiler.
      bool IsRetyped = Which == Selector::GlobalISel &&
                       (*Tested)->Case.Text != Each.Case.Text;
      if (Error Failure = IsRetyped ? Error::success()
                                    : Source.confirm(*Seen, Which, Level))
        return Failure;
      FailingCase Checked =
          recordJudgement(**Tested, Each.Name, Which, Level, std::move(*Seen));
      Checked.inquire(TheJudge);
      Report(Checked);
    }
  return Error::success();
}

Error CheckFlags::checkFile(
    StringRef Path, Judge &TheJudge,
    function_ref<void(const FailingCase &)> Report) const {
  unsigned Version = TheJudge.Compile.Tools.Major;
  Expected<CaseFile> File = CaseFile::read(Path, TheJudge.Host);
  if (!File)
    return adviseIfTooNew(File.takeError(), Version);
  Expected<CaseNote> Note = CaseNote::read(File->Whole.Text);
  if (!Note)
    return createFileError(Path, Note.takeError());
  auto Specs = Targets.targets(File->TripleName, *Note);
  if (!Specs)
    return createFileError(Path, Specs.takeError());
  StringRef Wanted = FunctionName;
  Wanted.consume_front("@");

  Error Failures = Error::success();
  for (const TargetSpec &Spec : *Specs) {
    if (Error Failure =
            checkLlcOptions(TheJudge.Compile.Tools, Spec, TheJudge.Host))
      return joinErrors(std::move(Failures),
                        createFileError(Path, std::move(Failure)));
    auto Functions =
        File->functions(Spec, !Targets.namesFeatureSet(), TheJudge.Host);
    if (!Functions)
      return joinErrors(std::move(Failures),
                        adviseIfTooNew(Functions.takeError(), Version));
    erase_if(*Functions, [&](const FunctionCase &Each) {
      return !Wanted.empty() && Each.Name != Wanted;
    });
    if (Functions->empty())
      return joinErrors(
          std::move(Failures),
          createStringError(Path + ": no function '" + Wanted + "'"));
    // Unless a profile has a say, llc picks the ABI by the file's attributes.
    TargetSpec AsGiven = Spec;
    if (!Targets.namesProfile())
      AsGiven.ABI = optionValue(Spec.LlcOptions, "target-abi").value_or("");
    TestCase Whole{File->Whole.Kind,
                   respell(File->Whole.Kind, File->Whole.Text, Version)};
    WholeFile Source(Whole, AsGiven, TheJudge.Compile);
    for (const FunctionCase &Each : *Functions)
      if (Error Failure = checkFunction(Each, *Note, Source, TheJudge, Report))
        Failures =
            joinErrors(std::move(Failures),
                       createStringError(Path + ": @" + Each.Name + ": " +
                                         toString(std::move(Failure))));
  }
  return Failures;
}

json::Object describeChecked(StringRef File, const FailingCase &Checked) {
  json::Object Line = describeJudgement(Checked.Seen);
  Line["file"] = json::fixUTF8(File);
  Line["function"] = json::fixUTF8(Checked.Function);
  Line["target"] = Checked.Target.Name;
  Line["triple"] = Checked.Target.TripleName;
  Line["cpu"] = Checked.Target.CPU;
  Line["features"] = Checked.Target.Features;
  if (!Checked.Target.LlcOptions.empty())
    Line["llc_options"] = Checked.Target.LlcOptions;
  Line["opt"] = "O" + std::to_string(Checked.OptLevel);
  Line["signature"] = signatureOf(Checked);
  return Line;
}

} // namespace iselfuzz
