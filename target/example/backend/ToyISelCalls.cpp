// SelectionDAG: the calling convention that Toy.h describes.

#include "Toy.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/SelectionDAG.h"

using namespace llvm;

unsigned ToyTargetLowering::getNumRegistersForCallingConv(LLVMContext &,
                                                          CallingConv::ID,
                                                          EVT VT) const {
  return (VT.isVector() ? VT.getVectorNumElements() : 1) *
         divideCeil(VT.getScalarSizeInBits(), 32);
}

unsigned ToyTargetLowering::getVectorTypeBreakdownForCallingConv(
    LLVMContext &Context, CallingConv::ID CC, EVT VT, EVT &Lane,
    unsigned &NumLanes, MVT &Word) const {
  Lane = VT.getVectorElementType();
  NumLanes = VT.getVectorNumElements();
  Word = MVT::i32;
  return getNumRegistersForCallingConv(Context, CC, VT);
}

SDValue ToyTargetLowering::LowerFormalArguments(
    SDValue Chain, CallingConv::ID, bool,
    const SmallVectorImpl<ISD::InputArg> &Ins, const SDLoc &DL,
    SelectionDAG &DAG, SmallVectorImpl<SDValue> &Words) const {
  MachineFunction &MF = DAG.getMachineFunction();
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (unsigned I = 0; I < Ins.size(); ++I) {
    if (I < ToyNumPassingRegs) {
      Register Reg = MF.addLiveIn(ToyPassingRegs[I], &Toy::GPRRegClass);
      Words.push_back(DAG.getCopyFromReg(Chain, DL, Reg, MVT::i32));
      continue;
    }
    int Slot = Frame.CreateFixedObject(4, toyStackOffset(I), true);
    Words.push_back(DAG.getLoad(MVT::i32, DL, Chain,
                                DAG.getFrameIndex(Slot, MVT::i32),
                                MachinePointerInfo::getFixedStack(MF, Slot)));
  }
  for (auto [In, Word] : zip(Ins, Words)) {
    if (!In.Flags.isByVal())
      continue;
    unsigned Size = In.Flags.getByValSize();
    SDValue Copy = DAG.CreateStackTemporary(TypeSize::getFixed(Size),
                                            In.Flags.getNonZeroByValAlign());
    Chain = DAG.getMemcpy(
        Chain, DL, Copy, Word, DAG.getConstant(Size, DL, MVT::i32), Align(1),
        SINCE_LLVM_23(Align(1), ) false, false, nullptr, std::nullopt,
        MachinePointerInfo(), MachinePointerInfo());
    Word = Copy;
  }
  return Chain;
}

/// Makes a call or a return, glued to the copies into the passing registers.
static SDValue passInRegisters(unsigned Opcode, SDVTList Results,
                               SmallVector<SDValue> Operands,
                               ArrayRef<SDValue> Words, const SDLoc &DL,
                               SelectionDAG &DAG) {
  SDValue Glue;
  for (auto [Reg, Word] : zip(ToyPassingRegs, Words)) {
    Operands[0] = DAG.getCopyToReg(Operands[0], DL, Reg, Word, Glue);
    Glue = Operands[0].getValue(1);
    Operands.push_back(DAG.getRegister(Reg, MVT::i32));
  }
  if (Glue)
    Operands.push_back(Glue);
  return DAG.getNode(Opcode, DL, Results, Operands);
}

SDValue ToyTargetLowering::LowerReturn(SDValue Chain, CallingConv::ID, bool,
                                       const SmallVectorImpl<ISD::OutputArg> &,
                                       const SmallVectorImpl<SDValue> &Words,
                                       const SDLoc &DL,
                                       SelectionDAG &DAG) const {
  return passInRegisters(ToyISD::RET, DAG.getVTList(MVT::Other), {Chain}, Words,
                         DL, DAG);
}

SDValue ToyTargetLowering::LowerCall(CallLoweringInfo &Call,
                                     SmallVectorImpl<SDValue> &Results) const {
  SelectionDAG &DAG = Call.DAG;
  MachineFunction &MF = DAG.getMachineFunction();
  const SDLoc &DL = Call.DL;
  Call.IsTailCall = false;

  unsigned StackSize = toyStackSize(Call.OutVals.size());
  SDValue Chain = DAG.getCALLSEQ_START(Call.Chain, StackSize, 0, DL);
  for (unsigned I = ToyNumPassingRegs; I < Call.OutVals.size(); ++I) {
    SDValue Top = DAG.getCopyFromReg(Chain, DL, Toy::SP, MVT::i32);
    SDValue Place =
        DAG.getObjectPtrOffset(DL, Top, TypeSize::getFixed(toyStackOffset(I)));
    Chain = DAG.getStore(Chain, DL, Call.OutVals[I], Place,
                         MachinePointerInfo::getStack(MF, toyStackOffset(I)));
  }
  SDValue Preserved = DAG.getRegisterMask(
      MF.getSubtarget().getRegisterInfo()->getCallPreservedMask(MF,
                                                                Call.CallConv));
  Chain =
      passInRegisters(ToyISD::CALL, DAG.getVTList(MVT::Other, MVT::Glue),
                      {Chain, Call.Callee, Preserved}, Call.OutVals, DL, DAG);
  Chain = DAG.getCALLSEQ_END(Chain, StackSize, 0, Chain.getValue(1), DL);

  SDValue Glue = Chain.getValue(1);
  for (MCPhysReg Reg : ArrayRef(ToyPassingRegs).take_front(Call.Ins.size())) {
    Results.push_back(DAG.getCopyFromReg(Chain, DL, Reg, MVT::i32, Glue));
    Chain = Results.back().getValue(1);
    Glue = Results.back().getValue(2);
  }
  return Chain;
}
