// The rules of the opcodes that make blocks.

#include "fuzzers/mir/Rules.h"

#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace iselfuzz::rules {

using namespace TargetOpcode;

static MachineBasicBlock &newBlock(Body &Out) {
  return *Out.B.getMF().CreateMachineBasicBlock();
}

/// Lays \p Block out last, and goes on there.
static void continueIn(Body &Out, MachineBasicBlock &Block) {
  Out.B.getMF().push_back(&Block);
  Out.B.setMBB(Block);
}

static void jump(Body &Out, MachineBasicBlock &To) {
  Out.B.getMBB().addSuccessor(&To);
  Out.B.buildBr(To);
}

static void branch(Body &Out, Register Condition, MachineBasicBlock &IfTrue,
                   MachineBasicBlock &IfFalse) {
  Out.B.getMBB().addSuccessor(&IfTrue);
  Out.B.buildBrCond(Condition, IfTrue);
  jump(Out, IfFalse);
}

/// Fills each of \p Arms, and joins the values that they give.
static void emitArms(Body &Out, LLT Ty, ArrayRef<MachineBasicBlock *> Arms) {
  MachineBasicBlock &Join = newBlock(Out);
  SmallVector<std::pair<Register, MachineBasicBlock *>, 3> Incoming;
  for (MachineBasicBlock *Arm : Arms) {
    continueIn(Out, *Arm);
    Register Value = Out.conditionalValue(Ty);
    Incoming.emplace_back(Value, &Out.B.getMBB());
    jump(Out, Join);
  }
  continueIn(Out, Join);
  auto Joined = Out.B.buildInstr(G_PHI, {Ty}, {});
  for (auto [Value, From] : Incoming)
    Joined.addUse(Value).addMBB(From);
  Out.result(Joined.getReg(0));
}

static void emitDiamond(Body &Out, LLT Ty) {
  Register Condition = Out.operand(LLT::scalar(1));
  MachineBasicBlock &Then = newBlock(Out), &Else = newBlock(Out);
  branch(Out, Condition, Then, Else);
  emitArms(Out, Ty, {&Then, &Else});
}

/// Runs one to four times.
static void emitLoop(Body &Out, LLT Ty) {
  LLT Word = Out.Target.Word;
  Register Initial = Out.operand(Ty);
  Register Trips = Out.operandBelow(Word, 4);
  MachineBasicBlock &Before = Out.B.getMBB(), &Loop = newBlock(Out),
                    &After = newBlock(Out);
  jump(Out, Loop);
  continueIn(Out, Loop);
  auto Left = Out.B.buildInstr(G_PHI, {Word}, {Trips}).addMBB(&Before);
  auto Carried = Out.B.buildInstr(G_PHI, {Ty}, {Initial}).addMBB(&Before);
  Register Next = Out.nextInLoop(Carried.getReg(0));
  auto Fewer = Out.B.buildSub(Word, Left, Out.constant(Word, 1));
  Left.addUse(Fewer.getReg(0)).addMBB(&Out.B.getMBB());
  Carried.addUse(Next).addMBB(&Out.B.getMBB());
  auto Again = Out.B.buildICmp(CmpInst::ICMP_NE, LLT::scalar(1), Left,
                               Out.constant(Word, 0));
  branch(Out, Again.getReg(0), Loop, After);
  continueIn(Out, After);
}

static void emitPhi(Body &Out, const TypedOpcode &I) {
  (Out.varies(0.35) ? emitLoop : emitDiamond)(Out, I.Main);
}

static void emitJumpTable(Body &Out, const TypedOpcode &I) {
  LLT Pointer = Out.Target.Pointers.front();
  std::vector<MachineBasicBlock *> Arms = {&newBlock(Out), &newBlock(Out),
                                           &newBlock(Out)};
  std::vector<MachineBasicBlock *> Entries = Arms;
  Entries.push_back(Out.Rng.pick(Arms));
  Register Index =
      Out.operandBelow(Out.Target.offsetType(Pointer), Entries.size());
  MachineFunction &MF = Out.B.getMF();
  unsigned Encoding =
      MF.getSubtarget().getTargetLowering()->getJumpTableEncoding();
  unsigned Table =
      MF.getOrCreateJumpTableInfo(Encoding)->createJumpTableIndex(Entries);
  Out.B.buildBrJT(Out.B.buildJumpTable(Pointer, Table).getReg(0), Table, Index);
  for (MachineBasicBlock *Arm : Arms)
    Out.B.getMBB().addSuccessor(Arm);
  emitArms(Out, I.Main, Arms);
}

ArrayRef<Rule> controlRules() {
  using enum TypeRule;
  static constexpr Rule Table[] = {
      {Phi, anyType, nullptr, emitPhi},
      {JumpTable, isS32, nullptr, emitJumpTable},
  };
  return Table;
}

} // namespace iselfuzz::rules
