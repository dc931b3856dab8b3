#include "triage/reduce/LegalTwin.h"

#include "target/compile/Pipeline.h"
#include "target/mir/PrintMIR.h"
#include "triage/reduce/mir/MIRText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace iselfuzz {

static Expected<Message> legalizeJob(const Message &Request) {
  TestCase Case{Request[0] == "mir" ? CaseKind::MIR : CaseKind::IR, Request[1]};
  CompileOptions Options{decodeTarget(Request[2]),
                         static_cast<unsigned>(Request[3][0] - '0'),
                         Selector::GlobalISel, CompileMode::Quick};
  Message Printed;
  auto Compiled =
      compileInProcess(Case, Options, [&](StringRef Pass, MachineFunction &MF) {
        if (Pass == "legalizer")
          Printed.push_back(printMIRCase(MF, {.BeforeLegalizer = true}));
        return Pass != "legalizer";
      });
  if (!Compiled)
    return Compiled.takeError();
  return Printed;
}
static const Job LegalizeJob("legalize", legalizeJob);

std::optional<FailingCase> legalTwinOf(const FailingCase &Failing,
                                       Worker &Host) {
  const TestCase &Case = Failing.Case;
  std::optional<Message> Printed = expectedToOptional(
      Host.run(LegalizeJob,
               {Case.extension().drop_front().str(), Case.Text,
                encodeTarget(Failing.Target), std::to_string(Failing.OptLevel)},
               compileSeconds(Case, CompileMode::Quick)));
  if (!Printed || Printed->size() != 1)
    return std::nullopt;
  FailingCase Twin = Failing;
  Twin.Case = {CaseKind::MIR, std::move(Printed->front())};
  return Twin;
}

std::string tellingOpcodes(const TestCase &Case) {
  static constexpr StringLiteral Accesses[] = {"G_LOAD", "G_STORE", "G_PTR_ADD",
                                               "G_FRAME_INDEX"};
  std::optional<MIRText> Body = MIRText::parse(Case.Text);
  if (!Body)
    return "";
  std::set<StringRef> Computing, Accessing;
  for (const MIRInstruction *MI : Body->instructions())
    if (MI->isGeneric() && !MI->isArtifact())
      (is_contained(Accesses, MI->Opcode) ? Accessing : Computing)
          .insert(MI->Opcode);
  if (Computing.empty() && Accessing.empty())
    return "artifacts";
  return join(Computing.empty() ? Accessing : Computing, " ");
}

} // namespace iselfuzz
