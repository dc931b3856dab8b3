#include "oracles/judge/MIRFile.h"

#include "oracles/lift/LiftCase.h"
#include "target/ir/IRText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

namespace iselfuzz {

std::string tripleOfMIR(StringRef Text) {
  SmallVector<StringRef> Groups;
  for (const char *Pattern :
       {"target triple = \"([^\"]+)\"", "RUN:.*-mtriple[= ]([-A-Za-z0-9_.]+)"})
    if (Regex(Pattern, Regex::Newline).match(Text, &Groups))
      return Groups[1].str();
  return {};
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

Expected<std::vector<FunctionCase>>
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

} // namespace iselfuzz
