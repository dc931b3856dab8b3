// Faults of the passes after selection. Each leaves code that the verifier
// accepts. LLVM does not install its backends' headers, so opcodes go by name.

#include "tests/benchmarks/planted/Faults.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace iselfuzz {

static const TargetInstrInfo &instructionsOf(const MachineInstr &MI) {
  return *MI.getMF()->getSubtarget().getInstrInfo();
}

static const TargetRegisterInfo *registersOf(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getRegisterInfo();
}

static bool isOneOf(const MachineInstr *MI,
                    std::initializer_list<StringRef> Names) {
  return MI &&
         is_contained(Names, instructionsOf(*MI).getName(MI->getOpcode()));
}

static void setOpcode(MachineInstr &MI, StringRef Name) {
  const TargetInstrInfo &TII = instructionsOf(MI);
  for (unsigned Opcode : seq(TII.getNumOpcodes()))
    if (TII.getName(Opcode) == Name)
      MI.setDesc(TII.get(Opcode));
}

static MachineInstr *definitionOf(const MachineOperand &Use) {
  if (!Use.isReg() || !Use.getReg().isVirtual())
    return nullptr;
  return Use.getParent()->getMF()->getRegInfo().getUniqueVRegDef(Use.getReg());
}

/// The rest of the block of \p MI.
static auto after(MachineInstr &MI) {
  return make_range(std::next(MachineBasicBlock::iterator(MI)),
                    MI.getParent()->end());
}

/// The start of the block of \p MI, backward.
static auto before(MachineInstr &MI) {
  return make_range(std::next(MachineBasicBlock::reverse_iterator(MI)),
                    MI.getParent()->rend());
}

static void becomeCopy(MachineInstr &MI, Register Source) {
  BuildMI(*MI.getParent(), MI, MI.getDebugLoc(),
          instructionsOf(MI).get(TargetOpcode::COPY), MI.getOperand(0).getReg())
      .addReg(Source);
  MI.getMF()->getRegInfo().clearKillFlags(Source);
  MI.eraseFromParent();
}

/// Reuses the flags of a sum for its test, though the test clears overflow.
static void reuseFlagsOfSum(MachineInstr &Test) {
  if (!isOneOf(&Test, {"TEST32rr", "TEST64rr"}) ||
      Test.getOperand(0).getReg() != Test.getOperand(1).getReg())
    return;
  MachineInstr *Sum = definitionOf(Test.getOperand(0));
  if (!isOneOf(Sum, {"ADD32rr", "ADD64rr", "SUB32rr", "SUB64rr"}))
    return;
  Register Flags = Test.getOperand(2).getReg();
  for (MachineInstr &Earlier : before(Test)) {
    if (&Earlier == Sum) {
      Sum->clearRegisterDeads(Flags);
      Test.eraseFromParent();
      return;
    }
    if (Earlier.modifiesRegister(Flags, registersOf(Test)) ||
        Earlier.readsRegister(Flags, registersOf(Test)))
      return;
  }
}

/// Pairs a sign-extending load with a plain one, and extends with zeros.
static void loseSignOfPair(MachineInstr &Pair) {
  if (!isOneOf(&Pair, {"LDPWi"}))
    return;
  MachineInstr *Kill = Pair.getNextNode();
  if (Kill && Kill->isKill() && isOneOf(Kill->getNextNode(), {"SBFMXri"}))
    setOpcode(*Kill->getNextNode(), "UBFMXri");
}

/// Reuses a load across a store through its base, if their offsets differ. The
/// store may still lie within the load.
static void reuseLoadAcrossStore(MachineInstr &Load) {
  if (!isOneOf(&Load, {"LD", "LW", "LWU"}) || Load.hasOrderedMemoryRef())
    return;
  for (MachineInstr &Earlier : before(Load)) {
    auto Shares = [&](unsigned Index) {
      return Earlier.getOperand(Index).isIdenticalTo(Load.getOperand(Index));
    };
    if (Earlier.getOpcode() == Load.getOpcode() && Shares(1) && Shares(2)) {
      becomeCopy(Load, Earlier.getOperand(0).getReg());
      return;
    }
    bool Apart =
        isOneOf(&Earlier, {"SB", "SH", "SW"}) && Shares(1) && !Shares(2);
    if (Earlier.isLoadFoldBarrier() && !Apart)
      return;
  }
}

/// Forwards the source of a copy past an instruction that defines it
/// implicitly, as a division does.
static void forwardClobberedSource(MachineInstr &Copy) {
  if (!Copy.isCopy() || Copy.getOperand(1).isUndef())
    return;
  const TargetRegisterInfo *TRI = registersOf(Copy);
  Register Copied = Copy.getOperand(0).getReg();
  Register Source = Copy.getOperand(1).getReg();
  MachineInstr *Clobber = nullptr;
  for (MachineInstr &Later : after(Copy)) {
    for (MachineOperand &Use : Later.explicit_uses()) {
      if (!Clobber || !Use.isReg() || Use.getReg() != Copied || Use.isTied() ||
          !Use.isRenamable())
        continue;
      const TargetRegisterClass *Class = Later.getRegClassConstraint(
          Use.getOperandNo(), &instructionsOf(Copy), TRI);
      if (!Class || !Class->contains(Source))
        continue;
      Use.setReg(Source);
      Use.setIsKill(false);
      Clobber->clearRegisterDeads(Source);
      return;
    }
    if (Later.isCall() || Later.modifiesRegister(Copied, TRI))
      return;
    if (!Clobber && Later.getDesc().hasImplicitDefOfPhysReg(Source))
      Clobber = &Later;
    else if (Later.modifiesRegister(Source, TRI) ||
             (Clobber && Later.readsRegister(Source, TRI)))
      return;
  }
}

/// The last instruction before the branch of a block with one successor.
static MachineInstr *tailOf(MachineBasicBlock &Block) {
  auto End = Block.getFirstTerminator();
  return Block.succ_size() != 1 || End == Block.begin() ? nullptr
                                                        : &*std::prev(End);
}

/// Merges two tails that store through one register, at different offsets.
static void mergeUnlikeTails(MachineInstr &Store) {
  MachineBasicBlock &Block = *Store.getParent();
  if (!isOneOf(&Store, {"SB", "SH", "SW", "SD"}) || tailOf(Block) != &Store ||
      !Store.getOperand(2).isImm())
    return;
  for (MachineBasicBlock *Sibling : (*Block.succ_begin())->predecessors())
    if (MachineInstr *Other = tailOf(*Sibling);
        Other && Other->getOpcode() == Store.getOpcode() &&
        Other->getOperand(1).isIdenticalTo(Store.getOperand(1)) &&
        Other->getOperand(2).isImm())
      Store.getOperand(2).setImm(Other->getOperand(2).getImm());
}

/// The last instruction before \p User in its block that defines an operand.
static MachineInstr *lastDefinition(MachineInstr &User, unsigned Index) {
  for (MachineInstr &Earlier : before(User))
    if (Earlier.modifiesRegister(User.getOperand(Index).getReg(),
                                 registersOf(User)))
      return &Earlier;
  return nullptr;
}

/// Masks the lower part of a far offset into the frame, which is signed.
static void maskFarFrameOffset(MachineInstr &Load) {
  if (!isOneOf(&Load, {"LB", "LBU", "LH", "LHU", "LW", "LWU", "LD"}) ||
      !Load.getOperand(2).isImm() ||
      Load.getMF()->getFrameInfo().getStackSize() < 2048)
    return;
  MachineInstr *Base = lastDefinition(Load, 1);
  if (isOneOf(Base, {"ADD"}) && isOneOf(lastDefinition(*Base, 2), {"LUI"}))
    Load.getOperand(2).setImm(Load.getOperand(2).getImm() & 0x7ff);
}

/// Gives the ninth spill slot the colour of the first, if they are alike.
static void shareNinthSpillSlot(MachineInstr &MI) {
  const MachineFrameInfo &Frame = MI.getMF()->getFrameInfo();
  for (MachineOperand &Operand : MI.operands()) {
    if (!Operand.isFI())
      continue;
    SmallVector<int> Slots;
    for (int Index = 0; Index <= Operand.getIndex(); ++Index)
      if (!Frame.isDeadObjectIndex(Index) &&
          Frame.isSpillSlotObjectIndex(Index))
        Slots.push_back(Index);
    if (Slots.size() == 9 && Slots.back() == Operand.getIndex() &&
        Frame.getObjectSize(Slots[0]) == Frame.getObjectSize(Slots[8]))
      Operand.setIndex(Slots[0]);
  }
}

/// Sinks a load to its one user, past stores that it takes to be elsewhere
/// because they have another size.
static void sinkLoadPastStore(MachineInstr &Load) {
  if (!isOneOf(&Load, {"MOV8rm", "MOV16rm", "MOV32rm", "MOV64rm"}) ||
      Load.hasOrderedMemoryRef())
    return;
  MachineRegisterInfo &MRI = Load.getMF()->getRegInfo();
  Register Loaded = Load.getOperand(0).getReg();
  if (!Loaded.isVirtual() || !MRI.hasOneNonDBGUse(Loaded))
    return;
  MachineInstr &User = *MRI.use_instr_nodbg_begin(Loaded);
  MachineBasicBlock &Home = *User.getParent();
  auto SizeOf = [](const MachineInstr &Access) {
    return Access.memoperands().front()->getSize();
  };
  auto Blocks = [&](const MachineInstr &Later) {
    return Later.isLoadFoldBarrier() &&
           (Later.hasOrderedMemoryRef() || SizeOf(Later) == SizeOf(Load));
  };
  if (User.isPHI() || &Home == Load.getParent() || Home.pred_size() != 1 ||
      *Home.pred_begin() != Load.getParent() || any_of(after(Load), Blocks))
    return;
  for (const MachineOperand &Use : Load.all_uses())
    if (Use.getReg().isVirtual())
      MRI.clearKillFlags(Use.getReg());
  Home.splice(Home.SkipPHIsAndLabels(Home.begin()), Load.getParent(), Load);
}

/// Drops the sext.w of a phi after a look at its first input alone.
static void trustFirstInputOfPhi(MachineInstr &Extend) {
  if (!isOneOf(&Extend, {"ADDIW"}) || !Extend.getOperand(2).isImm() ||
      Extend.getOperand(2).getImm() != 0)
    return;
  MachineInstr *Phi = definitionOf(Extend.getOperand(1));
  if (Phi && Phi->isPHI() &&
      isOneOf(definitionOf(Phi->getOperand(1)),
              {"LW", "LH", "LHU", "LB", "LBU", "SLT", "SLTU", "SRAIW", "SRLIW",
               "SLLW", "SRLW", "SRAW", "DIVW", "DIVUW", "REMW", "REMUW"}))
    becomeCopy(Extend, Extend.getOperand(1).getReg());
}

static constexpr MachineFault Faults[] = {
    {"late-test-reuses-overflow", "x86_64", "peephole-opt", reuseFlagsOfSum},
    {"late-pair-loses-sign", "aarch64", "aarch64-ldst-opt", loseSignOfPair},
    {"late-load-reused-across-store", "riscv64", "machine-cse",
     reuseLoadAcrossStore},
    {"late-copy-of-clobbered-source", "x86_64", "machine-cp",
     forwardClobberedSource},
    {"late-unlike-tails-merged", "riscv64", "branch-folder", mergeUnlikeTails},
    {"late-frame-offset-loses-sign", "riscv64", "prologepilog",
     maskFarFrameOffset},
    {"late-spill-slots-shared", "aarch64", "stack-slot-coloring",
     shareNinthSpillSlot},
    {"late-load-sinks-past-store", "x86_64", "machine-sink", sinkLoadPastStore},
    {"late-phi-loses-extension", "riscv64", "riscv-opt-w-instrs",
     trustFirstInputOfPhi},
};

ArrayRef<MachineFault> heldOutMachineFaults() { return Faults; }

} // namespace iselfuzz
