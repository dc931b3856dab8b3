#include "oracles/judge/CaseFile.h"

#include "oracles/lift/LiftCase.h"
#include "support/Files.h"
#include "support/compat/IR.h"
#include "target/ir/IRLimits.h"
#include "target/ir/IRText.h"
#include "target/ir/Isolate.h"
#include "target/profile/TargetChoice.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace iselfuzz {

bool isCaseFileName(StringRef Path) {
  return Path.ends_with_insensitive(".ll") ||
         Path.ends_with_insensitive(".bc") ||
         Path.ends_with_insensitive(".mir");
}

static Error addCaseFiles(const std::string &Folder,
                          std::vector<std::string> &Files,
                          std::set<sys::fs::UniqueID> &Visited) {
  // Links may lead in a circle, or twice to one place.
  sys::fs::UniqueID Identity;
  if (!sys::fs::getUniqueID(Folder, Identity) &&
      !Visited.insert(Identity).second)
    return Error::success();
  auto Entries = listFolder(Folder);
  if (!Entries)
    return Entries.takeError();
  Error Failures = Error::success();
  for (const std::string &Entry : *Entries) {
    if (sys::fs::is_directory(Entry))
      Failures =
          joinErrors(std::move(Failures), addCaseFiles(Entry, Files, Visited));
    else if (isCaseFileName(Entry))
      Files.push_back(Entry);
    else if (!sys::fs::exists(Entry))
      Failures = joinErrors(std::move(Failures),
                            createStringError(Entry + ": a broken link"));
  }
  return Failures;
}

Error addCaseFiles(const std::string &Folder, std::vector<std::string> &Files) {
  std::set<sys::fs::UniqueID> Visited;
  return addCaseFiles(Folder, Files, Visited);
}

/// The module's triple, or else that of a RUN line in LLVM's style.
static std::string tripleOfMIR(StringRef Text) {
  SmallVector<StringRef> Groups;
  for (const char *Pattern :
       {"target triple = \"([^\"]+)\"", "RUN:.*-mtriple[= ]([-A-Za-z0-9_.]+)"})
    if (Regex(Pattern, Regex::Newline).match(Text, &Groups))
      return Groups[1].str();
  return {};
}

Expected<CaseFile> CaseFile::read(StringRef Path, Worker &Reader) {
  if (!Path.ends_with_insensitive(".mir")) {
    Expected<IRFile> File = readIRFile(Path, Reader);
    if (!File)
      return File.takeError();
    return CaseFile{Path.str(),
                    {CaseKind::IR, std::move(File->Text)},
                    std::move(File->TripleName)};
  }
  Expected<std::string> Bytes = readFile(Path, limits::FileBytes);
  if (!Bytes)
    return Bytes.takeError();
  std::string Text = normalizeText(*Bytes);
  // LLVM's YAML reader takes a "..." with no line feed after it for a key.
  if (!Text.ends_with('\n'))
    Text += '\n';
  if (Error Failure = checkTextLimits(Text, Path))
    return Failure;
  return CaseFile{Path.str(), {CaseKind::MIR, Text}, tripleOfMIR(Text)};
}

/// \p Base, with the CPU and those features of \p F that this LLVM knows.
static TargetSpec ownTarget(const Function &F, const TargetSpec &Base) {
  TargetSpec Own = Base;
  auto Try = [&](StringRef CPU, const std::string &Features) {
    if (auto Spec = expectedToOptional(
            chooseTarget("", {Base.TripleName, CPU.str(), Features})))
      Own = std::move(*Spec);
    return Own.CPU == CPU && Own.Features == Features;
  };
  StringRef CPU = F.getFnAttribute("target-cpu").getValueAsString();
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  if ((CPU.empty() && Features.empty()) || Try(CPU, Features.str()))
    return Own;
  Try(CPU, "");
  for (StringRef Feature : split(Features, ','))
    Try(std::string(Own.CPU),
        Own.Features + (Own.Features.empty() ? "" : ",") + Feature.str());
  return Own;
}

void dropProcessor(Module &M) {
  for (Function &F : M)
    for (StringRef Key : {"target-cpu", "target-features", "tune-cpu"})
      F.removeFnAttr(Key);
  // Such flags as "target-abi" would clash with the target's own.
  if (NamedMDNode *Flags = M.getModuleFlagsMetadata())
    Flags->eraseFromParent();
}

static Expected<std::unique_ptr<Module>>
parseFor(const CaseFile &File, const TargetSpec &Target, LLVMContext &Context) {
  auto Parsed = parseIR(File.Whole.Text, File.Path, Context, &Target);
  if (!Parsed)
    return Parsed;
  std::string Complaints;
  if (raw_string_ostream OS(Complaints); verifyModule(**Parsed, &OS))
    return createStringError(File.Path + ": invalid IR for " +
                             Target.TripleName + ": " +
                             StringRef(Complaints).split('\n').first);
  return Parsed;
}

Expected<TestCase> CaseFile::wholeIR(const TargetSpec &Target) const {
  LLVMContext Context;
  auto Parsed = parseFor(*this, Target, Context);
  if (!Parsed)
    return Parsed.takeError();
  dropProcessor(**Parsed);
  return TestCase{CaseKind::IR, printIR(**Parsed)};
}

static Expected<std::vector<FunctionCase>>
splitIR(const CaseFile &File, const TargetSpec &Target, bool OwnProcessor) {
  LLVMContext Context;
  auto Parsed = parseFor(File, Target, Context);
  if (!Parsed)
    return Parsed.takeError();
  Module &M = **Parsed;
  std::vector<FunctionCase> Cases;
  for (Function &F : definedFunctions(M)) {
    if (!F.hasName())
      F.setName("unnamed");
    Cases.push_back({.Name = F.getName().str(),
                     .Target = OwnProcessor ? ownTarget(F, Target) : Target});
  }
  dropProcessor(M);
  for (FunctionCase &Each : Cases)
    Each.Case.Text = printIR(*isolate(*M.getFunction(Each.Name)));
  return Cases;
}

/// The YAML documents of \p Text. The first holds what comes before any.
static SmallVector<StringRef> splitDocuments(StringRef Text) {
  SmallVector<StringRef> Documents;
  const char *Start = Text.begin();
  for (StringRef Line : split(Text, '\n'))
    if (Line.starts_with("---")) {
      Documents.emplace_back(Start, Line.begin() - Start);
      Start = Line.begin();
    }
  Documents.emplace_back(Start, Text.end() - Start);
  return Documents;
}

/// The machine function that \p Document defines, or "".
static StringRef functionOf(StringRef Document) {
  for (StringRef Line : split(Document, '\n'))
    if (Line.consume_front("name:"))
      return Line.split(" #").first.trim().trim("'\"");
  return {};
}

/// \p Document, an embedded IR module, with \p Name as its only definition.
static std::string keepOnlyDefinition(StringRef Document, StringRef Name,
                                      const TargetSpec &Target) {
  StringRef Body = Document.split('\n').second.split("\n...").first;
  LLVMContext Context;
  auto M = expectedToOptional(parseIR(Body, "", Context, &Target));
  if (!M)
    return Document.str();
  for (Function &F : **M)
    if (F.getName() != Name) {
      F.deleteBody();
      F.setComdat(nullptr);
    }
  std::string Kept = "--- |\n", Text = printIR(**M);
  for (StringRef Line : split(Text, '\n'))
    Kept += ("  " + Line + "\n").str();
  return Kept + "...\n";
}

static Expected<std::vector<FunctionCase>>
splitMIR(const CaseFile &File, const TargetSpec &Target, Worker &Reader) {
  auto Lifted = liftCase(File.Whole, Target, Reader);
  if (!Lifted)
    return createFileError(File.Path, Lifted.takeError());
  if (Lifted->size() == 1)
    return std::vector<FunctionCase>{
        {Lifted->front().Name, File.Whole, Target}};
  std::vector<FunctionCase> Cases;
  for (const LiftedFunction &Each : *Lifted) {
    std::string Text;
    for (StringRef Document : splitDocuments(File.Whole.Text)) {
      if (Document.starts_with("--- |"))
        Text += keepOnlyDefinition(Document, Each.Name, Target);
      else if (StringRef Name = functionOf(Document);
               Name.empty() || Name == Each.Name)
        Text += Document;
    }
    Cases.push_back({Each.Name, {CaseKind::MIR, std::move(Text)}, Target});
  }
  return Cases;
}

Expected<std::vector<FunctionCase>>
CaseFile::functions(const TargetSpec &Target, bool OwnProcessor,
                    Worker &Reader) const {
  auto Cases = Whole.Kind == CaseKind::IR ? splitIR(*this, Target, OwnProcessor)
                                          : splitMIR(*this, Target, Reader);
  if (Cases && Cases->empty())
    return createStringError(Path + ": defines no function");
  return Cases;
}

} // namespace iselfuzz
