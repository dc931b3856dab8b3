#include "oracles/judge/CaseFile.h"

#include "oracles/judge/OwnProcessor.h"
#include "oracles/lift/LiftCase.h"
#include "support/Files.h"
#include "support/compat/IR.h"
#include "target/ir/IRLimits.h"
#include "target/ir/IRText.h"
#include "target/ir/Isolate.h"
#include "target/mir/MIRDocuments.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <set>

namespace iselfuzz {

static bool isCaseFileName(StringRef Path) {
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

/// The module's triple, or else that of a RUN line in LLVM's style, or "".
static std::string tripleInText(StringRef Text) {
  SmallVector<StringRef> Groups;
  for (const char *Pattern :
       {"target triple = \"([^\"]+)\"", "RUN:.*-mtriple[= ]([-A-Za-z0-9_.]+)"})
    if (Regex(Pattern, Regex::Newline).match(Text, &Groups))
      return Groups[1].str();
  return {};
}

CaseFile CaseFile::ofText(StringRef Path, TestCase Whole) {
  std::string TripleName = tripleInText(Whole.Text);
  return {Path.str(), std::move(Whole), std::move(TripleName)};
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
  if (Error Failure = checkTextNesting(Text, Path))
    return Failure;
  return ofText(Path, {CaseKind::MIR, std::move(Text)});
}

void dropProcessor(Module &M) {
  for (Function &F : M)
    for (StringRef Key : {"target-cpu", "target-features", "tune-cpu"})
      F.removeFnAttr(Key);
  // Such flags as "target-abi" would clash with the target's own.
  if (NamedMDNode *Flags = M.getModuleFlagsMetadata())
    Flags->eraseFromParent();
}

Expected<TestCase> CaseFile::wholeIR(const TargetSpec &Target,
                                     Worker &Reader) const {
  LLVMContext Context;
  auto Parsed = parseUntrustedIR(Whole.Text, Path, Context, &Target, Reader);
  if (!Parsed)
    return Parsed.takeError();
  if (Error Failure = checkModuleLimits(**Parsed))
    return createFileError(Path, std::move(Failure));
  dropProcessor(**Parsed);
  return TestCase{CaseKind::IR, printIR(**Parsed)};
}

static Expected<std::vector<FunctionCase>> splitIR(const CaseFile &File,
                                                   const TargetSpec &Target,
                                                   bool OwnProcessor,
                                                   Worker &Reader) {
  LLVMContext Context;
  auto Parsed =
      parseUntrustedIR(File.Whole.Text, File.Path, Context, &Target, Reader);
  if (!Parsed)
    return Parsed.takeError();
  Module &M = **Parsed;
  std::vector<FunctionCase> Cases;
  for (Function &F : definedFunctions(M)) {
    if (!F.hasName())
      F.setName("unnamed");
    Cases.push_back({.Name = F.getName().str(), .Target = Target});
  }
  if (!OwnProcessor)
    dropProcessor(M);
  for (FunctionCase &Each : Cases) {
    std::unique_ptr<Module> Alone = isolate(*M.getFunction(Each.Name));
    Each.TooLarge = toString(checkModuleLimits(*Alone));
    if (!Each.TooLarge.empty())
      continue;
    if (verifyModule(*Alone))
      Alone = CloneModule(M);
    if (OwnProcessor)
      Each.Target = adoptOwnProcessor(*Alone, Each.Name, Target);
    Each.Case.Text = printIR(*Alone);
  }
  return Cases;
}

static Expected<std::vector<FunctionCase>> splitMIR(const CaseFile &File,
                                                    const TargetSpec &Target,
                                                    bool OwnProcessor,
                                                    Worker &Reader) {
  auto Lifted = liftCase(File.Whole, Target, Reader);
  if (!Lifted)
    return createFileError(File.Path, Lifted.takeError());
  MIRDocuments Documents(File.Whole.Text);
  std::vector<FunctionCase> Cases;
  for (const LiftedFunction &Each : *Lifted) {
    TestCase Alone{CaseKind::MIR, Documents.isolate(Each.Name, Target)};
    Cases.push_back({Each.Name, Alone, Target,
                     toString(checkTextLimits(Alone.Text, Each.Name))});
    if (OwnProcessor && Cases.back().TooLarge.empty())
      adoptOwnProcessor(Cases.back());
  }
  return Cases;
}

Expected<std::vector<FunctionCase>>
CaseFile::functions(const TargetSpec &Target, bool OwnProcessor,
                    Worker &Reader) const {
  OwnProcessor &= sharesProcessors(TripleName, Target);
  auto *Split = Whole.Kind == CaseKind::IR ? splitIR : splitMIR;
  auto Cases = Split(*this, Target, OwnProcessor, Reader);
  if (Cases && Cases->empty())
    return createStringError(Path + ": defines no function");
  return Cases;
}

} // namespace iselfuzz
