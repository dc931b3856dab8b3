#include "target/compile/SelectorSupport.h"

#include "support/compat/CodeGen.h"
#include "support/compat/Passes.h"
#include "target/arch/Architecture.h"
#include "target/compile/Pipeline.h"
#include "target/profile/Backend.h"

#include "llvm/CodeGen/FastISel.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

namespace iselfuzz {

/// Whether the subtarget has the objects that \p Which works with.
static bool hasParts(const TargetSpec &Target, Selector Which) {
  std::unique_ptr<TargetMachine> Machine = createTargetMachine(Target);
  Machine->setFastISel(Which == Selector::Fast);
  LLVMContext Context;
  Module M("", Context);
  setTarget(M, Target);
  Function *F = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/false),
      Function::ExternalLinkage, "f", M);
  MachineModuleInfo Functions(codeGenMachine(*Machine));
  MachineFunction &MF = Functions.getOrCreateMachineFunction(*F);
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  if (Which == Selector::GlobalISel) {
    const CallLowering *Calls = Subtarget.getCallLowering();
    // The IRTranslator refuses every big-endian function unless told otherwise.
    return Calls && Subtarget.getLegalizerInfo() &&
           Subtarget.getInstructionSelector() &&
           (M.getDataLayout().isLittleEndian() || Calls->enableBigEndian()) &&
           !architectureOf(Triple(Target.TripleName))
                .RefusesGlobalISel(Subtarget);
  }
  FunctionLoweringInfo Lowering;
  Lowering.Fn = F;
  Lowering.MF = &MF;
  return std::unique_ptr<FastISel>(createFastSelector(
             *Subtarget.getTargetLowering(), Lowering)) != nullptr;
}

static Expected<bool> askBackend(const CompileOptions &Options) {
  return (Options.Which == Selector::DAG ||
          hasParts(Options.Target, Options.Which)) &&
         canBuildPipeline(Options);
}
static const Job AskBackend("ask-for-selector", askBackend);

static Expected<bool> backendHas(const TargetSpec &Target, Selector Which,
                                 Worker &Host) {
  static std::mutex Lock;
  static StringMap<bool> Known;
  // Only FastISel comes and goes with the processor.
  std::string Key =
      nameOf(Which).str() + ' ' +
      (Which == Selector::DAG ? Target.TripleName : Target.machineKey());
  std::lock_guard Guard(Lock);
  if (auto Answer = Known.find(Key); Answer != Known.end())
    return Answer->second;
  Expected<bool> Reply =
      Host.run(AskBackend, {.Target = Target, .Which = Which, .Assembly = true},
               /*CpuSeconds=*/10);
  if (Reply)
    return Known[Key] = *Reply;
  if (!Reply.errorIsA<WorkerDeath>())
    return Reply.takeError();
  // Compiling will show that death as the finding that it is.
  consumeError(Reply.takeError());
  return Known[Key] = true;
}

bool listsSelector(const TargetSpec &Target, Selector Which) {
  return Target.Selectors.empty() || is_contained(Target.Selectors, Which);
}

bool takesMIR(const TargetSpec &Target) {
  return listsSelector(Target, Selector::GlobalISel) &&
         !is_contained(Target.Limits.LeaveOut, "mir");
}

Expected<std::string> whyNoSelector(const TargetSpec &Target, Selector Which,
                                    Worker &Host) {
  Expected<bool> Has =
      listsSelector(Target, Which) ? backendHas(Target, Which, Host) : false;
  if (!Has)
    return Has.takeError();
  return *Has ? "" : Target.Name + " has no " + selectorTitle(Which).str();
}

Expected<std::vector<std::string>>
keepTestable(std::vector<TargetSpec> &Targets, ArrayRef<Selector> Wanted,
             Worker &Host) {
  std::vector<std::string> Lacks;
  std::vector<TargetSpec> Kept;
  for (TargetSpec &Target : Targets) {
    std::vector<Selector> Present;
    for (Selector Which : AllSelectors) {
      bool IsWanted = is_contained(Wanted, Which);
      std::string Why;
      if (IsWanted || Which == Selector::GlobalISel)
        if (Error Failure = whyNoSelector(Target, Which, Host).moveInto(Why))
          return Failure;
      if (Why.empty() && listsSelector(Target, Which))
        Present.push_back(Which);
      else if (IsWanted && !is_contained(Lacks, Why))
        Lacks.push_back(std::move(Why));
    }
    if (std::ranges::find_first_of(Present, Wanted) == Present.end())
      continue;
    if (Present.size() < std::size(AllSelectors))
      Target.Selectors = std::move(Present);
    Kept.push_back(std::move(Target));
  }
  Targets = std::move(Kept);
  return Lacks;
}

} // namespace iselfuzz
