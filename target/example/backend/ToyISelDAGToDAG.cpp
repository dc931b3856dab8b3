// SelectionDAG: runs the patterns, and selects addresses by hand.

#include "Toy.h"

#include "llvm/CodeGen/SelectionDAGISel.h"

#define DEBUG_TYPE "toy-isel"

using namespace llvm;

namespace {

struct ToyDAGToDAGISel : SelectionDAGISel {
  explicit ToyDAGToDAGISel(TargetMachine &TM)
      : SelectionDAGISel(TM, TM.getOptLevel()) {}

  bool runOnMachineFunction(MachineFunction &MF) override {
    Subtarget = &MF.getSubtarget<ToySubtarget>();
    return SelectionDAGISel::runOnMachineFunction(MF);
  }

  void splitAddress(SDValue Address, SDValue &Base, SDValue &Offset) {
    bool HasOffset = CurDAG->isBaseWithConstantOffset(Address);
    Base = HasOffset ? Address.getOperand(0) : Address;
    Offset = CurDAG->getTargetConstant(
        HasOffset ? Address.getConstantOperandVal(1) : 0, SDLoc(Address),
        MVT::i32);
  }

  bool selectRegAddr(SDValue Address, SDValue &Base, SDValue &Offset) {
    splitAddress(Address, Base, Offset);
    return !isa<FrameIndexSDNode>(Base);
  }

  bool selectSlotAddr(SDValue Address, SDValue &Base, SDValue &Offset) {
    if (selectRegAddr(Address, Base, Offset))
      return false;
    Base = CurDAG->getTargetFrameIndex(cast<FrameIndexSDNode>(Base)->getIndex(),
                                       MVT::i32);
    return true;
  }

  /// The operand of li for \p N, if that is the address of a symbol.
  SDValue symbolOf(SDNode *N) {
    if (N->getOpcode() == ISD::GlobalAddress)
      return CurDAG->getTargetGlobalAddress(
          cast<GlobalAddressSDNode>(N)->getGlobal(), SDLoc(N), MVT::i32);
    if (N->getOpcode() == ISD::ExternalSymbol)
      return CurDAG->getTargetExternalSymbol(
          cast<ExternalSymbolSDNode>(N)->getSymbol(), MVT::i32);
    return {};
  }

  void Select(SDNode *N) override {
    SDValue Slot, Offset;
    if (N->getOpcode() == ISD::FrameIndex &&
        selectSlotAddr(SDValue(N, 0), Slot, Offset))
      CurDAG->SelectNodeTo(N, Toy::LEA, MVT::i32, Slot, Offset);
    else if (SDValue Symbol = symbolOf(N))
      CurDAG->SelectNodeTo(N, Toy::LI, MVT::i32, Symbol);
    else if (!N->isMachineOpcode())
      SelectCode(N);
  }

  const ToySubtarget *Subtarget = nullptr;

#include "ToyGenDAGISel.inc"
};

struct ToyISelPass : SelectionDAGISelLegacy {
  static inline char ID;
  explicit ToyISelPass(TargetMachine &TM)
      : SelectionDAGISelLegacy(ID, std::make_unique<ToyDAGToDAGISel>(TM)) {}
  StringRef getPassName() const override { return DEBUG_TYPE; }
};

} // namespace

FunctionPass *llvm::createToyDAGToDAGISel(TargetMachine &TM) {
  return new ToyISelPass(TM);
}
