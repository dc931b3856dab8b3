// Reads a folder of anybody's files as cases.

#include "fuzzers/mutate/Task.h"
#include "fuzzers/mutate/Themes.h"
#include "oracles/judge/CaseFile.h"
#include "support/Files.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

/// Hands each function of \p File that can be adopted to \p Take.
static Error
adoptFunctions(const CaseFile &File, const TargetSpec &Target,
               bool OwnProcessor, Worker &Host,
               function_ref<Error(const FunctionCase &, Program)> Take) {
  if (File.Whole.Kind == CaseKind::MIR && !File.TripleName.empty() &&
      Triple(File.TripleName).getArch() != Triple(Target.TripleName).getArch())
    return Error::success();
  auto Functions = File.functions(Target, OwnProcessor, Host);
  if (!Functions)
    return Functions.takeError();
  std::string Cause;
  bool TookAny = false;
  for (const FunctionCase &Each : *Functions) {
    if (!Each.TooLarge.empty()) {
      Cause = Each.TooLarge;
      continue;
    }
    Expected<Program> Adopted =
        adoptCase(Each.Case, OwnProcessor ? Each.Target : Target, Host);
    if (Error Failure =
            Adopted ? Take(Each, std::move(*Adopted)) : Adopted.takeError())
      Cause = "@" + Each.Name + ": " + toString(std::move(Failure));
    else
      TookAny = true;
  }
  return TookAny ? Error::success()
                 : createStringError(File.Path + ": " + Cause);
}

static Expected<std::vector<Program>>
loadFile(StringRef Path, const TargetSpec &Target, Worker &Host) {
  Expected<CaseFile> File = CaseFile::read(Path, Host);
  if (!File)
    return File.takeError();
  std::vector<Program> Programs;
  if (Error Failure =
          adoptFunctions(*File, Target, /*OwnProcessor=*/false, Host,
                         [&](const FunctionCase &, Program Adopted) {
                           Programs.push_back(std::move(Adopted));
                           return Error::success();
                         }))
    return Failure;
  return Programs;
}

static Expected<std::vector<Computation>>
surveyInWorker(const std::pair<TestCase, TargetSpec> &Request) {
  const auto &[Case, Target] = Request;
  return (Case.Kind == CaseKind::IR ? surveyIR : surveyMIR)(Case.Text, Target);
}
static const Job SurveyJob("survey-computations", surveyInWorker);

Expected<std::vector<ThemedCase>> loadThemedCases(const CaseFile &File,
                                                  const TargetSpec &Target,
                                                  bool OwnProcessor,
                                                  Worker &Host) {
  std::vector<ThemedCase> Cases;
  std::vector<TestFunction> Functions;
  auto Take = [&](const FunctionCase &Each, Program Adopted) -> Error {
    const TargetSpec &Own = OwnProcessor ? Each.Target : Target;
    auto Computed = Host.run(SurveyJob, {Adopted.Case, Own}, /*CpuSeconds=*/5);
    if (!Computed)
      return Computed.takeError();
    Functions.push_back({Each.Name, std::move(*Computed)});
    Cases.push_back({Each.Name, std::move(Adopted.Case), Own, {}});
    return Error::success();
  };
  if (Error Failure = adoptFunctions(File, Target, OwnProcessor, Host, Take))
    return Failure;
  for (auto [Case, Found] : zip_equal(Cases, themesOf(Functions, File.Path)))
    Case.About = Found;
  return Cases;
}

Expected<std::vector<Program>> loadCases(StringRef Folder,
                                         const TargetSpec &Target, Worker &Host,
                                         function_ref<void(Error)> Warn,
                                         Clock::time_point Deadline) {
  if (Error Failure = listFolder(Folder).takeError())
    return Failure;
  std::vector<std::string> Paths;
  if (Error Damage = addCaseFiles(Folder.str(), Paths))
    Warn(std::move(Damage));
  std::vector<Program> Programs;
  StringSet<> Seen;
  for (const std::string &Path : Paths) {
    if (!Programs.empty() && Clock::now() > Deadline) {
      Warn(createStringError(
          Path + " and the files after it: no time is left to read them"));
      break;
    }
    Expected<std::vector<Program>> Loaded = loadFile(Path, Target, Host);
    if (!Loaded) {
      Warn(Loaded.takeError());
      continue;
    }
    for (Program &Each : *Loaded)
      if (Seen.insert(Each.Case.Text).second)
        Programs.push_back(std::move(Each));
  }
  return Programs;
}

std::string seedFolder() { return resourcePath("share/iselfuzz/seeds"); }

} // namespace iselfuzz
