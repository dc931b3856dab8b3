// Reads a folder of anybody's files as cases.

#include "fuzzers/mutate/Mutator.h"
#include "oracles/judge/CaseFile.h"
#include "support/Files.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

static Expected<std::vector<Program>>
loadFile(StringRef Path, const TargetSpec &Target, Worker &Host) {
  Expected<CaseFile> File = CaseFile::read(Path, Host);
  if (!File)
    return File.takeError();
  std::vector<Program> Programs;
  if (File->Whole.Kind == CaseKind::MIR && !File->TripleName.empty() &&
      Triple(File->TripleName).getArch() != Triple(Target.TripleName).getArch())
    return Programs;
  auto Functions = File->functions(Target, /*OwnProcessor=*/false, Host);
  if (!Functions)
    return Functions.takeError();
  std::string Cause;
  for (const FunctionCase &Each : *Functions) {
    if (!Each.TooLarge.empty())
      Cause = Each.TooLarge;
    else if (Expected<Program> Adopted = adoptCase(Each.Case, Target, Host))
      Programs.push_back(std::move(*Adopted));
    else
      Cause = "@" + Each.Name + ": " + toString(Adopted.takeError());
  }
  if (Programs.empty())
    return createStringError(Path + ": " + Cause);
  return Programs;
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
