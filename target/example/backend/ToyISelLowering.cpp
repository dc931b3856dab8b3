// SelectionDAG: which operations are legal, and how the others are lowered.

#include "Toy.h"

#include "llvm/CodeGen/SelectionDAG.h"

using namespace llvm;

ToyTargetLowering::ToyTargetLowering(const TargetMachine &TM,
                                     const ToySubtarget &STI)
    : TargetLowering(TM SINCE_LLVM_22(, STI)) {
  addRegisterClass(MVT::i32, &Toy::GPRRegClass);
  addRegisterClass(MVT::v2i16, &Toy::VRRegClass);
  computeRegisterProperties(STI.getRegisterInfo());
  setStackPointerRegisterToSaveRestore(Toy::SP);
  // Older versions would call __multi3, which the simulator lacks.
  BEFORE_LLVM_21(setLibcallName(RTLIB::MUL_I128, nullptr);)
  setBooleanContents(ZeroOrOneBooleanContent);
  setBooleanVectorContents(ZeroOrNegativeOneBooleanContent);

  setOperationAction({ISD::ROTL, ISD::ROTR, ISD::SMUL_LOHI, ISD::UMUL_LOHI,
                      ISD::SHL_PARTS, ISD::SRL_PARTS, ISD::SRA_PARTS,
                      ISD::SELECT_CC, ISD::DYNAMIC_STACKALLOC},
                     MVT::i32, Expand);
  setTargetDAGCombine({ISD::MUL, ISD::UMULFIXSAT});
  setOperationAction(ISD::BITREVERSE, MVT::i32, Legal);
  setOperationAction(ISD::BR_CC, MVT::i32, Custom);
  setOperationAction(ISD::SIGN_EXTEND_INREG, {MVT::i1, MVT::i8, MVT::i16},
                     Expand);
  setOperationAction(
      {ISD::BR_JT, ISD::BRIND, ISD::STACKSAVE, ISD::STACKRESTORE}, MVT::Other,
      Expand);
  setOperationAction(ISD::TRAP, MVT::Other, Legal);
  setLoadExtAction({ISD::EXTLOAD, ISD::ZEXTLOAD, ISD::SEXTLOAD}, MVT::i32,
                   MVT::i1, Promote);
  setLoadExtAction(ISD::SEXTLOAD, MVT::i32, {MVT::i8, MVT::i16}, Expand);

  for (unsigned Opcode = 0; Opcode < ISD::BUILTIN_OP_END; ++Opcode)
    setOperationAction(Opcode, MVT::v2i16, Expand);
  setOperationAction({ISD::ADD, ISD::SUB, ISD::MUL, ISD::BUILD_VECTOR,
                      ISD::BITCAST, ISD::UNDEF,
                      ISD::FREEZE SINCE_LLVM_21(, ISD::POISON)},
                     MVT::v2i16, Legal);
  setOperationAction(ISD::EXTRACT_VECTOR_ELT, MVT::v2i16, Custom);
  setOperationPromotedToType(
      {ISD::LOAD, ISD::STORE, ISD::AND, ISD::OR, ISD::XOR}, MVT::v2i16,
      MVT::i32);
  for (MVT Narrow : {MVT::v2i1, MVT::v2i8}) {
    setLoadExtAction({ISD::EXTLOAD, ISD::ZEXTLOAD, ISD::SEXTLOAD}, MVT::v2i16,
                     Narrow, Expand);
    setTruncStoreAction(MVT::v2i16, Narrow, Expand);
  }
}

/// Other vectors are taken apart, and never promoted to v2i16.
TargetLowering::LegalizeTypeAction
ToyTargetLowering::getPreferredVectorAction(MVT VT) const {
  if (!VT.isPow2VectorType())
    return TypeWidenVector;
  return VT.getVectorElementCount().isScalar() ? TypeScalarizeVector
                                               : TypeSplitVector;
}

EVT ToyTargetLowering::getSetCCResultType(const DataLayout &, LLVMContext &,
                                          EVT VT) const {
  return VT.isVector() ? VT.changeVectorElementTypeToInteger() : MVT::i32;
}

static SDValue lowerBranch(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  SDValue Chain = Op.getOperand(0), Condition = Op.getOperand(1);
  SDValue Flags = DAG.getNode(ToyISD::COMPARE, DL, MVT::Glue, Op.getOperand(2),
                              Op.getOperand(3));
  return DAG.getNode(ToyISD::BRANCH, DL, MVT::Other, Chain, Condition,
                     Op.getOperand(4), Flags);
}

static SDValue lowerExtract(SDValue Op, SelectionDAG &DAG) {
  SDLoc DL(Op);
  SDValue Shift = DAG.getNode(ISD::SHL, DL, MVT::i32, Op.getOperand(1),
                              DAG.getConstant(4, DL, MVT::i32));
  // Without the freeze, poison in the other lane would spoil the whole word.
  SDValue Word = DAG.getBitcast(MVT::i32, DAG.getFreeze(Op.getOperand(0)));
  return DAG.getNode(ISD::SRL, DL, MVT::i32, Word, Shift);
}

SDValue ToyTargetLowering::LowerOperation(SDValue Op, SelectionDAG &DAG) const {
  return Op.getOpcode() == ISD::BR_CC ? lowerBranch(Op, DAG)
                                      : lowerExtract(Op, DAG);
}

/// LLVM's expansion of a UMULFIXSAT of several words misses some overflows, so
/// this multiplies at twice the width instead.
static SDValue combineSaturatingProduct(SDNode *N, SelectionDAG &DAG) {
  EVT VT = N->getValueType(0);
  if (VT.getScalarSizeInBits() <= 32)
    return {};
  unsigned Width = VT.getScalarSizeInBits();
  SDLoc DL(N);
  EVT Wide = EVT::getIntegerVT(*DAG.getContext(), 2 * Width);
  if (VT.isVector())
    Wide = EVT::getVectorVT(*DAG.getContext(), Wide, VT.getVectorNumElements());
  auto Extend = [&](SDValue Op) { return DAG.getZExtOrTrunc(Op, DL, Wide); };
  SDValue Product = DAG.getNode(ISD::MUL, DL, Wide, Extend(N->getOperand(0)),
                                Extend(N->getOperand(1)));
  Product = DAG.getNode(
      ISD::SRL, DL, Wide, Product,
      DAG.getShiftAmountConstant(N->getConstantOperandVal(2), Wide, DL));
  Product = DAG.getNode(ISD::UMIN, DL, Wide, Product,
                        Extend(DAG.getAllOnesConstant(DL, VT)));
  return DAG.getZExtOrTrunc(Product, DL, VT);
}

/// A product with a constant that has two bits set is the sum of two shifts.
static SDValue combineProduct(SDNode *N, SelectionDAG &DAG) {
  EVT VT = N->getValueType(0);
  auto *Factor = dyn_cast<ConstantSDNode>(N->getOperand(1));
  if (!Factor || VT != MVT::i32 || Factor->getAPIntValue().popcount() != 2)
    return {};
  SDLoc DL(N);
  auto Shifted = [&](unsigned Amount) {
    return DAG.getNode(ISD::SHL, DL, VT, DAG.getFreeze(N->getOperand(0)),
                       DAG.getConstant(Amount, DL, VT));
  };
  bool IsMistaken = DAG.getSubtarget<ToySubtarget>().hasOrForAdd();
  return DAG.getNode(IsMistaken ? ISD::OR : ISD::ADD, DL, VT,
                     Shifted(Factor->getAPIntValue().logBase2()),
                     Shifted(Factor->getAPIntValue().countr_zero()));
}

SDValue ToyTargetLowering::PerformDAGCombine(SDNode *N,
                                             DAGCombinerInfo &DCI) const {
  if (N->getOpcode() == ISD::MUL)
    return combineProduct(N, DCI.DAG);
  return N->getOpcode() == ISD::UMULFIXSAT
             ? combineSaturatingProduct(N, DCI.DAG)
             : SDValue();
}

const char *ToyTargetLowering::getTargetNodeName(unsigned Opcode) const {
  static constexpr const char *Names[] = {"ToyISD::COMPARE", "ToyISD::BRANCH",
                                          "ToyISD::CALL", "ToyISD::RET"};
  return Names[Opcode - ToyISD::COMPARE];
}
