// Plants faults before and after the passes over machine functions.

#include "tests/benchmarks/planted/Faults.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/PassInfo.h"

namespace iselfuzz {

static void plantMachineFault(const Pass &Ended, MachineFunction &MF) {
  static const MachineFault *Planted = activeFault({heldOutMachineFaults()});
  if (!Planted)
    return;
  const PassInfo *Info = Pass::lookupPassInfo(Ended.getPassID());
  if (!Info || Info->getPassArgument() != Planted->Pass)
    return;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : make_early_inc_range(Block))
      Planted->Distort(MI);
}

// The linker sends LLVM's calls here: see tests/CMakeLists.txt.
#define RUN_PASS "_ZN4llvm19MachineFunctionPass13runOnFunctionERNS_8FunctionE"
bool realRunPass(MachineFunctionPass &, Function &) asm("__real_" RUN_PASS);
bool hookRunPass(MachineFunctionPass &, Function &) asm("__wrap_" RUN_PASS);

bool hookRunPass(MachineFunctionPass &Next, Function &F) {
  MachineFunction *MF = Next.getAnalysis<MachineModuleInfoWrapperPass>()
                            .getMMI()
                            .getMachineFunction(F);
  if (!MF || F.hasAvailableExternallyLinkage())
    return realRunPass(Next, F);
  plantGISelFault(Next, *MF);
  bool Changed = realRunPass(Next, F);
  plantMachineFault(Next, *MF);
  return Changed;
}

} // namespace iselfuzz
