#include "target/mir/PrintMIR.h"

#include "support/compat/Passes.h"
#include "target/ir/IRText.h"
#include "target/versions/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SaveAndRestore.h"

namespace iselfuzz {

static constexpr StringLiteral StartMark = "# iselfuzz: start-before=legalizer";

MIRForm MIRForm::of(StringRef Text) {
  return {Text.contains(StartMark), Text.contains("\nmachineFunctionInfo:"),
          Text.contains("\nframeInfo:")};
}

/// Whether the parser works \p Key out for itself, or \p Form leaves it out.
static bool isNeedless(StringRef Key, const MIRForm &Form) {
  static constexpr StringLiteral Derived[] = {
      "alignment",   "noPhis",    "isSSA",  "noVRegs",
      "hasFakeUses", "registers", "liveins"};
  return is_contained(Derived, Key) ||
         (Key == "legalized" && Form.BeforeLegalizer) ||
         (Key == "machineFunctionInfo" && !Form.HasFunctionInfo) ||
         (Key == "frameInfo" && !Form.HasFrameInfo);
}

std::string withEveryResultTyped(StringRef Line) {
  auto [Results, Rest] = Line.split(":_ = ");
  if (Rest.empty())
    return Line.str();
  StringRef Type = Results.slice(Results.find('('), Results.find(')') + 1);
  return (Results + ":_" + Type + " = " + Rest).str();
}

/// Copies a YAML document without its needless keys and all that they hold.
static void printNeeded(raw_ostream &OS, StringRef Document,
                        const MIRForm &Form) {
  auto [Header, Body] = Document.split("body:");
  // The default, which is printed all the same and which LLVM 16 cannot read.
  Header.consume_back("machineFunctionInfo:\n  amxProgModel:    None\n");
  size_t SkipBelow = StringRef::npos;
  for (StringRef Line : split(Header.rtrim(), '\n')) {
    size_t Indent = Line.find_first_not_of(' ');
    if (Indent > SkipBelow)
      continue;
    auto [Key, Value] = Line.ltrim().split(':');
    bool Skip = Indent == 0 && (isNeedless(Key, Form) || Value.trim() == "{}");
    SkipBelow = Skip ? Indent : StringRef::npos;
    if (!Skip)
      OS << Line << '\n';
  }
  OS << "body:";
  for (StringRef Line : split(Body.trim(), '\n'))
    if (!Line.trim().empty())
      OS << (Line == "|" ? " " : "") << withEveryResultTyped(Line) << '\n';
}

std::string printMIRCase(const MachineFunction &MF, const MIRForm &Form) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (Form.BeforeLegalizer)
    OS << StartMark << '\n';

  std::string IR = printIR(Form.IR ? *Form.IR : *MF.getFunction().getParent());
  OS << "--- |\n";
  for (StringRef Line : split(IR, '\n'))
    if (!Line.empty())
      OS << "  " << Line << '\n';
  OS << "...\n";

  // The printer has no other switch than llc's flag.
  auto &Simplify = *static_cast<cl::opt<bool> *>(
      cl::getRegisteredOptions().lookup("simplify-mir"));
  SaveAndRestore Simplified(Simplify.getValue(), true);
  std::string Document;
  raw_string_ostream DocumentOS(Document);
  printMachineFunction(DocumentOS, MF);
  printNeeded(OS, Document, Form);
  // Not all that LLVM prints can it read.
  return respell(CaseKind::MIR, Text);
}

} // namespace iselfuzz
