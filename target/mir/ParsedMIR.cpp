#include "target/mir/ParsedMIR.h"

#include "support/compat/CodeGen.h"
#include "support/compat/Triple.h"
#include "target/mir/NameTables.h"
#include "target/profile/Backend.h"
#include "target/versions/Spelling.h"

#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"

namespace iselfuzz {

namespace {
struct FirstMistake : DiagnosticHandler {
  explicit FirstMistake(std::string &Text) : Text(Text) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Parse = dyn_cast<DiagnosticInfoMIRParser>(&Info);
    if (!Parse || Info.getSeverity() != DS_Error || !Text.empty())
      return true;
    const SMDiagnostic &Where = Parse->getDiagnostic();
    if (Where.getLineNo() > 0)
      Text =
          formatv("line {0}:{1}: ", Where.getLineNo(), Where.getColumnNo() + 1);
    Text += Where.getMessage();
    return true;
  }

  std::string &Text;
};
} // namespace

Expected<std::unique_ptr<Module>>
parseMIRInto(StringRef Text, LLVMContext &Context, MachineModuleInfo &MMI) {
  PrettyStackTraceFormat Note("%s", ReadingCaseNote.str().c_str());
  const TargetMachine &TM = MMI.getTarget();
  useTypesOf(TM);
  TM.getObjFileLowering()->Initialize(MMI.getContext(), TM);

  std::string Mistake;
  std::unique_ptr<DiagnosticHandler> Outer = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(std::make_unique<FirstMistake>(Mistake));
  KeptNameTables Names(TM.getTargetTriple().getArch());
  std::unique_ptr<MIRParser> Parser = createMIRParser(
      MemoryBuffer::getMemBufferCopy(respell(CaseKind::MIR, Text)), Context);
  std::unique_ptr<Module> M = Parser->parseIRModule([&](StringRef, StringRef) {
    return TM.createDataLayout().getStringRepresentation();
  });
  if (M)
    M->setTargetTriple(moduleTriple(TM.getTargetTriple()));
  bool Failed = !M || Parser->parseMachineFunctions(*M, MMI);
  Context.setDiagnosticHandler(std::move(Outer));
  if (!Failed)
    return M;

  if (M)
    for (Function &F : *M)
      MMI.deleteMachineFunctionFor(F);
  return createStringError(Mistake.empty() ? "not valid MIR" : Mistake);
}

Expected<std::unique_ptr<ParsedMIR>>
ParsedMIR::parse(StringRef Text, const TargetSpec &Target) {
  // Making a target machine and its subtarget takes longer than compiling a
  // small function, so each is kept.
  static thread_local StringMap<std::unique_ptr<TargetMachine>> Machines;
  std::unique_ptr<TargetMachine> &Machine = Machines[Target.machineKey()];
  if (!Machine)
    Machine = createTargetMachine(Target);
  auto Parsed = std::make_unique<ParsedMIR>();
  Parsed->MMI = std::make_unique<MachineModuleInfo>(codeGenMachine(*Machine));
  if (Error Failure = parseMIRInto(Text, Parsed->Context, *Parsed->MMI)
                          .moveInto(Parsed->IR))
    return Failure;
  for (Function &F : *Parsed->IR)
    if (MachineFunction *MF = Parsed->MMI->getMachineFunction(F))
      Parsed->Functions.push_back(MF);
  return Parsed;
}

} // namespace iselfuzz
