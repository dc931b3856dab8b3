#include "triage/evidence/StoppedMIR.h"

#include "support/compat/Passes.h"
#include "target/compile/Pipeline.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace iselfuzz {

namespace {
struct StopRequest {
  TestCase Case;
  TargetSpec Target;
  unsigned OptLevel = 0;
  Selector Which = Selector::GlobalISel;
  std::string Function, Pass;
};
} // namespace

static Expected<std::string> printInWorker(const StopRequest &Asked) {
  std::string Document;
  raw_string_ostream OS(Document);
  auto Print = [&](StringRef Pass, MachineFunction &MF) {
    if (Pass != Asked.Pass)
      return true;
    if (MF.getName() == Asked.Function)
      printMachineFunction(OS, MF);
    return false;
  };
  CompileOptions Options{Asked.Target, Asked.OptLevel, Asked.Which,
                         CompileMode::Quick};
  if (Error Failure = compileInProcess(Asked.Case, Options, Print).takeError())
    return Failure;
  StringRef Body = StringRef(Document).split("\nbody:").second;
  return Body.split('\n').second.rsplit("...").first.str();
}
static const Job PrintJob("print-stopped-mir", printInWorker);

Expected<std::string> bodyAfter(const FailingCase &Failing, StringRef Pass,
                                Worker &Host) {
  return Host.run(PrintJob,
                  {Failing.Case, Failing.Target, Failing.OptLevel,
                   Failing.Which, Failing.Function, Pass.str()},
                  compileSeconds(Failing.Case, CompileMode::Thorough));
}

} // namespace iselfuzz
