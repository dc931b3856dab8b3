#include "fuzzers/ir/Knobs.h"

#include "target/profile/ProgramFilter.h"

#include "llvm/IR/Instruction.h"

namespace iselfuzz {

void IRKnobs::aimAt(const TargetSpec &Target, unsigned OldestLLVM) {
  LLVMVersion = std::min(LLVMVersion, OldestLLVM);
  IsHosted = Target.isExecuted() && !Target.Simulator && isForLinkedLLVM();
}

void IRKnobs::keepTo(const ProgramFilter &Allowed) {
  if (Allowed.hasEverything())
    return;
  Limits = &Allowed;
  if (!Allowed.hasVectors())
    Vector = 0;
  if (!Allowed.hasFamily(Family::Global))
    Global = 0;
  if (!Allowed.hasOperation(Instruction::AddrSpaceCast))
    AddressSpaceCast = 0;
  UsesMemory &= Allowed.hasOperation(Instruction::Load) &&
                Allowed.hasOperation(Instruction::Store);
  if (unsigned Most = Allowed.maxParameters()) {
    // One is kept for the pointer through which results are stored.
    MaxParameters = std::min(MaxParameters, Most - 1);
    StackParameters = 0;
  }
}

} // namespace iselfuzz
