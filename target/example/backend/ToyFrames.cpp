// What follows selection: copies, spills and stack frames.

#include "Toy.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

#define GET_REGINFO_TARGET_DESC
#include "ToyGenRegisterInfo.inc"
#define GET_INSTRINFO_CTOR_DTOR
#include "ToyGenInstrInfo.inc"

using namespace llvm;

ToyRegisterInfo::ToyRegisterInfo() : ToyGenRegisterInfo(/*RA=*/0) {}

const MCPhysReg *
ToyRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
  return CSR_SaveList;
}

const uint32_t *ToyRegisterInfo::getCallPreservedMask(const MachineFunction &,
                                                      CallingConv::ID) const {
  return CSR_RegMask;
}

BitVector ToyRegisterInfo::getReservedRegs(const MachineFunction &) const {
  BitVector Reserved(getNumRegs());
  for (MCPhysReg Reg : {Toy::SP, Toy::FP, Toy::BP})
    Reserved.set(Reg);
  return Reserved;
}

Register ToyRegisterInfo::getFrameRegister(const MachineFunction &) const {
  return Toy::FP;
}

/// A frame index is always followed by an offset, which has 32 bits.
bool ToyRegisterInfo::eliminateFrameIndex(MachineBasicBlock::iterator MI, int,
                                          unsigned Index,
                                          RegScavenger *) const {
  const MachineFrameInfo &Frame = MI->getMF()->getFrameInfo();
  MachineOperand &Base = MI->getOperand(Index);
  MachineOperand &Offset = MI->getOperand(Index + 1);
  bool IsArgument = Frame.isFixedObjectIndex(Base.getIndex());
  Offset.setImm(Offset.getImm() + Frame.getObjectOffset(Base.getIndex()) +
                (IsArgument ? 0 : Frame.getStackSize()));
  Base.ChangeToRegister(IsArgument ? Toy::FP : Toy::BP, /*isDef=*/false);
  return false;
}

ToyInstrInfo::ToyInstrInfo([[maybe_unused]] const TargetSubtargetInfo &STI,
                           [[maybe_unused]] const ToyRegisterInfo &TRI)
    : ToyGenInstrInfo(SINCE_LLVM_22(STI, TRI, ) Toy::ADJCALLSTACKDOWN,
                      Toy::ADJCALLSTACKUP) {}

void ToyInstrInfo::copyPhysReg(MachineBasicBlock &MBB,
                               MachineBasicBlock::iterator At,
                               const DebugLoc &DL, CopiedRegister To,
                               CopiedRegister From,
                               bool Kill SINCE_LLVM_20(, bool, bool)) const {
  BuildMI(MBB, At, DL, get(Toy::MOV), To).addReg(From, getKillRegState(Kill));
}

void ToyInstrInfo::storeRegToStackSlot(MachineBasicBlock &MBB,
                                       MachineBasicBlock::iterator At,
                                       Register From, bool Kill, int Slot,
                                       TOY_STORE_REST) const {
  BuildMI(MBB, At, DebugLoc(), get(Toy::SW0))
      .addReg(From, getKillRegState(Kill))
      .addFrameIndex(Slot)
      .addImm(0);
}

void ToyInstrInfo::loadRegFromStackSlot(MachineBasicBlock &MBB,
                                        MachineBasicBlock::iterator At,
                                        Register To, int Slot,
                                        TOY_LOAD_REST) const {
  BuildMI(MBB, At, DebugLoc(), get(Toy::LW0), To).addFrameIndex(Slot).addImm(0);
}

void ToyFrameLowering::emitPrologue(MachineFunction &MF,
                                    MachineBasicBlock &MBB) const {
  MachineFrameInfo &Frame = MF.getFrameInfo();
  if (Frame.getObjectIndexBegin() == Frame.getObjectIndexEnd())
    return;
  Align Alignment = std::max(Frame.getMaxAlign(), getStackAlign());
  Frame.setStackSize(alignTo(Frame.getStackSize(), Alignment));
  BuildMI(MBB, MBB.begin(), DebugLoc(),
          MF.getSubtarget().getInstrInfo()->get(Toy::ENTER))
      .addImm(Frame.getStackSize())
      .addImm(Alignment.value());
}

MachineBasicBlock::iterator ToyFrameLowering::eliminateCallFramePseudoInstr(
    MachineFunction &MF, MachineBasicBlock &MBB,
    MachineBasicBlock::iterator MI) const {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  if (int64_t Size = TII.getFrameSize(*MI))
    BuildMI(MBB, MI, MI->getDebugLoc(), TII.get(Toy::LEA), Toy::SP)
        .addReg(Toy::SP)
        .addImm(TII.isFrameSetup(*MI) ? -Size : Size);
  return MBB.erase(MI);
}
