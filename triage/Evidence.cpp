#include "triage/Evidence.h"

#include "support/Files.h"
#include "support/OwnBackend.h"
#include "triage/evidence/Documents.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace iselfuzz {

/// By name. An empty text stands for a file that must not be there.
using FolderContents = std::map<std::string, std::string>;

static constexpr StringLiteral ReproducerFile = "reproduce.sh";

static std::string compilerLog(const CompileFailure &Failure) {
  std::string Log = Failure.Log.empty() ? Failure.Message + "\n" : Failure.Log;
  return Failure.Explanation.empty() ? Log : Log + "\n" + Failure.Explanation;
}

static FolderContents documentsOf(const Facts &Known) {
  const FailingCase &Failing = Known.Failing;
  Driver Program = Known.Program.value_or(Driver());
  FolderContents Files{
      {"summary.txt", summary(Known)},
      {"issue.md", issueDraft(Known)},
      {"compiler.log",
       Failing.Seen.Failure ? compilerLog(*Failing.Seen.Failure) : ""},
      {"wrong.s", Known.Assembly},
      {"other-selector.s", Known.OtherAssembly},
      {"wrong-mir.txt",
       Known.Fault && !Known.Program ? wrongMIR(*Known.Fault) : ""},
      {"caller.ll", Program.Caller},
      {"driver.s", Program.Start},
      {"expected.txt", Program.Expected},
      {"older.ll", Known.OlderIR == Failing.Case.Text ? "" : Known.OlderIR},
      {"for-llc.ll", ""},
      {"test.ll", ""},
      {"test.mir", ""}};
  if (!Known.isMiscompile() || !Known.Assembly.empty())
    Files[("test" + Failing.Case.extension()).str()] = litTest(Known);
  if (Known.File != Known.Found.bestFile())
    Files[Known.File] = Failing.Case.Text;
  return Files;
}

/// They go with every program, since another llc may call one that this did
/// not.
static Error copyHelpers(const std::string &Folder) {
  auto Sources = listFolder(templatePath("runtime"));
  if (!Sources)
    return Sources.takeError();
  if (Error Failure = createFolder(Folder))
    return Failure;
  for (const std::string &Source : *Sources) {
    Expected<std::string> Text = readFile(Source);
    if (!Text)
      return Text.takeError();
    if (Error Failure =
            writeFile(joinPath(Folder, sys::path::filename(Source)), *Text))
      return Failure;
  }
  return Error::success();
}

Error writeEvidence(const Finding &Found, StringRef Folder, Judge &Oracle) {
  Facts Known = gatherFacts(Found, Oracle);
  // What was gathered since then is not true. The next replay makes up for it.
  if (childrenAbandoned())
    return Error::success();

  FolderContents Files = documentsOf(Known);
  // It would build llvm-project, which does not hold such a backend.
  if (!isOwnBackend(Known.Backend))
    if (Error Failure = bisectScript(Known).moveInto(Files["bisect.sh"]))
      return Failure;
  std::string Reproducer;
  if (Error Failure = reproduceScript(Known).moveInto(Reproducer))
    return Failure;

  // The reproducer goes first and comes last, so it never meets a mix of files.
  std::string ReproducerPath = joinPath(Folder, ReproducerFile);
  std::ignore = sys::fs::remove(ReproducerPath);
  for (const auto &[Name, Text] : Files) {
    std::string Path = joinPath(Folder, Name);
    if (Text.empty())
      std::ignore = sys::fs::remove(Path);
    else if (Error Failure = writeFile(Path, Text, Name.ends_with(".sh")))
      return Failure;
  }
  if (Known.Program)
    if (Error Failure = copyHelpers(joinPath(Folder, "runtime")))
      return Failure;
  return writeFile(ReproducerPath, Reproducer, /*Executable=*/true);
}

bool hasCurrentEvidence(const Finding &Found, StringRef Folder) {
  // A run may have ended between reducing a case and writing about it.
  auto Summary = expectedToOptional(readFile(joinPath(Folder, "summary.txt")));
  return Summary && sys::fs::exists(joinPath(Folder, ReproducerFile)) &&
         (StringRef(*Summary).contains(Found.bestFile()) ||
          sys::fs::exists(joinPath(Folder, "for-llc.ll")));
}

} // namespace iselfuzz
