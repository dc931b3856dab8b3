#include "target/explain/dag/DAGWatch.h"
#include "tests/benchmarks/planted/Faults.h"

namespace iselfuzz {

static SDValue withOperand(SelectionDAG &DAG, SDNode &Node, unsigned Index,
                           SDValue Other) {
  SmallVector<SDValue> Operands(Node.op_values());
  Operands[Index] = Other;
  return DAG.getNode(Node.getOpcode(), SDLoc(&Node), Node.getVTList(),
                     Operands);
}

template <unsigned Opcode>
static SDValue becomes(SelectionDAG &DAG, SDNode &Node) {
  return DAG.getNode(Opcode, SDLoc(&Node), Node.getVTList(),
                     SmallVector<SDValue>(Node.op_values()));
}

template <unsigned First>
static SDValue swapOperands(SelectionDAG &DAG, SDNode &Node) {
  SmallVector<SDValue> Operands(Node.op_values());
  std::swap(Operands[First], Operands[First + 1]);
  return DAG.getNode(Node.getOpcode(), SDLoc(&Node), Node.getVTList(),
                     Operands);
}

static SDValue dropCarry(SelectionDAG &DAG, SDNode &Node) {
  return withOperand(
      DAG, Node, 2,
      DAG.getConstant(0, SDLoc(&Node), Node.getOperand(2).getValueType()));
}

static SDValue zeroExtendLoad(SelectionDAG &DAG, SDNode &Node) {
  auto &Load = cast<LoadSDNode>(Node);
  if (Load.getExtensionType() != ISD::SEXTLOAD || Load.isIndexed())
    return {};
  return DAG.getExtLoad(ISD::ZEXTLOAD, SDLoc(&Node), Load.getValueType(0),
                        Load.getChain(), Load.getBasePtr(), Load.getMemoryVT(),
                        Load.getMemOperand());
}

static SDValue nextLane(SelectionDAG &DAG, SDNode &Node) {
  unsigned Last = Node.getNumOperands() - 1;
  const auto *Index = dyn_cast<ConstantSDNode>(Node.getOperand(Last));
  if (!Index)
    return {};
  unsigned Lanes = Node.getOperand(0).getValueType().getVectorMinNumElements();
  return withOperand(DAG, Node, Last,
                     DAG.getVectorIdxConstant(
                         (Index->getZExtValue() + 1) % Lanes, SDLoc(&Node)));
}

static SDValue shuffleNextLane(SelectionDAG &DAG, SDNode &Node) {
  SmallVector<int> Mask(cast<ShuffleVectorSDNode>(Node).getMask());
  if (Mask.back() >= 0)
    Mask.back() ^= 1;
  return DAG.getVectorShuffle(Node.getValueType(0), SDLoc(&Node),
                              Node.getOperand(0), Node.getOperand(1), Mask);
}

static SDValue storeTwiceAsWide(SelectionDAG &DAG, SDNode &Node) {
  auto &Store = cast<StoreSDNode>(Node);
  if (!Store.isTruncatingStore() || Store.isIndexed())
    return {};
  EVT Wider = EVT::getIntegerVT(*DAG.getContext(),
                                2 * Store.getMemoryVT().getFixedSizeInBits());
  return DAG.getTruncStore(Store.getChain(), SDLoc(&Node), Store.getValue(),
                           Store.getBasePtr(), Store.getPointerInfo(), Wider,
                           Store.getAlign());
}

template <unsigned Space, unsigned Mistaken>
static SDValue castFromOtherSpace(SelectionDAG &DAG, SDNode &Node) {
  auto &Cast = cast<AddrSpaceCastSDNode>(Node);
  if (Cast.getSrcAddressSpace() != Space)
    return {};
  return DAG.getAddrSpaceCast(SDLoc(&Node), Node.getValueType(0),
                              Node.getOperand(0), Mistaken,
                              Cast.getDestAddressSpace());
}

template <void (SDNodeFlags::*Set)(bool)>
static SDValue keepFlag(SelectionDAG &, SDNode &Node) {
  SDNodeFlags Flags = Node.getFlags();
  (Flags.*Set)(true);
  Node.setFlags(Flags);
  return {};
}

/// Right for the least vector length alone.
static SDValue assumeLeastLength(SelectionDAG &, SDNode &Node) {
  return Node.getOperand(0);
}

/// A wrong fold into an intrinsic, which its lone call does not meet.
template <unsigned Opcode>
static SDValue lookThrough(SelectionDAG &DAG, SDNode &Node) {
  for (auto [Index, Operand] : enumerate(Node.op_values()))
    if (Operand.getOpcode() == Opcode && Operand.getValueType().isVector())
      return withOperand(DAG, Node, Index, Operand.getOperand(0));
  return {};
}

static SDValue skipVariadic(SelectionDAG &DAG, SDNode &Node) {
  SDValue Skipped = DAG.getVAArg(MVT::i64, SDLoc(&Node), Node.getOperand(0),
                                 Node.getOperand(1), Node.getOperand(2), 4);
  return withOperand(DAG, Node, 0, Skipped.getValue(1));
}

static SDValue nextByte(SelectionDAG &DAG, SDNode &Node) {
  auto &Address = cast<GlobalAddressSDNode>(Node);
  return DAG.getGlobalAddress(Address.getGlobal(), SDLoc(&Node),
                              Node.getValueType(0), Address.getOffset() + 1);
}

static constexpr DAGFault Faults[] = {
    {"dag-add-drops-carry", "x86_64", ISD::UADDO_CARRY, "i64", dropCarry},
    {"dag-sub-drops-borrow", "aarch64", ISD::USUBO_CARRY, "i64", dropCarry},

    {"dag-sub-swapped", "aarch64", ISD::SUB, "v4i16", swapOperands<0>},
    {"dag-fdiv-swapped", "x86_64", ISD::FDIV, "v2f64", swapOperands<0>},
    {"dag-usubsat-swapped", "x86_64", ISD::USUBSAT, "v8i16", swapOperands<0>},
    {"dag-vselect-swapped", "x86_64", ISD::VSELECT, "v4f32", swapOperands<1>},
    {"dag-copysign-swapped", "riscv64", ISD::FCOPYSIGN, "f32", swapOperands<0>},
    {"dag-fshl-swapped", "x86_64", ISD::FSHL, "i16", swapOperands<0>},

    {"dag-sext-as-zext", "aarch64", ISD::SIGN_EXTEND, "v4i32",
     becomes<ISD::ZERO_EXTEND>},
    {"dag-smax-as-umax", "x86_64", ISD::SMAX, "v8i16", becomes<ISD::UMAX>},
    {"dag-mulhs-as-mulhu", "riscv64", ISD::MULHS, "i64", becomes<ISD::MULHU>},
    {"dag-smin-as-umin", "aarch64", ISD::SMIN, "v4i32", becomes<ISD::UMIN>},
    {"dag-sextload-as-zextload", "riscv64", ISD::LOAD, "i16", zeroExtendLoad},

    {"dag-extract-next-lane", "x86_64", ISD::EXTRACT_VECTOR_ELT, "f32",
     nextLane},
    {"dag-insert-next-lane", "aarch64", ISD::INSERT_VECTOR_ELT, "v8i16",
     nextLane},
    {"dag-shuffle-next-lane", "x86_64", ISD::VECTOR_SHUFFLE, "v8i32",
     shuffleNextLane},

    {"dag-cast-loses-signed-space", "x86_64", ISD::ADDRSPACECAST, "i64",
     castFromOtherSpace<270, 271>},
    {"dag-cast-loses-unsigned-space", "x86_64", ISD::ADDRSPACECAST, "i64",
     castFromOtherSpace<271, 270>},

    {"dag-half-store-too-wide", "riscv64", ISD::STORE, "i16", storeTwiceAsWide},
    {"dag-byte-store-too-wide", "aarch64", ISD::STORE, "i8", storeTwiceAsWide},

    {"dag-or-keeps-disjoint", "riscv64", ISD::OR, "i64",
     keepFlag<&SDNodeFlags::setDisjoint>},
    {"dag-sub-keeps-nsw", "aarch64", ISD::SUB, "i32",
     keepFlag<&SDNodeFlags::setNoSignedWrap>},

    {"dag-scalable-sub-swapped", "aarch64", ISD::SUB, "nxv4i32",
     swapOperands<0>},
    {"dag-scalable-smin-as-umin", "riscv64", ISD::SMIN, "nxv8i16",
     becomes<ISD::UMIN>},
    {"dag-vscale-is-one", "aarch64", ISD::VSCALE, "i64", assumeLeastLength},

    {"dag-intrinsic-drops-xor", "aarch64", ISD::INTRINSIC_WO_CHAIN, "",
     lookThrough<ISD::XOR>},
    {"dag-intrinsic-drops-add", "riscv64", ISD::INTRINSIC_WO_CHAIN, "",
     lookThrough<ISD::ADD>},

    {"dag-va-arg-skips-one", "riscv64", ISD::VAARG, "i64", skipVariadic},
    {"dag-thread-local-off-by-one", "x86_64", ISD::GlobalTLSAddress, "i64",
     nextByte},

    {"dag-long-double-sub-swapped", "x86_64", ISD::FSUB, "f80",
     swapOperands<0>},
    {"dag-quiet-compare-signals", "aarch64", ISD::STRICT_FSETCC, "i32",
     becomes<ISD::STRICT_FSETCCS>},
};

ArrayRef<DAGFault> dagFaults() { return Faults; }

static bool firesOn(const DAGFault &Planted, const SDNode &Node) {
  if (Node.getOpcode() != Planted.Opcode)
    return false;
  const auto *Access = dyn_cast<LSBaseSDNode>(&Node);
  EVT Type = Access ? Access->getMemoryVT() : Node.getValueType(0);
  return Planted.Type.empty() || Type.getEVTString() == Planted.Type;
}

static void plant(const DAGFault &Planted, SelectionDAG &DAG) {
  // A replacement may be another victim, and replacing may merge victims.
  SmallVector<SDNode *> Victims;
  for (SDNode &Node : DAG.allnodes())
    if (firesOn(Planted, Node))
      Victims.push_back(&Node);
  SelectionDAG::DAGNodeDeletedListener Forget(
      DAG, [&](SDNode *Deleted, SDNode *) { erase(Victims, Deleted); });
  while (!Victims.empty()) {
    SDNode *Node = Victims.pop_back_val();
    SDValue Other = Planted.Distort(DAG, *Node);
    if (!Other || Other.getNode() == Node)
      continue;
    if (Node->getNumValues() == 1)
      DAG.ReplaceAllUsesWith(SDValue(Node, 0), Other);
    else
      DAG.ReplaceAllUsesWith(Node, Other.getNode());
  }
  DAG.RemoveDeadNodes();
}

// The linker sends LLVM's call here: see tests/CMakeLists.txt.
#define SORT_NODES "_ZN4llvm12SelectionDAG22AssignTopologicalOrderEv"
unsigned realSortNodes(SelectionDAG &) asm("__real_" SORT_NODES);
unsigned hookSortNodes(SelectionDAG &) asm("__wrap_" SORT_NODES);

/// The legalizer of operations starts with this.
unsigned hookSortNodes(SelectionDAG &DAG) {
  static const DAGFault *Planted =
      activeFault({dagFaults(), heldOutDAGFaults()});
  if (Planted && currentDAGPhase() == DAGPhase::Legalize)
    plant(*Planted, DAG);
  return realSortNodes(DAG);
}

} // namespace iselfuzz
