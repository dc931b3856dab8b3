// The classes of the Toy backend that more than one file needs.

#pragma once

#include "ToyVersions.h"

#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelector.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/SelectionDAGTargetInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#define GET_REGINFO_ENUM
#define GET_REGINFO_HEADER
#include "ToyGenRegisterInfo.inc"
#define GET_INSTRINFO_ENUM
#define GET_INSTRINFO_HEADER
#include "ToyGenInstrInfo.inc"
#define GET_SUBTARGETINFO_HEADER
#include "ToyGenSubtargetInfo.inc"

namespace llvm {

class ToySubtarget;

namespace ToyISD {
enum NodeType : unsigned {
  COMPARE = ISD::BUILTIN_OP_END,
  BRANCH,
  CALL,
  RET,
};
} // namespace ToyISD

// The calling convention. Values are cut into words, lane by lane, lowest
// first. The first words travel in these registers, and the rest on the stack.
// A longer result is returned through a pointer. A byval argument is a pointer
// to what the callee must copy.
inline constexpr MCPhysReg ToyPassingRegs[] = {Toy::R0, Toy::R1, Toy::R2,
                                               Toy::R3};
inline constexpr unsigned ToyNumPassingRegs = std::size(ToyPassingRegs);

inline unsigned toyStackOffset(unsigned Word) {
  return 4 * (Word - ToyNumPassingRegs);
}

inline unsigned toyStackSize(unsigned NumWords) {
  return alignTo(toyStackOffset(std::max(NumWords, ToyNumPassingRegs)), 16);
}

struct ToyRegisterInfo : ToyGenRegisterInfo {
  ToyRegisterInfo();
  const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
  const uint32_t *getCallPreservedMask(const MachineFunction &,
                                       CallingConv::ID) const override;
  BitVector getReservedRegs(const MachineFunction &) const override;
  Register getFrameRegister(const MachineFunction &) const override;
  bool eliminateFrameIndex(MachineBasicBlock::iterator MI, int, unsigned Index,
                           RegScavenger *) const override;
};

struct ToyInstrInfo : ToyGenInstrInfo {
  ToyInstrInfo(const TargetSubtargetInfo &STI, const ToyRegisterInfo &TRI);
  void copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                   const DebugLoc &DL, CopiedRegister To, CopiedRegister From,
                   bool Kill SINCE_LLVM_20(, bool, bool)) const override;
  void storeRegToStackSlot(MachineBasicBlock &MBB,
                           MachineBasicBlock::iterator At, Register From,
                           bool Kill, int Slot, TOY_STORE_REST) const override;
  void loadRegFromStackSlot(MachineBasicBlock &MBB,
                            MachineBasicBlock::iterator At, Register To,
                            int Slot, TOY_LOAD_REST) const override;
};

struct ToyFrameLowering : TargetFrameLowering {
  ToyFrameLowering() : TargetFrameLowering(StackGrowsDown, Align(16), 0) {}
  void emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const override;
  void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override {}
#if LLVM_VERSION_MAJOR >= 20
  bool hasFPImpl(const MachineFunction &) const override { return true; }
#else
  bool hasFP(const MachineFunction &) const override { return true; }
#endif
  MachineBasicBlock::iterator
  eliminateCallFramePseudoInstr(MachineFunction &MF, MachineBasicBlock &MBB,
                                MachineBasicBlock::iterator MI) const override;
};

struct ToyTargetLowering : TargetLowering {
  ToyTargetLowering(const TargetMachine &TM, const ToySubtarget &STI);

  // ToyISelLowering.cpp
  const char *getTargetNodeName(unsigned Opcode) const override;
  SDValue LowerOperation(SDValue Op, SelectionDAG &DAG) const override;
  SDValue PerformDAGCombine(SDNode *N, DAGCombinerInfo &DCI) const override;
  LegalizeTypeAction getPreferredVectorAction(MVT VT) const override;
  EVT getSetCCResultType(const DataLayout &, LLVMContext &,
                         EVT VT) const override;
  bool allowsMisalignedMemoryAccesses(EVT, unsigned, Align,
                                      MachineMemOperand::Flags,
                                      unsigned *) const override {
    return true;
  }
  bool isOffsetFoldingLegal(const GlobalAddressSDNode *) const override {
    return false;
  }

  // ToyISelCalls.cpp
  MVT getRegisterTypeForCallingConv(LLVMContext &, CallingConv::ID,
                                    EVT) const override {
    return MVT::i32;
  }
  unsigned getNumRegistersForCallingConv(LLVMContext &, CallingConv::ID,
                                         EVT VT) const override;
  unsigned getVectorTypeBreakdownForCallingConv(LLVMContext &Context,
                                                CallingConv::ID CC, EVT VT,
                                                EVT &Lane, unsigned &NumLanes,
                                                MVT &Word) const override;
  bool CanLowerReturn(CallingConv::ID, MachineFunction &, bool,
                      const SmallVectorImpl<ISD::OutputArg> &Outs,
                      LLVMContext &SINCE_LLVM_20(,
                                                 const Type *)) const override {
    return Outs.size() <= ToyNumPassingRegs;
  }
  SDValue LowerFormalArguments(SDValue Chain, CallingConv::ID, bool,
                               const SmallVectorImpl<ISD::InputArg> &Ins,
                               const SDLoc &DL, SelectionDAG &DAG,
                               SmallVectorImpl<SDValue> &Words) const override;
  SDValue LowerReturn(SDValue Chain, CallingConv::ID, bool,
                      const SmallVectorImpl<ISD::OutputArg> &,
                      const SmallVectorImpl<SDValue> &Words, const SDLoc &DL,
                      SelectionDAG &DAG) const override;
  SDValue LowerCall(CallLoweringInfo &Call,
                    SmallVectorImpl<SDValue> &Results) const override;
};

std::unique_ptr<CallLowering> createToyCallLowering(const ToySubtarget &STI);
std::unique_ptr<LegalizerInfo> createToyLegalizerInfo(const ToySubtarget &STI);
std::unique_ptr<RegisterBankInfo>
createToyRegisterBankInfo(const ToySubtarget &STI);
std::unique_ptr<InstructionSelector>
createToyInstructionSelector(const ToySubtarget &STI);

/// Replaces an instruction whose legalizer action is Custom.
void expandForToy(MachineInstr &MI, MachineIRBuilder &B);

Target &getTheToyTarget();
FunctionPass *createToyDAGToDAGISel(TargetMachine &TM);
FunctionPass *createToyRepack();

class ToySubtarget : public ToyGenSubtargetInfo {
public:
  ToySubtarget(const TargetMachine &TM, StringRef Features);

  // A flag and a getter for each mistake.
#define GET_SUBTARGETINFO_MACRO(FLAG, DEFAULT, GETTER)                         \
  bool FLAG = DEFAULT;                                                         \
  bool GETTER() const { return FLAG; }
#include "ToyGenSubtargetInfo.inc"
  void ParseSubtargetFeatures(StringRef CPU, StringRef TuneCPU, StringRef FS);

#if LLVM_VERSION_MAJOR >= 22
  void initLibcallLoweringInfo(LibcallLoweringInfo &Info) const override;
#endif

  const ToyRegisterInfo *getRegisterInfo() const override { return &Registers; }
  const ToyInstrInfo *getInstrInfo() const override { return &Instructions; }
  const ToyFrameLowering *getFrameLowering() const override { return &Frames; }
  const ToyTargetLowering *getTargetLowering() const override {
    return &Lowering;
  }
  const SelectionDAGTargetInfo *getSelectionDAGInfo() const override {
    return &Nodes;
  }
  const CallLowering *getCallLowering() const override { return Calls.get(); }
  const LegalizerInfo *getLegalizerInfo() const override { return Rules.get(); }
  const RegisterBankInfo *getRegBankInfo() const override {
    return Banks.get();
  }
  InstructionSelector *getInstructionSelector() const override {
    return Selector.get();
  }

private:
  ToyRegisterInfo Registers;
  ToyInstrInfo Instructions;
  ToyFrameLowering Frames;
  ToyTargetLowering Lowering;
  SelectionDAGTargetInfo Nodes;
  std::unique_ptr<CallLowering> Calls;
  std::unique_ptr<LegalizerInfo> Rules;
  std::unique_ptr<RegisterBankInfo> Banks;
  std::unique_ptr<InstructionSelector> Selector;
};

} // namespace llvm
