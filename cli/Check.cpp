// iselfuzz check

#include "cli/CheckOptions.h"
#include "support/Escape.h"
#include "triage/title/Title.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

static Expected<ExitStatus> checkAll();
static Command Check("check", "Compile, run and judge the functions of files",
                     checkAll);
static ListOption<std::string>
    Paths(Check, cl::Positional, cl::OneOrMore,
          cl::desc("<.ll, .bc or .mir files, or folders>"));
static ValueOption<bool> Json(Check, "json", cl::desc("Write JSON Lines"));
static CheckFlags Flags(Check);

static StringRef askedSelector(const FailingCase &Checked) {
  return nameOf(Checked.Seen.InFallback ? Selector::Fast : Checked.Which);
}

static void printJson(StringRef File, const FailingCase &Checked) {
  json::Object Line = describeChecked(File, Checked);
  Line["selector"] = askedSelector(Checked);
  outs() << json::Value(std::move(Line)) << '\n';
}

static void printText(StringRef File, const FailingCase &Checked) {
  const Judgement &Seen = Checked.Seen;
  outs() << formatv("{0}: @{1} {2} -O{3} {4}: {5}", printableLine(File),
                    printableLine(Checked.Function), Checked.Target.label(),
                    Checked.OptLevel, askedSelector(Checked),
                    nameOf(Seen.verdict()));
  if (const Agreement *Agreed = Seen.agreement())
    outs() << formatv(" ({0} inputs), {1} of {2} blocks unreached",
                      Seen.Executed, Agreed->UnreachedBlocks, Agreed->Blocks);
  outs() << '\n';
  auto Row = [](StringRef Label, StringRef Text) {
    if (!Text.empty())
      outs() << formatv("  {0,-9} {1}\n", Label, printableText(Text));
  };
  Row("reason:", Seen.reason());
  if (Seen.InFallback)
    Row("note:", "not FastISel's fault: SelectionDAG alone fails like this");
  if (Seen.miscompile()) {
    Row("title:", titleOf(Checked).str());
    Row("input:", Seen.miscompile()->Input);
    Row("expected:", Seen.miscompile()->Expected);
    Row("actual:", Seen.miscompile()->Actual);
    Row("garbage:", Seen.miscompile()->Garbage);
  }
  Row("pass:", Seen.blame().Pass);
  Row("culprit:", Seen.culprit());
  for (auto [Label, Lines] :
       {std::pair<StringRef, StringRef>("before:", Seen.blame().Before),
        {"after:", Seen.blame().After}})
    for (StringRef Line : split(Lines, '\n'))
      Row(std::exchange(Label, ""), Line);
  Row("avoid by:", Seen.blame().Workaround);
  if (Seen.verdict() == Verdict::Crash)
    Row("stack:", join(ArrayRef(Seen.blame().Frames).take_front(4), " < "));
  if (!Seen.failure())
    return;
  for (StringRef Line : split(StringRef(Seen.failure()->Explanation), '\n'))
    if (!Line.empty())
      outs() << "  " << printableText(Line) << '\n';
}

static Expected<ExitStatus> checkAll() {
  auto Tools = Flags.Llc.toolchain();
  if (!Tools)
    return Tools.takeError();
  Judge TheJudge(std::move(*Tools));
  if (Error Failure = Flags.validate(TheJudge))
    return Failure;

  bool Found = false, Clean = false, BadInput = false;
  auto Note = [&](Error Failure) {
    handleAllErrors(std::move(Failure), [&](const ErrorInfoBase &Each) {
      printError(createStringError(Each.message()));
      BadInput = true;
    });
  };
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    size_t Before = Files.size();
    if (sys::fs::is_directory(Path))
      Note(addCaseFiles(Path, Files));
    else
      Files.push_back(Path);
    if (Files.size() == Before)
      Note(createStringError(Path + ": holds no .ll, .bc or .mir file"));
  }
  for (const std::string &File : Files) {
    Note(Flags.checkFile(File, TheJudge, [&](const FailingCase &Checked) {
      Found |= isFinding(Checked.Seen.verdict());
      Clean |= isClean(Checked.Seen.verdict());
      (Json ? printJson : printText)(File, Checked);
      outs().flush();
    }));
    // After a breakdown, each other file would fail in the same way.
    if (BadInput && childrenAbandoned())
      break;
  }

  return BadInput ? ExitStatus::BadInput : exitStatus(Found, Clean);
}

} // namespace iselfuzz
