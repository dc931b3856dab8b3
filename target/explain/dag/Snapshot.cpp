#include "target/explain/dag/Snapshot.h"

#include "support/compat/CodeGen.h"
#include "target/explain/Wording.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

Type *NodeCopier::copy(EVT Ty) const {
  if (Ty == MVT::Other)
    return Type::getLabelTy(Into);
  if (Ty.isVector())
    return VectorType::get(copy(Ty.getVectorElementType()),
                           Ty.getVectorElementCount());
  if (Ty.isScalarInteger())
    return Type::getIntNTy(Into, Ty.getFixedSizeInBits());
  return Ty.isFloatingPoint() ? Ty.getTypeForEVT(Into) : Type::getTokenTy(Into);
}

Constant *NodeCopier::copy(const Constant &Original) const {
  Type *Ty = Original.getType();
  if (isa<FixedVectorType, ArrayType>(Ty)) {
    SmallVector<Constant *> Parts;
    for (unsigned Index = 0;
         const Constant *Part = Original.getAggregateElement(Index); ++Index)
      Parts.push_back(copy(*Part));
    if (Parts.empty() || is_contained(Parts, nullptr))
      return nullptr;
    return Ty->isVectorTy()
               ? ConstantVector::get(Parts)
               : ConstantArray::get(
                     ArrayType::get(Parts[0]->getType(), Parts.size()), Parts);
  }
  if (const auto *Integer = dyn_cast<ConstantInt>(&Original))
    return ConstantInt::get(Into, Integer->getValue());
  if (const auto *Real = dyn_cast<ConstantFP>(&Original))
    return ConstantFP::get(Into, Real->getValueAPF());
  if (isa<UndefValue>(Original) &&
      (Ty->isIntegerTy() || Ty->isFloatingPointTy()))
    return Constant::getNullValue(copy(EVT::getEVT(Ty)));
  return nullptr;
}

static DAGAccess accessOf(const MemSDNode &Node, Type *Stored) {
  DAGAccess Access{.Ty = Stored,
                   .Space = Node.getAddressSpace(),
                   .Ordering = Node.getMergedOrdering(),
                   .IsVolatile = Node.isVolatile(),
                   .Writes = Node.writeMem()};
  if (const auto *Plain = dyn_cast<LSBaseSDNode>(&Node))
    Access.Indexing = Plain->getAddressingMode();
  if (const auto *Masked = dyn_cast<MaskedLoadStoreSDNode>(&Node))
    Access.Indexing = Masked->getAddressingMode();
  if (const auto *Scattered = dyn_cast<MaskedGatherScatterSDNode>(&Node))
    Access.HasSignedIndex = Scattered->isIndexSigned();
  if (const auto *Load = dyn_cast<LoadSDNode>(&Node))
    Access.Extension = Load->getExtensionType();
  if (Node.getOpcode() == ISD::ATOMIC_LOAD)
    Access.Extension = cast<AtomicSDNode>(Node).getExtensionType();
  if (const auto *Gather = dyn_cast<MaskedGatherSDNode>(&Node))
    Access.Extension = Gather->getExtensionType();
  if (const auto *Load = dyn_cast<MaskedLoadSDNode>(&Node)) {
    Access.Extension = Load->getExtensionType();
    Access.IsPacked = Load->isExpandingLoad();
  }
  if (const auto *Store = dyn_cast<MaskedStoreSDNode>(&Node))
    Access.IsPacked = Store->isCompressingStore();
  return Access;
}

void NodeCopier::copyLeaf(const SDNode &Node, DAGNode &Copy) {
  if (const auto *Integer = dyn_cast<ConstantSDNode>(&Node)) {
    Copy.Contents = ConstantInt::get(Into, Integer->getAPIntValue());
  } else if (const auto *Real = dyn_cast<ConstantFPSDNode>(&Node)) {
    Copy.Contents = ConstantFP::get(Into, Real->getValueAPF());
  } else if (const auto *Reg = dyn_cast<RegisterSDNode>(&Node)) {
    Copy.Number = Reg->getReg().id();
    Copy.LiveIn = DAG.getMachineFunction()
                      .getRegInfo()
                      .getLiveInPhysReg(Reg->getReg())
                      .id();
    Copy.Symbol = formatv(
        "{0}", printReg(Reg->getReg(), DAG.getSubtarget().getRegisterInfo()));
  } else if (const auto *Object = dyn_cast<FrameIndexSDNode>(&Node)) {
    Copy.Number = Object->getIndex();
  } else if (const auto *Block = dyn_cast<BasicBlockSDNode>(&Node)) {
    Copy.Number = Block->getBasicBlock()->getNumber();
  } else if (const auto *Table = dyn_cast<JumpTableSDNode>(&Node)) {
    Copy.Number = Table->getIndex();
  } else if (const auto *Condition = dyn_cast<CondCodeSDNode>(&Node)) {
    Copy.Number = Condition->get();
  } else if (const auto *Named = dyn_cast<VTSDNode>(&Node)) {
    Copy.Named = copy(Named->getVT());
  } else if (const auto *Pooled = dyn_cast<ConstantPoolSDNode>(&Node)) {
    Copy.Contents = Pooled->isMachineConstantPoolEntry()
                        ? nullptr
                        : copy(*Pooled->getConstVal());
    Copy.Offset = Pooled->getOffset();
  } else if (const auto *Global = dyn_cast<GlobalAddressSDNode>(&Node)) {
    Copy.Symbol = Global->getGlobal()->getName();
    Copy.Offset = Global->getOffset();
    for (auto [Flag, Name] :
         DAG.getSubtarget()
             .getInstrInfo()
             ->getSerializableDirectMachineOperandTargetFlags())
      Copy.IsEntry |=
          Flag == Global->getTargetFlags() && StringRef(Name).contains("got");
  }
}

DAGNode NodeCopier::copy(const SDNode &Node) {
  // No machine opcode may pass for one of ISD's.
  DAGNode Copy{.Opcode = Node.isMachineOpcode() ? unsigned(ISD::BUILTIN_OP_END)
                                                : Node.getOpcode(),
               .Name = Node.getOperationName(&DAG)};
  for (EVT Ty : Node.values())
    Copy.Types.push_back(copy(Ty));
  SDNodeFlags Flags = Node.getFlags();
  for (auto [Has, Flag] : std::initializer_list<std::pair<bool, uint32_t>>{
           {Flags.hasNoUnsignedWrap(), MachineInstr::NoUWrap},
           {Flags.hasNoSignedWrap(), MachineInstr::NoSWrap},
           {Flags.hasExact(), MachineInstr::IsExact},
           {Flags.hasDisjoint(), MachineInstr::Disjoint},
           {Flags.hasNonNeg(), MachineInstr::NonNeg},
           {hasSameSign(Flags), SameSignFlag}})
    Copy.Flags |= Has ? Flag : 0;
  Copy.Fast.setNoNaNs(Flags.hasNoNaNs());
  Copy.Fast.setNoInfs(Flags.hasNoInfs());
  Copy.Fast.setNoSignedZeros(Flags.hasNoSignedZeros());
  if (const auto *Memory = dyn_cast<MemSDNode>(&Node))
    Copy.Access = accessOf(*Memory, copy(Memory->getMemoryVT()));
  else if (const auto *Shuffle = dyn_cast<ShuffleVectorSDNode>(&Node))
    append_range(Copy.Mask, Shuffle->getMask());
  else if (const auto *Cast = dyn_cast<AddrSpaceCastSDNode>(&Node))
    Copy.Mask = {int(Cast->getSrcAddressSpace()),
                 int(Cast->getDestAddressSpace())};
  else if (Copy.Name == "EXTRACT_SUBREG" || Copy.Name == "INSERT_SUBREG")
    Copy.Offset = DAG.getSubtarget().getRegisterInfo()->getSubRegIdxOffset(
        Node.getConstantOperandVal(Node.getNumOperands() - 1));
  else if (!Node.getNumOperands())
    copyLeaf(Node, Copy);
  return Copy;
}

DAGFunction NodeCopier::copy(const MachineFunction &MF) {
  DAGFunction Copy;
  for (const MachineBasicBlock &Block : MF) {
    DAGFunction::Block &Own = Copy.Blocks.emplace_back();
    Own.Number = Block.getNumber();
    for (const MachineBasicBlock *Next : Block.successors())
      Own.Successors.push_back(Next->getNumber());
    for (const MachineInstr &MI : Block.phis()) {
      DAGFunction::Phi &Phi = Own.Phis.emplace_back();
      Phi.Result = MI.getOperand(0).getReg().id();
      for (unsigned I = 1; I < MI.getNumOperands(); I += 2)
        Phi.Incoming[MI.getOperand(I + 1).getMBB()->getNumber()] =
            MI.getOperand(I).getReg().id();
    }
  }
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables()) {
      Copy.JumpTables.emplace_back();
      for (const MachineBasicBlock *Target : Table.MBBs)
        Copy.JumpTables.back().push_back(Target->getNumber());
    }
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int Index : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(Index))
      Copy.Objects[Index] = {Index < 0 ? Frame.getObjectOffset(Index) : 0,
                             uint64_t(Frame.getObjectSize(Index)),
                             Frame.getObjectAlign(Index),
                             Frame.getStackID(Index) != TargetStackID::Default};
  for (auto [Physical, Virtual] : MF.getRegInfo().liveins())
    Copy.LiveIns.emplace_back(Physical.id(), Virtual.id());
  const TargetLowering &Rules = *MF.getSubtarget().getTargetLowering();
  Copy.StackPointer = Rules.getStackPointerRegisterToSaveRestore().id();
  Copy.Booleans = {Rules.getBooleanContents(false, false),
                   Rules.getBooleanContents(false, true),
                   Rules.getBooleanContents(true, false)};
  Copy.AtomicExtension = Rules.getExtendForAtomicOps();
  return Copy;
}

std::string valueTypeName(Type *Ty) {
  return Ty->isLabelTy()   ? "ch"
         : Ty->isTokenTy() ? "glue"
                           : EVT::getEVT(Ty).getEVTString();
}

BlamedStep stepOf(const DAGNode &Node) {
  BlamedStep Step{Node.Call ? "call" : Node.Name};
  if (Type *Ty = Node.Access ? Node.Access->Ty : Node.Types[0]; Ty->isSized())
    Step.Types = {valueTypeName(Ty)};
  return Step;
}

static std::string operandText(const DAGSnapshot &DAG, NodeUse Use) {
  const DAGNode &Node = DAG.Nodes[Use.Node];
  if (!Node.Operands.empty())
    return "t" + utostr(Node.Serial) +
           (Use.Result ? ":" + utostr(Use.Result) : "");
  if (Node.Named)
    return valueTypeName(Node.Named);
  std::string Held = Node.Symbol;
  raw_string_ostream OS(Held);
  if (Node.Contents)
    Node.Contents->printAsOperand(OS, /*PrintType=*/false);
  if (is_contained({ISD::FrameIndex, ISD::TargetFrameIndex, ISD::BasicBlock},
                   Node.Opcode))
    OS << Node.Number;
  return Node.Name +
         (Node.hasChain() ? "" : ":" + valueTypeName(Node.Types[0])) +
         (Held.empty() ? "" : "<" + Held + ">");
}

std::string nodeLine(const DAGSnapshot &DAG, const DAGNode &Node) {
  if (Node.Operands.empty())
    return "";
  std::string Text;
  raw_string_ostream OS(Text);
  OS << 't' << Node.Serial << ": "
     << join(map_range(Node.Types, valueTypeName), ",") << " = " << Node.Name;
  if (Node.Call)
    OS << '<' << Node.Call->Callee << '>';
  if (!Node.Mask.empty())
    OS << '<' << join(map_range(Node.Mask, itostr), ",") << '>';
  if (const auto &Access = Node.Access)
    OS << '<' << (Access->IsVolatile ? "volatile " : "")
       << std::array{"", "anyext ", "sext ", "zext "}[Access->Extension]
       << valueTypeName(Access->Ty) << '>';
  for (auto [Flag, Name] : {std::pair(MachineInstr::NoUWrap, " nuw"),
                            {MachineInstr::NoSWrap, " nsw"},
                            {MachineInstr::IsExact, " exact"},
                            {MachineInstr::Disjoint, " disjoint"},
                            {MachineInstr::NonNeg, " nneg"}})
    OS << (Node.Flags & Flag ? Name : "");
  OS << Node.Fast;
  ListSeparator Comma(",");
  for (NodeUse Operand : Node.Operands)
    OS << Comma << ' ' << operandText(DAG, Operand);
  return oneLine(Text);
}

} // namespace iselfuzz
