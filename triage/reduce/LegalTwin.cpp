#include "triage/reduce/LegalTwin.h"

#include "target/compile/Pipeline.h"
#include "target/edit/MIREdits.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

#include <set>

namespace iselfuzz {

static Expected<std::vector<std::string>>
legalizeInWorker(const std::pair<TestCase, CompileOptions> &Request) {
  std::vector<std::string> Printed;
  auto Compiled = compileInProcess(
      Request.first, Request.second, [&](StringRef Pass, MachineFunction &MF) {
        if (Pass == "legalizer")
          Printed.push_back(printMIRCase(MF, {.BeforeLegalizer = true}));
        return Pass != "legalizer";
      });
  if (!Compiled)
    return Compiled.takeError();
  return Printed;
}
static const Job LegalizeJob("legalize", legalizeInWorker);

std::optional<FailingCase> legalTwinOf(const FailingCase &Failing,
                                       Worker &Host) {
  CompileOptions Options{Failing.Target, Failing.OptLevel, Selector::GlobalISel,
                         CompileMode::Quick};
  auto Printed = expectedToOptional(
      Host.run(LegalizeJob, {Failing.Case, Options},
               compileSeconds(Failing.Case, CompileMode::Quick)));
  if (!Printed || Printed->size() != 1)
    return std::nullopt;
  FailingCase Twin = Failing;
  Twin.Case = {CaseKind::MIR, std::move(Printed->front())};
  return Twin;
}

static Expected<std::vector<std::string>>
opcodesInWorker(const std::pair<std::string, TargetSpec> &Request) {
  using namespace TargetOpcode;
  auto Code = EditableMIR::parse(Request.first, Request.second);
  if (!Code)
    return Code.takeError();
  const TargetInstrInfo &Names = *Code->MF.getSubtarget().getInstrInfo();
  std::set<StringRef> Computing, Accessing;
  for (const MachineInstr *MI : instructionsOf(Code->MF))
    if (MI->isPreISelOpcode() && !isArtifact(*MI))
      (is_contained({G_LOAD, G_STORE, G_PTR_ADD, G_FRAME_INDEX},
                    MI->getOpcode())
           ? Accessing
           : Computing)
          .insert(Names.getName(MI->getOpcode()));
  if (Computing.empty())
    Computing =
        Accessing.empty() ? std::set<StringRef>{"artifacts"} : Accessing;
  return std::vector<std::string>(Computing.begin(), Computing.end());
}
static const Job OpcodesJob("telling-opcodes", opcodesInWorker);

std::vector<std::string> tellingOpcodes(const FailingCase &Failing,
                                        Worker &Host) {
  return expectedToOptional(Host.run(OpcodesJob,
                                     {Failing.Case.Text, Failing.Target},
                                     /*CpuSeconds=*/5))
      .value_or(std::vector<std::string>());
}

} // namespace iselfuzz
