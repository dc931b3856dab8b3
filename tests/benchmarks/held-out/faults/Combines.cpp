// Combines over several operations, each of which lacks one of its conditions.

#include "tests/benchmarks/planted/Faults.h"

#include "llvm/CodeGen/GlobalISel/Utils.h"

namespace iselfuzz {

/// The second operand of \p Value, if that is \p Opcode by a constant or splat.
static std::optional<APInt> constantOf(SDValue Value, unsigned Opcode) {
  if (Value.getOpcode() != Opcode)
    return std::nullopt;
  const ConstantSDNode *Constant = isConstOrConstSplat(
      Value.getOperand(1), /*AllowUndefs=*/false, /*AllowTruncation=*/true);
  if (!Constant)
    return std::nullopt;
  return Constant->getAPIntValue().zextOrTrunc(
      Value.getScalarValueSizeInBits());
}

static SDValue withConstant(SelectionDAG &DAG, unsigned Opcode, SDValue Value,
                            const APInt &Constant) {
  SDLoc At(Value);
  EVT Type = Value.getValueType();
  return DAG.getNode(Opcode, At, Type, Value,
                     DAG.getConstant(Constant, At, Type));
}

/// (x + c) ^ bit -> x + (c ^ bit), which holds for the sign bit alone.
static SDValue foldBitIntoAddend(SelectionDAG &DAG, SDNode &Node) {
  SDValue Sum = Node.getOperand(0);
  auto Bit = constantOf(SDValue(&Node, 0), ISD::XOR);
  auto Addend = constantOf(Sum, ISD::ADD);
  if (!Bit || !Addend || !Bit->isPowerOf2() || Bit->isOne())
    return {};
  return withConstant(DAG, ISD::ADD, Sum.getOperand(0), *Addend ^ *Bit);
}

/// (x + y) >> 1 -> the unsigned average, which needs nuw and not nsw.
static SDValue averageOnSignedFlag(SelectionDAG &DAG, SDNode &Node) {
  SDValue Sum = Node.getOperand(0);
  auto Amount = constantOf(SDValue(&Node, 0), ISD::SRL);
  if (!Amount || !Amount->isOne() || Sum.getOpcode() != ISD::ADD ||
      !Sum->getFlags().hasNoSignedWrap())
    return {};
  SDLoc At(&Node);
  EVT Type = Sum.getValueType();
  auto Both = [&](unsigned Opcode) {
    return DAG.getNode(Opcode, At, Type, Sum.getOperand(0), Sum.getOperand(1));
  };
  return DAG.getNode(
      ISD::ADD, At, Type, Both(ISD::AND),
      DAG.getNode(ISD::SRL, At, Type, Both(ISD::XOR), Node.getOperand(1)));
}

/// Takes (x << c) | (x >>s width - c) for a rotation.
static SDValue rotateOfSignedShift(SelectionDAG &DAG, SDNode &Node) {
  SDValue Left = Node.getOperand(0);
  SDValue Right = Node.getOperand(1);
  if (Left.getOpcode() != ISD::SHL)
    std::swap(Left, Right);
  auto Up = constantOf(Left, ISD::SHL);
  auto Down = constantOf(Right, ISD::SRA);
  if (!Up || !Down || Left.getOperand(0) != Right.getOperand(0) ||
      *Up + *Down != Left.getScalarValueSizeInBits())
    return {};
  SDLoc At(&Node);
  EVT Type = Left.getValueType();
  return DAG.getNode(ISD::OR, At, Type, Left,
                     DAG.getNode(ISD::SRL, At, Type, Right.getOperand(0),
                                 Right.getOperand(1)));
}

/// x * c == 0 -> x == 0, which needs an odd c or a product that cannot wrap.
static SDValue dropEvenFactor(SelectionDAG &DAG, SDNode &Node) {
  SDValue Product = Node.getOperand(0);
  ISD::CondCode Condition = cast<CondCodeSDNode>(Node.getOperand(2))->get();
  auto Factor = constantOf(Product, ISD::MUL);
  if (!Factor || Factor->isZero() || !isIntEqualitySetCC(Condition) ||
      !isNullConstant(Node.getOperand(1)))
    return {};
  return DAG.getSetCC(SDLoc(&Node), Node.getValueType(0), Product.getOperand(0),
                      Node.getOperand(1), Condition);
}

/// Takes a clamp to [-127, 127] or the like for a signed saturation.
static SDValue saturateSymmetricClamp(SelectionDAG &DAG, SDNode &Node) {
  SDValue Raised = Node.getOperand(0);
  auto High = constantOf(SDValue(&Node, 0), ISD::SMIN);
  auto Low = constantOf(Raised, ISD::SMAX);
  if (!High || !Low || !High->isMask() || *Low != -*High)
    return {};
  return withConstant(
      DAG, ISD::SMIN,
      withConstant(DAG, ISD::SMAX, Raised.getOperand(0), ~*High), *High);
}

/// Cuts an addend to the low bits that one user demands, though there are more.
static SDValue shrinkSharedAddend(SelectionDAG &DAG, SDNode &Node) {
  auto Addend = constantOf(SDValue(&Node, 0), ISD::ADD);
  if (!Addend || Node.hasOneUse())
    return {};
  for (SDNode &User : DAG.allnodes())
    if (auto Mask = constantOf(SDValue(&User, 0), ISD::AND);
        Mask && Mask->isMask() && User.getOperand(0).getNode() == &Node &&
        Addend->getSignificantBits() > Mask->popcount() + 1)
      return withConstant(DAG, ISD::ADD, Node.getOperand(0), *Addend & *Mask);
  return {};
}

/// shuffle(x op c) -> shuffle(x) op c, which needs a splat.
static SDValue shuffleBeforeConstant(SelectionDAG &DAG, SDNode &Node) {
  SDValue Inner = Node.getOperand(0);
  if (!Node.getOperand(1).isUndef() || !Inner.hasOneUse() ||
      !is_contained({ISD::ADD, ISD::XOR}, Inner.getOpcode()) ||
      !ISD::isBuildVectorOfConstantSDNodes(Inner.getOperand(1).getNode()))
    return {};
  SDLoc At(&Node);
  EVT Type = Inner.getValueType();
  SDValue Shuffled =
      DAG.getVectorShuffle(Type, At, Inner.getOperand(0), Node.getOperand(1),
                           cast<ShuffleVectorSDNode>(Node).getMask());
  return DAG.getNode(Inner.getOpcode(), At, Type, Shuffled,
                     Inner.getOperand(1));
}

/// Narrows *p |= c to one byte if c spans 8 bits, though they may lie in two.
static SDValue narrowStraddlingUpdate(SelectionDAG &DAG, SDNode &Node) {
  auto &Store = cast<StoreSDNode>(Node);
  SDValue Updated = Store.getValue();
  auto Bits = constantOf(Updated, ISD::OR);
  if (!Bits || Store.isIndexed() || Updated.getValueType().isVector())
    return {};
  const auto *Load = dyn_cast<LoadSDNode>(Updated.getOperand(0));
  unsigned Lowest = Bits->countr_zero();
  if (!Load || Load->getBasePtr() != Store.getBasePtr() || Bits->isZero() ||
      Bits->getActiveBits() - Lowest > 8)
    return {};
  APInt Kept = Bits->getLoBits(alignTo(Lowest + 1, 8));
  return DAG.getTruncStore(
      Store.getChain(), SDLoc(&Node),
      withConstant(DAG, ISD::OR, Updated.getOperand(0), Kept),
      Store.getBasePtr(), Store.getMemoryVT(), Store.getMemOperand());
}

/// x < 0.0 ? -x : x -> fabs(x), which needs nsz and nnan.
static SDValue absoluteOfSelect(SelectionDAG &DAG, SDNode &Node) {
  SDValue Compare = Node.getOperand(0);
  SDValue Negated = Node.getOperand(1);
  SDValue Value = Node.getOperand(2);
  if (Compare.getOpcode() != ISD::SETCC || Compare.getOperand(0) != Value ||
      Negated.getOpcode() != ISD::FNEG || Negated.getOperand(0) != Value)
    return {};
  const auto *Bound = dyn_cast<ConstantFPSDNode>(Compare.getOperand(1));
  if (!Bound || !Bound->isZero() ||
      !is_contained({ISD::SETOLT, ISD::SETOLE, ISD::SETULT, ISD::SETULE},
                    cast<CondCodeSDNode>(Compare.getOperand(2))->get()))
    return {};
  return DAG.getNode(ISD::FABS, SDLoc(&Node), Value.getValueType(), Value);
}

static constexpr DAGFault DAGFaults[] = {
    {"dag-xor-joins-addend", "x86_64", ISD::XOR, "", foldBitIntoAddend},
    {"dag-average-on-nsw", "aarch64", ISD::SRL, "", averageOnSignedFlag},
    {"dag-rotate-of-ashr", "riscv64", ISD::OR, "i64", rotateOfSignedShift},
    {"dag-compare-drops-even-factor", "x86_64", ISD::SETCC, "", dropEvenFactor},
    {"dag-symmetric-clamp-saturates", "aarch64", ISD::SMIN, "",
     saturateSymmetricClamp},
    {"dag-shared-addend-shrunk", "riscv64", ISD::ADD, "i64",
     shrinkSharedAddend},
    {"dag-shuffle-passes-constant", "x86_64", ISD::VECTOR_SHUFFLE, "",
     shuffleBeforeConstant},
    {"dag-update-straddles-bytes", "riscv64", ISD::STORE, "",
     narrowStraddlingUpdate},
    {"dag-select-becomes-fabs", "riscv64", ISD::SELECT, "", absoluteOfSelect},
};

ArrayRef<DAGFault> heldOutDAGFaults() { return DAGFaults; }

namespace {
/// outer(inner(Value, Inner), Outer).
struct ConstantChain {
  Register Value;
  APInt Inner;
  APInt Outer;
};
} // namespace

/// Matches the last two operands of \p MI, if \p Opcode with \p Flag is inner.
static std::optional<ConstantChain>
matchChain(const MachineInstr &MI, unsigned Opcode, MachineInstr::MIFlag Flag) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  unsigned Last = MI.getNumOperands() - 1;
  const MachineInstr *Def =
      getOpcodeDef(Opcode, MI.getOperand(Last - 1).getReg(), MRI);
  if (!Def || !Def->getFlag(Flag))
    return std::nullopt;
  auto Inner = getIConstantVRegVal(Def->getOperand(2).getReg(), MRI);
  auto Outer = getIConstantVRegVal(MI.getOperand(Last).getReg(), MRI);
  if (!Inner || !Outer)
    return std::nullopt;
  return ConstantChain{Def->getOperand(1).getReg(), *Inner, *Outer};
}

/// x + c < d -> x < d - c for a signed order, which needs nsw and not nuw.
static void moveAddendAcrossCompare(MachineIRBuilder &Builder,
                                    MachineInstr &MI) {
  auto Chain = matchChain(MI, TargetOpcode::G_ADD, MachineInstr::NoUWrap);
  if (!Chain ||
      !CmpInst::isSigned(CmpInst::Predicate(MI.getOperand(1).getPredicate())))
    return;
  bool Overflows = false;
  APInt Bound = Chain->Outer.ssub_ov(Chain->Inner, Overflows);
  if (Overflows)
    return;
  LLT Type = Builder.getMRI()->getType(Chain->Value);
  MI.getOperand(2).setReg(Chain->Value);
  MI.getOperand(3).setReg(Builder.buildConstant(Type, Bound).getReg(0));
}

/// (x * (c << n)) >>u n -> x * c, which needs nuw and not nsw.
static void moveShiftIntoFactor(MachineIRBuilder &Builder, MachineInstr &MI) {
  auto Chain = matchChain(MI, TargetOpcode::G_MUL, MachineInstr::NoSWrap);
  if (!Chain || Chain->Outer.ugt(Chain->Inner.countr_zero()))
    return;
  LLT Type = Builder.getMRI()->getType(Chain->Value);
  Builder.buildMul(
      MI.getOperand(0).getReg(), Chain->Value,
      Builder.buildConstant(Type, Chain->Inner.lshr(Chain->Outer)));
  MI.eraseFromParent();
}

static constexpr GISelFault GISelFaults[] = {
    {"gisel-signed-compare-on-nuw", "aarch64", TargetOpcode::G_ICMP, "",
     moveAddendAcrossCompare},
    {"gisel-shift-joins-factor", "aarch64", TargetOpcode::G_LSHR, "",
     moveShiftIntoFactor},
};

ArrayRef<GISelFault> heldOutGISelFaults() { return GISelFaults; }

} // namespace iselfuzz
