// GlobalISel: runs the patterns, and selects by hand what they cannot say.

#include "Toy.h"

#include "llvm/CodeGen/GlobalISel/GIMatchTableExecutorImpl.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"

#define DEBUG_TYPE "toy-isel"

using namespace llvm;

namespace {

#define GET_GLOBALISEL_PREDICATE_BITSET
#include "ToyGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATE_BITSET

class ToyInstructionSelector : public InstructionSelector {
public:
  explicit ToyInstructionSelector(const ToySubtarget &STI);

  bool select(MachineInstr &MI) override;

private:
  static const char *getName() { return DEBUG_TYPE; }
  bool selectImpl(MachineInstr &MI, CodeGenCoverage &Coverage) const;

  const ToyInstrInfo &TII;
  const ToyRegisterInfo &TRI;
  const RegisterBankInfo &RBI;

#define GET_GLOBALISEL_PREDICATES_DECL
#include "ToyGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATES_DECL
#define GET_GLOBALISEL_TEMPORARIES_DECL
#include "ToyGenGlobalISel.inc"
#undef GET_GLOBALISEL_TEMPORARIES_DECL
};

#define GET_GLOBALISEL_IMPL
#include "ToyGenGlobalISel.inc"
#undef GET_GLOBALISEL_IMPL

ToyInstructionSelector::ToyInstructionSelector(const ToySubtarget &STI)
    : TII(*STI.getInstrInfo()), TRI(*STI.getRegisterInfo()),
      RBI(*STI.getRegBankInfo()),
#define GET_GLOBALISEL_PREDICATES_INIT
#include "ToyGenGlobalISel.inc"
#undef GET_GLOBALISEL_PREDICATES_INIT
#define GET_GLOBALISEL_TEMPORARIES_INIT
#include "ToyGenGlobalISel.inc"
#undef GET_GLOBALISEL_TEMPORARIES_INIT
{
}

} // namespace

static unsigned accessOpcode(const GLoadStore &MI) {
  static constexpr unsigned Loads[][3] = {{Toy::LB0, Toy::LH0, Toy::LW0},
                                          {Toy::LB1, Toy::LH1, Toy::LW1}};
  static constexpr unsigned Stores[][3] = {{Toy::SB0, Toy::SH0, Toy::SW0},
                                           {Toy::SB1, Toy::SH1, Toy::SW1}};
  unsigned Space = MI.getMMO().getAddrSpace() == 1;
  unsigned Size = Log2_64(MI.getMemSize().getValue());
  return isa<GStore>(MI) ? Stores[Space][Size] : Loads[Space][Size];
}

bool ToyInstructionSelector::select(MachineInstr &MI) {
  MachineRegisterInfo &MRI = MF->getRegInfo();
  auto Become = [&](unsigned Opcode) { MI.setDesc(TII.get(Opcode)); };

  // To the patterns, a pointer is an i32.
  for (const MachineOperand &Operand : MI.operands())
    if (Operand.isReg() && MRI.getType(Operand.getReg()).isPointer())
      MRI.setType(Operand.getReg(), LLT::scalar(32));

  switch (MI.getOpcode()) {
  case Toy::G_BITCAST:
  case Toy::G_INTTOPTR:
  case Toy::G_PTRTOINT:
  case Toy::G_PHI:
    Become(MI.isPHI() ? Toy::PHI : Toy::COPY);
    [[fallthrough]];
  case Toy::COPY:
    for (const MachineOperand &Operand : MI.operands())
      if (Operand.isReg() && Operand.getReg().isVirtual())
        RegisterBankInfo::constrainGenericRegister(Operand.getReg(),
                                                   Toy::GPRRegClass, MRI);
    return true;
  case Toy::G_LOAD:
  case Toy::G_STORE:
  case Toy::G_FRAME_INDEX:
    Become(isa<GLoadStore>(MI) ? accessOpcode(cast<GLoadStore>(MI)) : Toy::LEA);
    MI.addOperand(MachineOperand::CreateImm(0));
    constrainSelectedInstRegOperands(MI, TII, TRI, RBI);
    return true;
  case Toy::G_GLOBAL_VALUE:
  case Toy::G_CONSTANT_POOL:
    Become(Toy::LI);
    constrainSelectedInstRegOperands(MI, TII, TRI, RBI);
    return true;
  case Toy::G_PTR_ADD:
    Become(Toy::G_ADD);
    break;
  case Toy::G_PTRMASK:
    Become(Toy::G_AND);
    break;
  default:
    break;
  }
  return !MI.isPreISelOpcode() || selectImpl(MI, *CoverageInfo);
}

std::unique_ptr<InstructionSelector>
llvm::createToyInstructionSelector(const ToySubtarget &STI) {
  return std::make_unique<ToyInstructionSelector>(STI);
}
