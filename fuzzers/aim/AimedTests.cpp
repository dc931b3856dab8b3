#include "fuzzers/aim/AimedTests.h"

#include "support/Random.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

void TestReader::add(Configuration Config, const ThemedCase &Case) {
  Config.Target = Case.Target;
  Config.Text.reset();
  std::string Key =
      formatv("{0} {1} {2} {3} {4} {5}", Config.Target.Name,
              Config.Target.machineKey(), Config.OptLevel, nameOf(Config.Which),
              Config.Tolerates.Selection, Config.Tolerates.Verifier);
  auto [Place, IsNew] = GroupByKey.try_emplace(Key, Groups.size());
  if (IsNew)
    Groups.push_back({std::move(Config), {}});
  Groups[Place->second].Cases.push_back(Case);
}

Expected<std::vector<Configuration>>
TestReader::configurationsOf(const CaseFile &File, bool IsNamed) {
  if (!Given)
    return Otherwise(File.TripleName);
  std::string Why;
  auto OfLines =
      readRunLines(File.Path, File.Whole.Text, File.TripleName, *Given, Tools,
                   Host, [&](unsigned Line, StringRef Reason) {
                     Why = formatv("RUN line {0}: {1}", Line, Reason);
                   });
  if (!OfLines || !OfLines->empty())
    return OfLines;
  // It was not written for any other target.
  if (!IsNamed && !Why.empty())
    return createStringError(Why);
  return Otherwise(File.TripleName);
}

Error TestReader::addFile(CaseFile File, ArrayRef<std::string> Preferred,
                          bool IsNamed) {
  auto Configurations = configurationsOf(File, IsNamed);
  if (!Configurations)
    return createFileError(File.Path, Configurations.takeError());
  const std::string AsWritten = File.Whole.Text;
  std::map<std::string, std::vector<ThemedCase>> ByTargetAndText;
  std::string Cause = File.Path + ": has no function for these targets";
  bool HasAny = false;
  for (const Configuration &Config : *Configurations) {
    File.Whole.Text = Config.Text.value_or(AsWritten);
    auto [Place, IsNew] = ByTargetAndText.try_emplace(
        Config.Target.machineKey() + '\n' + File.Whole.Text);
    std::vector<ThemedCase> &Cases = Place->second;
    if (IsNew)
      if (Error Failure =
              loadThemedCases(File, Config.Target,
                              /*OwnProcessor=*/Config.Line != 0, Host)
                  .moveInto(Cases))
        Cause = toString(std::move(Failure));
    auto IsPreferred = [&](const ThemedCase &Each) {
      return is_contained(Preferred, Each.Name);
    };
    if (any_of(Cases, IsPreferred))
      erase_if(Cases, std::not_fn(IsPreferred));
    for (const ThemedCase &Each : Cases)
      add(Config, Each);
    HasAny |= !Cases.empty();
  }
  return HasAny ? Error::success() : createStringError(Cause);
}

bool TestReader::isTooLate(size_t FilesLeft, Clock::time_point Deadline) const {
  if (Groups.empty() || Clock::now() < Deadline)
    return false;
  Warn(createStringError(Twine(FilesLeft) +
                         " tests: no time is left to read them"));
  return true;
}

Error TestReader::addPath(const std::string &Path, Clock::time_point Deadline) {
  auto Add = [&](StringRef Name, bool IsNamed) -> Error {
    Expected<CaseFile> File = CaseFile::read(Name, Host);
    return File ? addFile(std::move(*File), {}, IsNamed) : File.takeError();
  };
  if (!sys::fs::is_directory(Path))
    return Add(Path, /*IsNamed=*/true);
  std::vector<std::string> Files;
  if (Error Damage = addCaseFiles(Path, Files))
    Warn(std::move(Damage));
  // So that what there is time for is a fair sample.
  Random Rng(0);
  llvm::shuffle(Files.begin(), Files.end(), [&] { return Rng.next(); });
  bool HasAny = false;
  for (; !Files.empty() && !(HasAny && isTooLate(Files.size(), Deadline));
       Files.pop_back())
    if (Error Failure = Add(Files.back(), /*IsNamed=*/false))
      Warn(std::move(Failure));
    else
      HasAny = true;
  return HasAny ? Error::success()
                : createStringError(Path + ": holds no test to mutate");
}

void TestReader::addPatched(ArrayRef<PatchedTest> Tests,
                            Clock::time_point Deadline) {
  for (; !Tests.empty() && !isTooLate(Tests.size(), Deadline);
       Tests = Tests.drop_front()) {
    const PatchedTest &Next = Tests.front();
    if (Error Failure = addFile(CaseFile::ofText(Next.Path, Next.Case),
                                Next.Functions, /*IsNamed=*/false))
      Warn(std::move(Failure));
  }
}

} // namespace iselfuzz
