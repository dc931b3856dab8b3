#include "oracles/accesses/AccessGraph.h"

#include "oracles/accesses/Demands.h"
#include "oracles/accesses/TargetRules.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz {

static AccessNode opaque(bool Reads, bool Writes) {
  return {{.Reads = Reads, .Writes = Writes, .IsOpaque = true}};
}

/// A graph with a block for each of \p Body's, and their edges.
template <typename Code>
static AccessGraph outline(const Code &Body, auto SuccessorsOf) {
  DenseMap<const void *, unsigned> Numbers;
  for (auto [Index, Block] : enumerate(Body))
    Numbers[&Block] = Index;
  AccessGraph Graph;
  Graph.Blocks.resize(Numbers.size());
  for (auto [Block, Made] : zip_equal(Body, Graph.Blocks))
    for (const auto *Next : SuccessorsOf(Block))
      Made.Successors.push_back(Numbers.lookup(Next));
  return Graph;
}

static std::optional<AccessNode> nodeOf(const Instruction &I) {
  if (std::optional<AccessKind> Kind = accessKindOf(I))
    return AccessNode{*Kind, /*IsConditional=*/false, &I};
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  if (!isa<CallBase>(I) || !I.mayReadOrWriteMemory() ||
      (Intrinsic && Intrinsic->isAssumeLikeIntrinsic()))
    return std::nullopt;
  return opaque(true, true);
}

AccessGraph accessGraphOf(const Function &F, bool WithText) {
  AccessGraph Graph =
      outline(F, [](const BasicBlock &Block) { return successors(&Block); });
  Graph.IsIR = true;
  for (auto [Block, Made] : zip_equal(F, Graph.Blocks)) {
    Made.Identity = {&Block, &Block};
    Made.Returns = isa<ReturnInst>(Block.back());
    for (const Instruction &I : Block) {
      Graph.Fences += isa<FenceInst>(I);
      if (std::optional<AccessNode> Node = nodeOf(I)) {
        if (WithText)
          raw_string_ostream(Node->Text) << I;
        Made.Nodes.push_back(std::move(*Node));
      }
    }
  }
  return Graph;
}

/// Whether the program has no pointer to that memory.
static bool isBackendsOwn(const MachineMemOperand &Memory,
                          const MachineFunction &MF) {
  const PseudoSourceValue *Place = Memory.getPseudoValue();
  if (const auto *Slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(Place))
    return MF.getFrameInfo().isSpillSlotObjectIndex(Slot->getFrameIndex());
  return Place &&
         (Place->isGOT() || Place->isConstantPool() || Place->isJumpTable());
}

/// A probe of the stack is volatile, and names no pointer of the program.
static bool mayBeProbe(const MachineMemOperand &Memory,
                       const MachineFunction &MF) {
  return !Memory.getValue() &&
         MF.getSubtarget().getTargetLowering()->hasInlineStackProbe(MF);
}

/// For an instruction without memory operands. One with no operands but
/// immediates, such as a fence, has no address.
static bool mayAccessUntold(const MachineInstr &MI) {
  if (MI.getFlag(MachineInstr::FrameSetup) ||
      MI.getFlag(MachineInstr::FrameDestroy) ||
      MI.isTerminator(MachineInstr::IgnoreBundle) ||
      all_of(MI.explicit_operands(), std::mem_fn(&MachineOperand::isImm)))
    return false;
  return MI.mayLoadOrStore(MachineInstr::IgnoreBundle) ||
         MI.getDesc().hasUnmodeledSideEffects();
}

static void addNodes(const MachineInstr &MI, AccessBlock &Block) {
  if (MI.isBundle() || MI.isMetaInstruction())
    return;
  if (MI.isCall(MachineInstr::IgnoreBundle) || MI.isInlineAsm() ||
      (MI.memoperands_empty() && mayAccessUntold(MI))) {
    const MCInstrDesc &Does = MI.getDesc();
    bool IsPlain =
        !MI.isInlineAsm() && !Does.isCall() && !Does.hasUnmodeledSideEffects();
    Block.Nodes.push_back(
        opaque(!IsPlain || Does.mayLoad(), !IsPlain || Does.mayStore()));
    return;
  }
  const MachineFunction &MF = *MI.getMF();
  bool Loads = MI.getDesc().mayLoad(), Stores = MI.getDesc().mayStore();
  if (MI.memoperands_empty() ||
      (!(Loads && Stores) &&
       all_of(MI.memoperands(), [&](const MachineMemOperand *Memory) {
         return isBackendsOwn(*Memory, MF);
       })))
    return;

  // Several operands may be those of one access on different paths, or of
  // several in an order that is not told.
  if (!MI.hasOneMemOperand()) {
    Block.Nodes.push_back(opaque(Loads || !Stores, Stores || !Loads));
    return;
  }
  const MachineMemOperand &Memory = *MI.memoperands().front();
  LocationSize Size = Memory.getSize();
  // FastISel gives an access to a frame object the size of the whole object.
  bool IsSized =
      Size.hasValue() && !Size.isScalable() && !Memory.getPseudoValue();
  AccessNode Node{{.Reads = Memory.isLoad(),
                   .Writes = Memory.isStore(),
                   .IsVolatile = Memory.isVolatile(),
                   .IsAtomic = Memory.isAtomic(),
                   .Size = IsSized ? Size.getValue().getFixedValue() : 0,
                   .Ordering = orderingOf(MI, Memory)}};
  Node.Identity = &Memory;
  // An expansion may copy its operand to instructions that do not access it,
  // and a backend may mark accesses to its own places as volatile.
  Node.IsConditional = MF.getSubtarget().getInstrInfo()->isPredicated(MI) ||
                       (Node.Reads && !Loads) || (Node.Writes && !Stores) ||
                       Memory.getPseudoValue() || mayBeProbe(Memory, MF);
  // A fold may have kept the operand of only one of its two accesses.
  if (Loads && !Node.Reads)
    Block.Nodes.push_back(opaque(true, false));
  Block.Nodes.push_back(Node);
  if (Stores && !Node.Writes)
    Block.Nodes.push_back(opaque(false, true));
}

AccessGraph accessGraphOf(const MachineFunction &MF, bool WithText) {
  AccessGraph Graph = outline(
      MF, [](const MachineBasicBlock &Block) { return Block.successors(); });
  for (auto [Block, Made] : zip_equal(MF, Graph.Blocks)) {
    Made.Identity = {&Block, Block.getBasicBlock()};
    bool MayHaveLeft = false;
    for (const MachineInstr &MI : Block.instrs()) {
      size_t First = Made.Nodes.size();
      addNodes(MI, Made);
      for (AccessNode &Node : drop_begin(Made.Nodes, First)) {
        // As in a delay slot, which a branch may annul.
        Node.IsConditional |= MayHaveLeft;
        if (WithText) {
          raw_string_ostream OS(Node.Text);
          MI.print(OS, /*IsStandalone=*/true, /*SkipOpers=*/false,
                   /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
        }
      }
      Made.Returns |= MI.isReturn(MachineInstr::IgnoreBundle);
      MayHaveLeft |= MI.isTerminator(MachineInstr::IgnoreBundle);
    }
  }
  return Graph;
}

} // namespace iselfuzz
