#include "target/explain/ChangeWatch.h"

#include "support/compat/Hooks.h"
#include "target/explain/Wording.h"
#include "target/ops/Operation.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

void ChangeWatch::afterChange(const MachineFunction *MF) {
  SaveAndRestore Off(IsOn, false);
  View(MF);
}

void ChangeWatch::beforeChange(const MachineFunction *MF) {
  afterChange(MF);
  if (TakesStacks)
    Taking = currentStack();
}

void ChangeWatch::noteMade(const void *Object) {
  if (TakesStacks)
    Births[Object] = {++Made, currentStack()};
}

void ChangeWatch::noteBirth(ListedOperation &Entry, const void *Object,
                            unsigned Opcode) const {
  Birth Born = Births.lookup(Object);
  Entry.Identity = hash_combine(Object, Born.Number, Opcode);
  Entry.Made = std::move(Born.Stack);
}

static std::string textOf(const Instruction &I, ModuleSlotTracker &Slots) {
  std::string Text;
  raw_string_ostream OS(Text);
  I.print(OS, Slots);
  return oneLine(StringRef(Text).ltrim());
}

static ListedOperation describe(const Instruction &I,
                                ModuleSlotTracker &Slots) {
  ListedOperation Entry{.Text = textOf(I, Slots),
                        .Step = {IROpcode(I).name().str()},
                        .IsGlue = I.isTerminator() || isa<PHINode>(I)};
  if (!Entry.IsGlue && !I.mayReadOrWriteMemory() &&
      !isa<AllocaInst, FreezeInst>(I) &&
      all_of(I.operand_values(), IsaPred<Constant>))
    Entry.Step.Action = FoldAction;
  Type *Ty = isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType();
  if (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy())
    Entry.Step.Types = {llvm::to_string(*Ty)};
  return Entry;
}

ListedOperation describeInstruction(const Instruction &I) {
  ModuleSlotTracker Slots(I.getModule());
  return describe(I, Slots);
}

/// The numbers of unnamed values would shift with each change.
static void nameValues(Function &F) {
  auto Name = [](Value &V, StringRef Stem) {
    if (!V.hasName() && !V.getType()->isVoidTy())
      V.setName(Stem);
  };
  for (BasicBlock &Block : F) {
    Name(Block, "b");
    for (Instruction &I : Block)
      Name(I, "t");
  }
}

SetVector<const Instruction *> liveInstructions(const Function &F) {
  SetVector<const Instruction *> Live;
  for (const Instruction &I : instructions(F))
    if (I.isTerminator() || I.mayHaveSideEffects())
      Live.insert(&I);
  for (size_t Next = 0; Next != Live.size(); ++Next)
    for (const Value *Operand : Live[Next]->operand_values())
      if (const auto *Source = dyn_cast_or_null<Instruction>(Operand))
        Live.insert(Source);
  return Live;
}

Listing ChangeWatch::list(Function &F) const {
  nameValues(F);
  SetVector<const Instruction *> Live = liveInstructions(F);
  ModuleSlotTracker Slots(F.getParent());
  Listing All;
  for (const Instruction &I : instructions(F)) {
    if (!Live.contains(&I))
      continue;
    All.push_back(describe(I, Slots));
    noteBirth(All.back(), &I, I.getOpcode());
  }
  return All;
}

static BlamedStep stepOf(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const auto *Call = dyn_cast<GIntrinsic>(&MI);
  BlamedStep Step{
      (Call ? Intrinsic::getBaseName(Call->getIntrinsicID())
            : MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode()))
          .str()};
  for (const MachineOperand &Operand : MI.explicit_operands())
    if (LLT Ty =
            Operand.isReg() ? MF.getRegInfo().getType(Operand.getReg()) : LLT();
        Ty.isValid() && !is_contained(Step.Types, llvm::to_string(Ty)))
      Step.Types.push_back(llvm::to_string(Ty));
  return Step;
}

Listing ChangeWatch::list(const MachineFunction &MF) const {
  SetVector<const MachineInstr *> Live;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      if (MI.mayStore() || MI.isCall() || MI.hasUnmodeledSideEffects() ||
          !MI.getNumOperands() || !MI.getOperand(0).isReg() ||
          !MI.getOperand(0).isDef() || MI.getOperand(0).getReg().isPhysical())
        Live.insert(&MI);
  for (size_t Next = 0; Next != Live.size(); ++Next)
    for (const MachineOperand &Operand : Live[Next]->all_uses())
      if (Operand.getReg().isVirtual())
        for (const MachineInstr &Source :
             MF.getRegInfo().def_instructions(Operand.getReg()))
          Live.insert(&Source);
  ModuleSlotTracker Slots(MF.getFunction().getParent());
  Slots.incorporateFunction(MF.getFunction());
  Listing All;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (!Live.contains(&MI) ||
          MI.getNumOperands() < MI.getDesc().getNumOperands())
        continue;
      ListedOperation &Entry = All.emplace_back();
      noteBirth(Entry, &MI, MI.getOpcode());
      Entry.Text = instructionText(MI, Slots);
      Entry.Step = stepOf(MI);
      Entry.IsGlue = MI.isCopyLike() || MI.isReturn() || MI.isImplicitDef() ||
                     isa<GImplicitDef>(MI) ||
                     MI.getOpcode() == TargetOpcode::G_CONSTANT;
    }
  return All;
}

static ChangeWatch *watching() {
  ChangeWatch *Watch = ChangeWatch::active();
  return Watch && Watch->IsOn ? Watch : nullptr;
}

// The linker sends LLVM's calls here: see support/compat/Hooks.h.

void realMakeValue(Value *, Type *, unsigned) asm("__real_" MAKE_IR_VALUE);
void hookMakeValue(Value *, Type *, unsigned) asm("__wrap_" MAKE_IR_VALUE);

void hookMakeValue(Value *Made, Type *Ty, unsigned Kind) {
  realMakeValue(Made, Ty, Kind);
  if (ChangeWatch *Watch = watching(); Watch && Kind >= Value::InstructionVal)
    Watch->noteMade(Made);
}

void realReplaceValue(Value &, Value *) asm("__real_" REPLACE_IR_VALUE);
void hookReplaceValue(Value &, Value *) asm("__wrap_" REPLACE_IR_VALUE);

void hookReplaceValue(Value &Old, Value *New) {
  ChangeWatch *Watch = isa<Instruction>(Old) ? watching() : nullptr;
  if (Watch)
    Watch->beforeChange();
  realReplaceValue(Old, New);
  if (Watch)
    Watch->afterChange();
}

using EraseIRHook = BasicBlock::iterator(Instruction &);
EraseIRHook realEraseIR asm("__real_" ERASE_IR);
EraseIRHook hookEraseIR asm("__wrap_" ERASE_IR);

BasicBlock::iterator hookEraseIR(Instruction &I) {
  // One with a result has been replaced by now, which was the change.
  ChangeWatch *Watch =
      I.getType()->isVoidTy() || I.isAtomic() ? watching() : nullptr;
  if (Watch)
    Watch->beforeChange();
  BasicBlock::iterator Next = realEraseIR(I);
  if (Watch)
    Watch->afterChange();
  return Next;
}

// A change of MIR is seldom whole, so the next one's start shows its result.

using MakeHook = MachineInstr *(MachineFunction &, const MCInstrDesc &,
                                DebugLoc, bool);
MakeHook realMakeInstruction asm("__real_" MAKE_INSTRUCTION);
MakeHook hookMakeInstruction asm("__wrap_" MAKE_INSTRUCTION);

MachineInstr *hookMakeInstruction(MachineFunction &MF,
                                  const MCInstrDesc &Description,
                                  DebugLoc Place, bool IsBare) {
  ChangeWatch *Watch = watching();
  if (Watch)
    Watch->beforeChange(&MF);
  MachineInstr *Made =
      realMakeInstruction(MF, Description, std::move(Place), IsBare);
  if (Watch)
    Watch->noteMade(Made);
  return Made;
}

using Erased = decltype(std::declval<MachineInstr>().eraseFromParent());
Erased realEraseInstruction(MachineInstr &) asm("__real_" ERASE_INSTRUCTION);
Erased hookEraseInstruction(MachineInstr &) asm("__wrap_" ERASE_INSTRUCTION);

Erased hookEraseInstruction(MachineInstr &MI) {
  if (ChangeWatch *Watch = watching())
    Watch->beforeChange(MI.getMF());
  return realEraseInstruction(MI);
}

void realSetOpcode(MachineInstr &,
                   const MCInstrDesc &) asm("__real_" SET_OPCODE);
void hookSetOpcode(MachineInstr &,
                   const MCInstrDesc &) asm("__wrap_" SET_OPCODE);

void hookSetOpcode(MachineInstr &MI, const MCInstrDesc &Description) {
  if (ChangeWatch *Watch = watching(); Watch && MI.getParent()) {
    Watch->beforeChange(MI.getMF());
    Watch->noteMade(&MI);
  }
  realSetOpcode(MI, Description);
}

void realSetRegister(MachineOperand &, Register) asm("__real_" SET_REGISTER);
void hookSetRegister(MachineOperand &, Register) asm("__wrap_" SET_REGISTER);

void hookSetRegister(MachineOperand &Operand, Register Reg) {
  if (ChangeWatch *Watch = watching();
      Watch && Operand.getParent() && Operand.getParent()->getParent())
    Watch->beforeChange(Operand.getParent()->getMF());
  realSetRegister(Operand, Reg);
}

} // namespace iselfuzz
