// What check and reduce do with a C or C++ file.

#include "cli/CheckOptions.h"
#include "target/compile/OptionCheck.h"
#include "target/profile/LlcOptions.h"
#include "target/versions/Spelling.h"

namespace iselfuzz {

void CheckedCase::addProgram(const ProgramReport &Report) {
  Program = Report;
  if (!Report.UndefinedBehavior.empty() && !isFinding(Seen.verdict()))
    Seen =
        notJudged(Obstacle::NoInput, "the program has undefined behaviour: " +
                                         Report.UndefinedBehavior);
}

Expected<FileOnTarget> CheckFlags::compileSource(StringRef Path,
                                                 TargetSpec Spec,
                                                 Judge &TheJudge) const {
  const Toolchain &Tools = TheJudge.Compile.Tools;
  ClangFlags Flags{{ClangWords.begin(), ClangWords.end()}};
  // Clang's choice of processor takes the place of the profile's default.
  if (TargetOverrides Given = Targets.overrides();
      Flags.namesProcessor() && !Targets.namesFeatureSet())
    if (Error Failure = retarget(Spec, Given.CPU.value_or(""),
                                 Given.Features.value_or(""), Spec.LlcOptions)
                            .moveInto(Spec))
      return createFileError(Path, std::move(Failure));
  if (Error Failure = checkLlcOptions(Tools, Spec, TheJudge.Host))
    return createFileError(Path, std::move(Failure));
  auto File = SourceFile::compile(Path, Flags, Spec, TheJudge.Compile);
  if (!File)
    return File.takeError();
  if (Error Failure = keepWanted(File->Functions, Path))
    return Failure;
  std::vector<Configuration> All = configurationsFor(Spec, Flags.optLevel());
  // llc picks the ABI by the module's flags.
  Spec.ABI = optionValue(Spec.LlcOptions, "target-abi").value_or("");
  return FileOnTarget{
      {CaseKind::IR, respell(CaseKind::IR, File->Whole.Text, Tools.Major)},
      std::move(Spec),
      std::move(All),
      std::move(File->Functions),
      std::move(File->Program)};
}

void CheckFlags::planSource(FilePlan &Plan, Judge &TheJudge) const {
  auto Specs = Targets.targets(
      ClangFlags{{ClangWords.begin(), ClangWords.end()}}.tripleName());
  if (!Specs)
    return Plan.Errors.push_back(
        toString(createFileError(Plan.Path, Specs.takeError())));
  for (TargetSpec &Spec : *Specs)
    if (auto Ready = compileSource(Plan.Path, std::move(Spec), TheJudge))
      Plan.Targets.push_back(std::move(*Ready));
    else if (std::string Message = toString(Ready.takeError());
             !is_contained(Plan.Errors, Message))
      Plan.Errors.push_back(std::move(Message));
}

} // namespace iselfuzz
