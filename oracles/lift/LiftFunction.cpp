// The control flow. What each instruction does is the Lifter's to say.

#include "oracles/lift/LiftFunction.h"

#include "oracles/lift/Boundary.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

namespace iselfuzz {
namespace {

class FunctionLifter {
public:
  FunctionLifter(const MachineFunction &MF, const Boundary &Edge,
                 Function &Lifted, const LiftOptions &Options)
      : MF(MF), Edge(Edge), Lifted(Lifted),
        B(BasicBlock::Create(Lifted.getContext(), "", &Lifted), Options.Fill),
        L(MF, B, Options) {}

  LiftResult run();

private:
  BasicBlock *newBlock() {
    return BasicBlock::Create(Lifted.getContext(), "", &Lifted);
  }
  bool isEnded() const {
    const BasicBlock &Last = *B.GetInsertBlock();
    return !Last.empty() && Last.back().isTerminator();
  }
  BasicBlock *edgeTo(const MachineBasicBlock *Target);
  RegisterFile registersKeptThroughout() const;
  void liftBlock(const MachineBasicBlock &Block);
  void liftInstruction(const MachineInstr &MI);
  void branchIf(Value *Condition, const MachineBasicBlock *Target);
  void branchThroughTable(const MachineInstr &MI);
  void leave() { B.CreateRet(Edge.leave(L, ResultMemory)); }
  void showResults(const MachineInstr &MI);
  void completePhi(const MachineInstr &MI, PHINode &Phi);

  const MachineFunction &MF;
  const Boundary &Edge;
  Function &Lifted;
  BitBuilder B;
  Lifter L;
  Value *ResultMemory = nullptr;
  /// Where each machine block starts, and which one each IR block is part of.
  DenseMap<const MachineBasicBlock *, BasicBlock *> Starts;
  DenseMap<BasicBlock *, const MachineBasicBlock *> Origins;
  SmallVector<std::pair<const MachineInstr *, PHINode *>> Phis;
};

} // namespace

BasicBlock *FunctionLifter::edgeTo(const MachineBasicBlock *Target) {
  BasicBlock *&Start = Starts[Target];
  if (!Start)
    Start = newBlock();
  return Start;
}

/// The arguments' registers that no block changes before it passes control on.
RegisterFile FunctionLifter::registersKeptThroughout() const {
  RegisterFile Kept = L.Registers;
  for (const MachineBasicBlock &Block : MF) {
    if (Block.succ_empty())
      continue;
    for (const MachineInstr &MI : Block) {
      if (MI.isCall())
        Kept.clear();
      for (const MachineOperand &Result : MI.all_defs())
        if (Result.getReg().isPhysical())
          Kept.forget(Result.getReg());
    }
  }
  return Kept;
}

void FunctionLifter::branchIf(Value *Condition,
                              const MachineBasicBlock *Target) {
  BasicBlock *Taken = edgeTo(Target), *Rest = newBlock();
  B.CreateCondBr(Condition, Taken, Rest);
  Origins[Rest] = L.MI->getParent();
  B.SetInsertPoint(Rest);
}

void FunctionLifter::branchThroughTable(const MachineInstr &MI) {
  int Named = MI.getOperand(1).getIndex();
  // Some targets jump through the pointer, and others ignore it.
  if (L.isSource()) {
    const MachineInstr *Address =
        getOpcodeDef(TargetOpcode::G_JUMP_TABLE, L.reg(0), MF.getRegInfo());
    if (!Address || Address->getOperand(1).getIndex() != Named)
      L.failOn("with a pointer that is not its table's");
  }
  const MachineJumpTableEntry &Table =
      MF.getJumpTableInfo()->getJumpTables()[Named];
  BasicBlock *Outside = newBlock();
  new UnreachableInst(Lifted.getContext(), Outside);
  Value *Index = L.integer(2);
  SwitchInst *Switch = B.CreateSwitch(Index, Outside);
  for (auto [Number, Target] : enumerate(Table.MBBs))
    Switch->addCase(cast<ConstantInt>(B.constant(Index, Number)),
                    edgeTo(Target));
}

void FunctionLifter::showResults(const MachineInstr &MI) {
  if (MI.isCall())
    return;
  for (const MachineOperand &Result : MI.defs()) {
    Register Reg = Result.getReg();
    if (MI.isCopy() && Reg.isPhysical())
      L.Options.OnResult(B, MI, Reg, L.bits(1));
    else if (Reg.isVirtual() && !MF.getRegInfo().use_nodbg_empty(Reg))
      L.Options.OnResult(B, MI, Reg, L.valueOf(Reg));
  }
}

void FunctionLifter::liftInstruction(const MachineInstr &MI) {
  L.MI = &MI;
  if (MI.isPHI()) {
    if (MI.getFlags() && L.isSource())
      L.failOn("with flags");
    if (any_of(MI.all_uses(), std::mem_fn(&MachineOperand::getSubReg)))
      L.failOn("of a subregister");
    Phis.emplace_back(&MI, B.CreatePHI(L.type(0), MI.getNumOperands() / 2));
    L.set(0, Phis.back().second);
  } else if (MI.getOpcode() == TargetOpcode::G_BR) {
    B.CreateBr(edgeTo(MI.getOperand(0).getMBB()));
  } else if (MI.getOpcode() == TargetOpcode::G_BRCOND) {
    branchIf(L.condition(0U), MI.getOperand(1).getMBB());
  } else if (MI.getOpcode() == TargetOpcode::G_BRJT) {
    branchThroughTable(MI);
  } else if (MI.isReturn()) {
    if (MI.isCall())
      L.lift(MI);
    leave();
  } else {
    L.lift(MI);
    if (L.Options.OnResult && L.obstacle().empty())
      showResults(MI);
    if (L.BranchTarget)
      branchIf(L.BranchCondition, std::exchange(L.BranchTarget, nullptr));
  }
}

void FunctionLifter::liftBlock(const MachineBasicBlock &Block) {
  Origins[B.GetInsertBlock()] = &Block;
  for (const MachineInstr &MI : Block) {
    if (isEnded() || !L.obstacle().empty())
      return;
    liftInstruction(MI);
  }
  if (isEnded())
    return;
  const MachineBasicBlock *Next = Block.getNextNode();
  if (Next && Block.isSuccessor(Next))
    B.CreateBr(edgeTo(Next));
  else if (Block.succ_empty() && Edge.returnsAtDeadEnds())
    leave();
  else
    B.CreateUnreachable();
}

void FunctionLifter::completePhi(const MachineInstr &MI, PHINode &Phi) {
  for (BasicBlock *From : predecessors(Phi.getParent())) {
    // A jump table may come here twice, and must bring the same value.
    if (int Earlier = Phi.getBasicBlockIndex(From); Earlier >= 0) {
      Phi.addIncoming(Phi.getIncomingValue(Earlier), From);
      continue;
    }
    B.SetInsertPoint(From->getTerminator());
    for (unsigned I = 1; I < MI.getNumOperands(); I += 2) {
      if (MI.getOperand(I + 1).getMBB() != Origins.lookup(From))
        continue;
      Value *Incoming = L.valueOf(MI.getOperand(I).getReg());
      Phi.addIncoming(B.resize(Incoming, Phi.getType()), From);
      break;
    }
  }
}

/// Removes what the calling convention left unused, and keeps whatever might
/// make the function's behaviour undefined.
static void removeDeadCode(Function &F) {
  for (BasicBlock &Block : reverse(F))
    for (Instruction &I : make_early_inc_range(reverse(Block)))
      if (I.use_empty() && !I.isIntDivRem() && !I.isTerminator() &&
          !I.mayReadOrWriteMemory() && !isa<CallInst>(I))
        I.eraseFromParent();
}

LiftResult FunctionLifter::run() {
  ResultMemory = Edge.enter(L, Lifted);
  const RegisterFile Kept = registersKeptThroughout();
  DenseMap<const MachineBasicBlock *, RegisterFile> AtEnd;
  for (const MachineBasicBlock *Block :
       ReversePostOrderTraversal<const MachineFunction *>(&MF)) {
    if (!Block->pred_empty()) {
      if (Block->isEntryBlock())
        B.CreateBr(edgeTo(Block));
      B.SetInsertPoint(edgeTo(Block));
      auto Inherited = AtEnd.find(Block->getSinglePredecessor());
      L.Registers = Inherited == AtEnd.end() ? Kept : Inherited->second;
    }
    liftBlock(*Block);
    if (!L.obstacle().empty())
      return {nullptr, L.obstacle()};
    AtEnd.try_emplace(Block, L.Registers);
  }
  for (auto [MI, Phi] : Phis)
    completePhi(*MI, *Phi);
  if (!L.obstacle().empty())
    return {nullptr, L.obstacle()};
  if (B.movedScalableBits())
    return {nullptr, "bits that are moved within a scalable vector"};
  if (Lifted.getDataLayout().isBigEndian() && B.regroupedLanes())
    return {nullptr, "lanes that are joined or split without a G_BITCAST, on a "
                     "big-endian target"};

  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (verifyFunction(Lifted, &OS))
    return {nullptr,
            "what IR forbids: " + StringRef(Complaint).split('\n').first.str()};
  removeDeadCode(Lifted);
  return {&Lifted, "", B.usedFiller()};
}

LiftResult liftFunction(const MachineFunction &MF, const Boundary &Edge,
                        Module &Into, const LiftOptions &Options) {
  if (MF.empty())
    return {nullptr, "a function without blocks"};
  Function *Lifted =
      Function::Create(Edge.signature(), Function::ExternalLinkage, "", Into);
  // Such as the denormal mode. The other attributes describe the IR's own body.
  for (Attribute Setting : MF.getFunction().getAttributes().getFnAttrs())
    if (Setting.isStringAttribute())
      Lifted->addFnAttr(Setting);
  LiftResult Result = FunctionLifter(MF, Edge, *Lifted, Options).run();
  if (!Result.Lifted)
    Lifted->eraseFromParent();
  return Result;
}

} // namespace iselfuzz
