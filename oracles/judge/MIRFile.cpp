#include "oracles/judge/MIRFile.h"

#include "oracles/lift/LiftCase.h"
#include "target/mir/MIRDocuments.h"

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

Expected<std::vector<FunctionCase>>
splitMIR(const CaseFile &File, const TargetSpec &Target, Worker &Reader) {
  auto Lifted = liftCase(File.Whole, Target, Reader);
  if (!Lifted)
    return createFileError(File.Path, Lifted.takeError());
  MIRDocuments Documents(File.Whole.Text);
  std::vector<FunctionCase> Cases;
  for (const LiftedFunction &Each : *Lifted)
    Cases.push_back({Each.Name,
                     {CaseKind::MIR, Documents.isolate(Each.Name, Target)},
                     Target});
  return Cases;
}

} // namespace iselfuzz
