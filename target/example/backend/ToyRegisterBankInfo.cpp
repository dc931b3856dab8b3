// GlobalISel: one bank holds everything, since a vector register is a GPR too.

#include "Toy.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBank.h"

#define GET_REGBANK_DECLARATIONS
#include "ToyGenRegisterBank.inc"

namespace llvm {
class ToyGenRegisterBankInfo : public RegisterBankInfo {
#define GET_TARGET_REGBANK_CLASS
#include "ToyGenRegisterBank.inc"
};
} // namespace llvm

#define GET_TARGET_REGBANK_IMPL
#include "ToyGenRegisterBank.inc"

using namespace llvm;

namespace {

struct ToyRegisterBankInfo : ToyGenRegisterBankInfo {
  // With bank-overlap, pointers get a bank of their own. That covers AR but not
  // GPR, which is the class that instructions ask for.
  explicit ToyRegisterBankInfo(const ToySubtarget &STI)
      : Pointers(STI.hasBankOverlap() ? Toy::AddressBank : Toy::WordBank) {}

  const RegisterBank &getRegBankFromRegClass(const TargetRegisterClass &Class,
                                             LLT) const override {
    return &Class == &Toy::ARRegClass ? Pointers : Toy::WordBank;
  }

  const InstructionMapping &
  getInstrMapping(const MachineInstr &MI) const override {
    const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
    SmallVector<const ValueMapping *> Operands;
    for (const MachineOperand &Operand : MI.operands()) {
      LLT Ty = Operand.isReg() ? MRI.getType(Operand.getReg()) : LLT();
      const RegisterBank &Bank = Ty.isPointer() ? Pointers : Toy::WordBank;
      Operands.push_back(Ty.isValid() ? &getValueMapping(0, 32, Bank)
                                      : nullptr);
    }
    // Of a copy or a phi, only the result is mapped.
    if (MI.isCopy() || MI.isPHI())
      Operands = {&getValueMapping(0, 32, Toy::WordBank)};
    return getInstructionMapping(DefaultMappingID, /*Cost=*/1,
                                 getOperandsMapping(Operands), Operands.size());
  }

  const RegisterBank &Pointers;
};

} // namespace

std::unique_ptr<RegisterBankInfo>
llvm::createToyRegisterBankInfo(const ToySubtarget &STI) {
  return std::make_unique<ToyRegisterBankInfo>(STI);
}
