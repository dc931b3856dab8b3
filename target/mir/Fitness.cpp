#include "target/mir/Fitness.h"

#include "support/compat/CodeGen.h"
#include "target/compile/CompileFailure.h"
#include "target/mir/OperandRules.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

namespace iselfuzz {

using Stage = Unfitness::Stage;
using namespace TargetOpcode;

static Stage stageOf(const CompileFailure &Failure) {
  using Kind = CompileFailure::Kind;
  StringRef Pass = Failure.Blamed.Pass;
  if (Failure.What == Kind::Selection || Failure.What == Kind::Unreadable)
    return Stage::All;
  if (Pass == "InstructionSelect")
    return Stage::Selector;
  for (StringRef Part : {"Legalize", "RegBank", "Register Bank", "Localizer",
                         "LoadStoreOpt", "GlobalISel"})
    if (Pass.contains(Part))
      return Stage::GenericPasses;
  return Stage::MachinePasses;
}

bool Unfitness::mayCause(const CompileFailure &Failure) const {
  return stageOf(Failure) >= From;
}

namespace {

class Inspection {
public:
  explicit Inspection(const MachineFunction &MF)
      : MF(MF), MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()),
        Lowering(*MF.getSubtarget().getTargetLowering()),
        Legality(MF.getSubtarget().getLegalizerInfo()) {}

  std::optional<Unfitness> run();

private:
  void note(Stage From, const Twine &Reason) {
    if (!Worst || From < Worst->From)
      Worst = {From, Reason.str()};
  }
  StringRef nameOf(const MachineInstr &MI) const {
    return MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode());
  }
  std::string nameOf(Register Reg) const {
    return formatv("{0}", printReg(Reg, &TRI, 0, &MRI));
  }

  void checkProperties();
  void checkStub();
  void checkDefinitions();
  void checkSuccessors(const MachineBasicBlock &Block);
  void checkLiveIns(const MachineBasicBlock &Block);
  void checkPhysicalRanges(const MachineBasicBlock &Block);
  void checkWhollyLiveIn(const MachineBasicBlock &Block, MCRegister Reg);
  void checkInstruction(const MachineInstr &MI);
  void checkRegister(const MachineInstr &MI, const MachineOperand &Operand);
  bool targetHas(MCRegister Reg) const;
  bool mayClobber(const MachineInstr &MI) const;

  const MachineFunction &MF;
  const MachineRegisterInfo &MRI;
  const TargetRegisterInfo &TRI;
  const TargetLowering &Lowering;
  /// Null if the target has no GlobalISel.
  const LegalizerInfo *Legality;
  std::optional<Unfitness> Worst;
};

} // namespace

void Inspection::checkProperties() {
  if (MF.empty())
    note(Stage::All, "it has no blocks");
  if (hasProperty(MF, MachineProperty::FailedISel))
    note(Stage::All, "it is marked as failed: remove `failedISel: true`");
  if (hasProperty(MF, MachineProperty::Selected))
    note(Stage::All, "its instructions are selected already: take the MIR "
                     "from before instruction-select");
  if (!MRI.isSSA())
    note(Stage::All, "it is not in SSA form: define each register once");
  if (!MRI.tracksLiveness())
    note(Stage::MachinePasses, "it lacks `tracksRegLiveness: true`, and "
                               "`liveins:` for the registers that it reads");
}

/// Frame lowering believes the IR function, whatever the body does.
void Inspection::checkStub() {
  const Function &Stub = MF.getFunction();
  if (Stub.hasFnAttribute(Attribute::Naked))
    note(Stage::MachinePasses, "it gets no frame: remove `naked` from its IR");
  if (Stub.doesNotReturn() && Stub.doesNotThrow() &&
      any_of(MF, std::mem_fn(&MachineBasicBlock::isReturnBlock)))
    note(Stage::MachinePasses, "it returns: remove `noreturn` from its IR");
}

/// The verifier does this only where liveness is tracked.
void Inspection::checkDefinitions() {
  MachineDominatorTree Dominators(const_cast<MachineFunction &>(MF));
  auto Reaches = [&](const MachineInstr &Def, const MachineOperand &Use) {
    const MachineInstr &User = *Use.getParent();
    if (User.isPHI())
      return Dominators.dominates(
          Def.getParent(), User.getOperand(Use.getOperandNo() + 1).getMBB());
    return &Def != &User && Dominators.dominates(&Def, &User);
  };
  for (unsigned Index : seq(MRI.getNumVirtRegs())) {
    Register Reg = Register::index2VirtReg(Index);
    const MachineInstr *Def = MRI.getUniqueVRegDef(Reg);
    for (const MachineOperand &Use : MRI.use_nodbg_operands(Reg))
      if (!Def || !Reaches(*Def, Use))
        note(Stage::All, "it uses " + nameOf(Reg) + " before defining it");
  }
}

/// The verifier cannot follow generic branches.
void Inspection::checkSuccessors(const MachineBasicBlock &Block) {
  SmallPtrSet<const MachineBasicBlock *, 4> Targets;
  for (const MachineInstr &MI : Block.terminators()) {
    if (!MI.isPreISelOpcode() || MI.getOpcode() == G_BRINDIRECT)
      return;
    for (const MachineOperand &Operand : MI.operands()) {
      if (Operand.isMBB())
        Targets.insert(Operand.getMBB());
      if (!Operand.isJTI())
        continue;
      const auto &Table =
          MF.getJumpTableInfo()->getJumpTables()[Operand.getIndex()].MBBs;
      Targets.insert(Table.begin(), Table.end());
    }
  }
  const MachineBasicBlock *Next = Block.getNextNode();
  bool Branches = !Targets.empty();
  if (Branches ? !Block.back().isBarrier() : Block.isSuccessor(Next))
    Targets.insert(Next);
  std::string Reason =
      formatv("the `successors:` of bb.{0} are not the blocks that it goes to",
              Block.getNumber());
  for (const MachineBasicBlock *Target : Targets)
    if (!Block.isSuccessor(Target))
      note(Stage::GenericPasses, Reason);
  for (const MachineBasicBlock *Listed : Block.successors())
    if (!Targets.contains(Listed) && !Listed->isEHPad() &&
        !Listed->isInlineAsmBrIndirectTarget())
      note(Stage::Selector, Reason);
}

void Inspection::checkLiveIns(const MachineBasicBlock &Block) {
  if (Block.isEntryBlock() && !Block.pred_empty())
    note(Stage::MachinePasses,
         "it branches to its first block: add a block before that one");
  if (Block.isEHPad())
    return;
  for (const auto &In : Block.liveins_dbg()) {
    MCRegister Reg = In.PhysReg;
    if (!MRI.isAllocatable(Reg))
      continue;
    if (!Block.isEntryBlock())
      note(Stage::GenericPasses,
           nameOf(Reg) + " is live from one block to another: copy it to a "
                         "virtual register");
    for (MCRegister Part : TRI.subregs(Reg))
      if (Block.isLiveIn(Part) && !MRI.use_empty(Part) && !MRI.use_empty(Reg))
        note(Stage::MachinePasses, "it takes arguments in both " +
                                       nameOf(Part) + " and " + nameOf(Reg) +
                                       ", which overlap");
  }
}

/// Whether \p MI may become a call, or an instruction with fixed registers.
bool Inspection::mayClobber(const MachineInstr &MI) const {
  // Call lowering puts these among its copies, or they are as simple.
  if (!isPreISelGenericOpcode(MI.getOpcode()) ||
      isa<GMergeLikeInstr, GUnmerge, GLoadStore, GIntrinsic>(MI) ||
      is_contained(
          {G_ANYEXT,     G_SEXT,        G_ZEXT,          G_TRUNC,
           G_SEXT_INREG, G_BITCAST,     G_PTRTOINT,      G_INTTOPTR,
           G_FPEXT,      G_FPTRUNC,     G_IMPLICIT_DEF,  G_CONSTANT,
           G_FCONSTANT,  G_FRAME_INDEX, G_GLOBAL_VALUE,  G_PTR_ADD,
           G_EXTRACT,    G_INSERT,      G_FREEZE,        G_BUILD_VECTOR_TRUNC,
           G_ADD,        G_SUB,         G_AND,           G_OR,
           G_XOR,        G_ICMP,        G_SELECT,        G_BR,
           G_BRCOND,     G_PHI,         G_ADDRSPACE_CAST},
          MI.getOpcode()))
    return false;
  // The shifts, multiplications and divisions of x86 have fixed registers.
  return MF.getTarget().getTargetTriple().isX86() ||
         (Legality && !Legality->isLegal(MI, MRI));
}

/// No pass saves a physical register around the code that it adds.
void Inspection::checkPhysicalRanges(const MachineBasicBlock &Block) {
  SmallVector<Register> Live;
  for (const MachineInstr &MI : reverse(Block)) {
    erase_if(Live,
             [&](Register Reg) { return MI.modifiesRegister(Reg, &TRI); });
    if (!Live.empty() && mayClobber(MI))
      note(Stage::GenericPasses,
           nameOf(Live.back()) + " is live across " + nameOf(MI) +
               ", which may overwrite it: copy arguments first, and results "
               "last");
    for (const MachineOperand &Use : MI.all_uses())
      if (Register Reg = Use.getReg(); Reg.isPhysical() &&
                                       MRI.isAllocatable(Reg) &&
                                       (MI.isCopy() || !MRI.def_empty(Reg)))
        Live.push_back(Reg);
  }
  for (Register Reg : Live)
    checkWhollyLiveIn(Block, Reg);
}

/// The verifier is content if any part of \p Reg is listed.
void Inspection::checkWhollyLiveIn(const MachineBasicBlock &Block,
                                   MCRegister Reg) {
  for (auto Unit : TRI.regunits(Reg))
    if (none_of(Block.liveins_dbg(), [&](const auto &In) {
          return TRI.hasRegUnit(In.PhysReg, Unit);
        }))
      note(Stage::MachinePasses,
           "it reads all of " + nameOf(Reg) + ": add that to `liveins:`");
}

/// Whether \p Reg, or a register that it is part of, can hold a legal type.
bool Inspection::targetHas(MCRegister Reg) const {
  for (MCRegister Whole : TRI.superregs_inclusive(Reg))
    for (const TargetRegisterClass *Class : registerClasses(TRI)) {
      if (!Class->contains(Whole))
        continue;
      for (auto Ty = TRI.legalclasstypes_begin(*Class); *Ty != MVT::Other; ++Ty)
        if (*Ty == MVT::Untyped ? Whole == Reg : Lowering.isTypeLegal(MVT(*Ty)))
          return true;
    }
  return false;
}

void Inspection::checkRegister(const MachineInstr &MI,
                               const MachineOperand &Operand) {
  Register Reg = Operand.getReg();
  bool IsGeneric = MI.isPreISelOpcode() || MI.isCopy() || MI.isPHI();
  if (Operand.isUse() && Operand.isUndef() && (IsGeneric || MI.isReturn()))
    note(Stage::MachinePasses,
         "it reads `undef " + nameOf(Reg) + "`: use G_IMPLICIT_DEF");
  if (Reg.isPhysical()) {
    if (MI.isCopy() && !MRI.isReserved(Reg) && !targetHas(Reg))
      note(Stage::All,
           "the target's features lack " + nameOf(Reg) + ": add them");
    return;
  }
  if (!Reg)
    return;
  if (MRI.getType(Reg).isScalableVector() &&
      !Lowering.isTypeLegal(MVT::nxv4i32))
    note(Stage::All, "the target's features lack scalable vectors: add them");
  if (Operand.isImplicit() && !MRI.getRegClassOrNull(Reg))
    note(Stage::Selector, nameOf(Reg) + " is an implicit operand of " +
                              nameOf(MI) + ": copy it to a physical register");
}

void Inspection::checkInstruction(const MachineInstr &MI) {
  if (MI.isNonListDebugValue() && MI.getNumOperands() != 4)
    note(Stage::GenericPasses, "its DBG_VALUE needs four operands");
  if (MI.isDebugInstr())
    return;
  if (StringRef Need = unmetOperandRule(MI); !Need.empty())
    return note(Stage::All, "its " + nameOf(MI) + " needs " + Need);
  for (const MachineOperand &Operand : MI.operands())
    if (Operand.isReg())
      checkRegister(MI, Operand);
  if (Legality && hasProperty(MF, MachineProperty::Legalized) &&
      isPreISelGenericOpcode(MI.getOpcode()) && !isa<GIntrinsic>(MI) &&
      !Legality->isLegalOrCustom(MI, MRI))
    note(Stage::All, "its " + nameOf(MI) +
                         " is not legal for the target's features: remove "
                         "`legalized: true`, or add the features");
  if (MI.isCopy() && MI.getOperand(0).getReg().isPhysical() &&
      &MI == &MI.getParent()->back() && MI.getParent()->succ_empty())
    note(Stage::MachinePasses, "it has no return instruction");
}

std::optional<Unfitness> Inspection::run() {
  checkProperties();
  if (Worst && Worst->From == Stage::All)
    return Worst;
  checkStub();
  if (!MRI.tracksLiveness())
    checkDefinitions();
  for (const MachineBasicBlock &Block : MF) {
    for (const MachineInstr &MI : Block)
      checkInstruction(MI);
    checkSuccessors(Block);
    checkLiveIns(Block);
    checkPhysicalRanges(Block);
  }
  return Worst;
}

std::optional<Unfitness> findUnfitness(const MachineFunction &MF) {
  return Inspection(MF).run();
}

} // namespace iselfuzz
