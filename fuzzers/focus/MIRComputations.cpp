#include "fuzzers/focus/Computations.h"
#include "target/edit/MIREdits.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace iselfuzz {

using namespace TargetOpcode;
using vocabulary::Names;
using InstructionSet = SmallPtrSet<const MachineInstr *, 32>;

Names wordsFor(LLT Ty, bool AsFloat) {
  Names Words = Ty.isPointerOrPointerVector() ? Names{"ptr"}
                : AsFloat && canBeFloat(Ty)
                    ? vocabulary::ofFloat(widthOf(Ty))
                    : vocabulary::ofInteger(widthOf(Ty));
  if (Ty.isVector())
    append_range(Words, drop_begin(vocabulary::ofVector(Words, lanesOf(Ty)),
                                   Ty.isScalableVector()));
  return Words;
}

static bool holdsFloats(const Operation &Op, const MachineOperand &Operand) {
  using enum TypeRule;
  if (Op.Rule == IntegerToFloat)
    return Operand.isDef();
  if (is_contained({FloatToInteger, FloatToLong, FloatCompare, FloatClass},
                   Op.Rule))
    return Operand.isUse();
  if (Op.Rule == FloatScale || Op.Rule == FloatSplit)
    return Operand.getOperandNo() != (Op.Rule == FloatScale ? 2 : 1);
  return Op.usesFloats();
}

static Computation describe(const MachineInstr &MI) {
  if (MI.isCall())
    return {"call", kindName(false, false, false),
            vocabulary::ofOperation(IROpcode(Instruction::Call))};
  const Operation &Op = operationOf(MI.getOpcode());
  Computation Made{.Operation = opcodeNames()[MI.getOpcode()].str(),
                   .Words = vocabulary::ofOperation(MI.getOpcode())};
  Made.Words.push_back(Made.Operation);
  if (Op.isIn(Family::Access) &&
      any_of(MI.memoperands(), std::mem_fn(&MachineMemOperand::isAtomic))) {
    Made.Operation = MI.mayStore() ? "atomic store" : "atomic load";
    Made.Words.emplace_back(vocabulary::ofFamily(Family::Atomic));
  }
  bool IsVector = false, IsScalable = false;
  for (const MachineOperand &Operand : MI.explicit_operands()) {
    if (Operand.isIntrinsicID()) {
      Made.Operation = Intrinsic::getBaseName(Operand.getIntrinsicID());
      Made.Words.append({Made.Operation, "intrinsics"});
    }
    if (!Operand.isReg())
      continue;
    if (LLT Ty = MI.getMF()->getRegInfo().getType(Operand.getReg());
        Ty.isValid()) {
      append_range(Made.Words, wordsFor(Ty, holdsFloats(Op, Operand)));
      IsVector |= Ty.isVector();
      IsScalable |= Ty.isScalableVector();
    }
  }
  Made.Kind = kindName(Op.usesFloats(), IsVector, IsScalable);
  return Made;
}

/// The instructions whose results \p MI reads.
static SmallVector<const MachineInstr *> inputsOf(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  SmallVector<const MachineInstr *> Inputs;
  for (const MachineOperand &Operand : MI.all_uses()) {
    Register Reg = Operand.getReg();
    bool IsRead = MI.getOpcode() != G_SHUFFLE_VECTOR ||
                  any_of(MI.getOperand(3).getShuffleMask(), [&](int Lane) {
                    return Lane >= 0 && Lane / lanesOf(MRI.getType(Reg)) + 1 ==
                                            Operand.getOperandNo();
                  });
    if (IsRead && Reg.isVirtual())
      append_range(Inputs, make_pointer_range(MRI.def_instructions(Reg)));
  }
  return Inputs;
}

static bool onlyComputes(const MachineInstr &MI) {
  return isPure(MI) || (MI.isCopy() && !copiesOut(MI));
}

/// Whether \p MI depends on nothing but what is \p Fixed, or does arithmetic on
/// an undefined value.
static bool isFolded(const MachineInstr &MI, const InstructionSet &Fixed) {
  SmallVector<const MachineInstr *> Inputs = inputsOf(MI);
  const Operation &Op = operationOf(MI.getOpcode());
  if (isConstant(MI) || MI.getOpcode() == G_IMPLICIT_DEF)
    return true;
  if (!onlyComputes(MI) || MI.mayLoad() || MI.isPHI() || copiesIn(MI) ||
      (Op.Rule == TypeRule::None && (!MI.isCopy() || Inputs.empty())))
    return false;
  bool IsArithmetic =
      (Op.Rule >= TypeRule::Integer && Op.Rule < TypeRule::Select) ||
      Op.usesFloats();
  return all_of(Inputs, [&](auto *Input) { return Fixed.contains(Input); }) ||
         (IsArithmetic && any_of(Inputs, [](const MachineInstr *Input) {
            return Input->getOpcode() == G_IMPLICIT_DEF;
          }));
}

/// The effects of \p MF, and all that they depend on but through \p Fixed.
static InstructionSet neededIn(const MachineFunction &MF,
                               const InstructionSet &Fixed) {
  SmallVector<const MachineInstr *, 32> Pending;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      if (!onlyComputes(MI))
        Pending.push_back(&MI);
  InstructionSet Needed;
  while (!Pending.empty())
    if (const MachineInstr *MI = Pending.pop_back_val();
        Needed.insert(MI).second && !Fixed.contains(MI))
      append_range(Pending, inputsOf(*MI));
  return Needed;
}

std::vector<Computation> computationsOf(const MachineFunction &MF) {
  InstructionSet Fixed;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      if (isFolded(MI, Fixed))
        Fixed.insert(&MI);
  InstructionSet Written = neededIn(MF, {}), Left = neededIn(MF, Fixed);
  std::vector<Computation> Computed;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      if (Written.contains(&MI) &&
          (MI.isCall() ||
           (MI.isPreISelOpcode() && MI.getOpcode() < opcodeNames().size())))
        Computed.emplace_back(describe(MI)).IsLive =
            Left.contains(&MI) &&
            (!Fixed.contains(&MI) || sourcesOf(MI).empty());
  return Computed;
}

} // namespace iselfuzz
