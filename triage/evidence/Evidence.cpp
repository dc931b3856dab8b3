#include "triage/evidence/Evidence.h"

#include "support/Files.h"
#include "support/OwnBackend.h"
#include "target/exec/RunnerBuild.h"
#include "triage/evidence/Documents.h"
#include "triage/store/Generated.h"

#include "llvm/Support/FileSystem.h"

namespace iselfuzz {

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
       Failing.Seen.failure() ? compilerLog(*Failing.Seen.failure()) : ""},
      {"wrong.s", Known.Assembly},
      {"other-selector.s", Known.OtherAssembly},
      {"wrong-mir.txt",
       Known.Fault && !Known.Program ? wrongMIR(*Known.Fault) : ""},
      {"caller.ll", Program.Caller},
      {"driver.s", Failing.Target.Recipe ? "" : Program.Start},
      {"driver.cpp", Failing.Target.Recipe ? Program.Start : ""},
      {"thread.ld", Program.LinkerScript},
      {"expected.txt", Program.Expected},
      {"older.ll", Known.OlderIR == Failing.Case.Text ? "" : Known.OlderIR},
      {"for-llc.ll", ""},
      {"for-llc.mir", ""},
      {"test.ll", ""},
      {"test.mir", ""}};
  if (!Known.isMiscompile() || !Known.Assembly.empty())
    Files[("test" + Failing.Case.extension()).str()] = litTest(Known);
  if (Known.File != Known.Found.bestFile())
    Files[Known.File] = Failing.Case.Text;
  return Files;
}

static Error addSources(FolderContents &Files, StringRef Folder,
                        Expected<SourceFiles> Sources) {
  if (!Sources)
    return Sources.takeError();
  for (const auto &[Name, Path] : *Sources)
    if (Error Failure = readFile(Path).moveInto(Files[joinPath(Folder, Name)]))
      return Failure;
  return Error::success();
}

Error writeEvidence(const Finding &Found, StringRef Folder, Judge &TheJudge) {
  Facts Known = gatherFacts(Found, TheJudge);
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

  // The helpers go with every program, since another llc may call one that this
  // did not.
  if (Known.Program)
    if (Error Failure = addSources(Files, "runtime", helperSources()))
      return Failure;
  if (Known.Program && Known.Failing.Target.Recipe)
    if (Error Failure =
            addSources(Files, "entry", entrySources(Known.Failing.Target)))
      return Failure;

  // The reproducer goes first and comes last, so it never meets a mix of files.
  for (const FolderContents &Step :
       {FolderContents{{ReproducerFile.str(), ""}}, Files,
        FolderContents{{ReproducerFile.str(), Reproducer}}})
    if (Error Failure = writeGenerated(Folder, Step, IfEdited::Stays))
      return Failure;
  return Error::success();
}

bool hasCurrentEvidence(const Finding &Found, StringRef Folder) {
  // A run may have ended between reducing a case and writing about it.
  auto Summary = expectedToOptional(readFile(joinPath(Folder, "summary.txt")));
  return Summary && sys::fs::exists(joinPath(Folder, ReproducerFile)) &&
         (StringRef(*Summary).contains(Found.bestFile()) ||
          sys::fs::exists(joinPath(Folder, "for-llc.ll")));
}

} // namespace iselfuzz
