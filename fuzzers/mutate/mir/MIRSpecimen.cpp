#include "fuzzers/mutate/mir/MIRSpecimen.h"

#include <algorithm>

namespace iselfuzz {

using namespace TargetOpcode;

MIRSpecimen::MIRSpecimen(MachineFunction &MF, const MIRSpecimen *Donor,
                         MIRTarget &Target, unsigned LLVMVersion, Random &Rng)
    : MF(MF), MRI(MF.getRegInfo()), B(MF), Donor(Donor), Target(Target),
      LLVMVersion(std::min<unsigned>(LLVMVersion, LLVM_VERSION_MAJOR)),
      Rng(Rng) {
  // A loop must end, and a jump table needs its range check.
  for (const MachineBasicBlock &Block : MF)
    BranchesMatter |= MF.getJumpTableInfo() ||
                      any_of(Block.successors(), [&](const auto *Next) {
                        return Next->getNumber() <= Block.getNumber();
                      });
  survey();
}

//===-- What may change -----------------------------------------------------//

unsigned MIRSpecimen::size() const {
  unsigned Operations = 0, Artifacts = 0;
  for (const MachineInstr *MI : instructionsOf(MF))
    ++(isArtifact(*MI) ? Artifacts : Operations);
  return Operations + Artifacts / 3;
}

bool MIRSpecimen::isNumber(Register Reg) const {
  LLT Ty = typeOf(Reg);
  return Ty.isValid() && !Ty.isPointerOrPointerVector() &&
         !Ty.isScalableVector() &&
         std::max(lanesOf(Ty), widthOf(Ty)) <= MaxTypeBits &&
         !MRI.getRegClassOrRegBank(Reg) && !MRI.def_empty(Reg);
}

bool MIRSpecimen::areNumbers(ArrayRef<Register> Registers) const {
  return all_of(Registers, [&](Register Reg) { return isNumber(Reg); });
}

bool MIRSpecimen::isPinned(const MachineInstr &MI) const {
  return any_of(resultsOf(MI), [&](Register Result) {
    return Pinned.contains(Result) || typeOf(Result).isPointerOrPointerVector();
  });
}

bool MIRSpecimen::isConstrained(const MachineOperand &Operand) const {
  using enum TypeRule;
  const MachineInstr &MI = *Operand.getParent();
  TypeRule Typing = ruleOf(MI);
  bool IsFirst = positionOf(Operand) == 0;
  bool IsLast = Operand.getOperandNo() + 1 == MI.getNumExplicitOperands();
  if (Typing == Store || Typing == IndexedStore)
    return !IsFirst;
  if (is_contained({AtomicInteger, AtomicFloat, CompareExchange}, Typing))
    return IsFirst;
  // A mask makes good whatever it is given.
  if (isPinned(MI))
    return MI.getOpcode() != G_AND || IsLast;
  if (is_contained({Shift, Divide, FixedPoint, BitField}, Typing))
    return !IsFirst;
  if (Typing == ExtractElement || Typing == InsertElement)
    return IsLast;
  if (Typing == Select)
    return IsFirst && widthOf(typeOf(Operand.getReg())) != 1;
  if (MI.getOpcode() == G_BRCOND)
    return BranchesMatter || typeOf(Operand.getReg()) != LLT::scalar(1);
  return !MI.memoperands_empty() || Typing == Assert || Typing == JumpTable ||
         (Typing == None && !MI.isCopy() && MI.getOpcode() != G_INTRINSIC);
}

void MIRSpecimen::survey() {
  Pinned.clear();
  std::vector<MachineInstr *> All = instructionsOf(MF);
  for (bool Grown = true; std::exchange(Grown, false);)
    for (const MachineInstr *MI : reverse(All))
      for (const MachineOperand &Operand : MI->explicit_uses())
        if (Operand.isReg() && Operand.getReg().isVirtual() &&
            isConstrained(Operand))
          Grown |= Pinned.insert(Operand.getReg()).second;
}

/// Any generic instruction may become a library call, so none may come between
/// a physical register's copy and the entry, call or return that it belongs to.
static void keepCopiesAtBoundaries(MachineBasicBlock &Block) {
  auto IsBoundary = [](const MachineInstr *MI) {
    return MI->isPHI() || MI->isTerminator() ||
           (!MI->isPreISelOpcode() && !MI->isCopy());
  };
  auto Rank = [](const MachineInstr *MI) {
    if (copiesIn(*MI))
      return 0;
    return MI->isCopy() && MI->getOperand(0).getReg().isPhysical() ? 2 : 1;
  };
  auto All = to_vector(make_pointer_range(Block));
  for (auto *First = All.begin(); First != All.end();) {
    auto *Last = std::find_if(First, All.end(), IsBoundary);
    std::ranges::stable_sort(First, Last, {}, Rank);
    First = std::find_if_not(Last, All.end(), IsBoundary);
  }
  for (MachineInstr *MI : All)
    Block.splice(Block.end(), &Block, MI);
}

bool MIRSpecimen::commit() {
  eraseDeadCode(MF);
  for_each(MF, keepCopiesAtBoundaries);
  survey();
  return true;
}

bool MIRSpecimen::mayChange(const MachineInstr &MI) const {
  return MI.isPreISelOpcode() && MI.getNumExplicitDefs() &&
         areNumbers(resultsOf(MI)) && !isPinned(MI);
}

bool MIRSpecimen::isFree(const MachineOperand &Operand) const {
  return isNumber(Operand.getReg()) && !Operand.getParent()->isPHI() &&
         !isConstrained(Operand);
}

//===-- Picking -------------------------------------------------------------//

MachineInstr *
MIRSpecimen::pickInstruction(function_ref<bool(MachineInstr &)> Wanted) {
  std::vector<MachineInstr *> Choices = instructionsOf(MF);
  erase_if(Choices, [&](MachineInstr *MI) { return !Wanted(*MI); });
  if (Choices.empty())
    return nullptr;
  MachineInstr *Picked = Rng.pick(Choices);
  B.setInstr(*Picked);
  return Picked;
}

/// The instruction comes first, or long lists of lanes would get most edits.
MachineOperand *
MIRSpecimen::pickOperand(function_ref<bool(MachineOperand &)> Wanted) {
  auto WantedOf = [&](MachineInstr &MI) {
    SmallVector<MachineOperand *> Operands;
    for (MachineOperand &Operand : MI.explicit_uses())
      if (Operand.isReg() && Wanted(Operand))
        Operands.push_back(&Operand);
    return Operands;
  };
  MachineInstr *User =
      pickInstruction([&](MachineInstr &MI) { return !WantedOf(MI).empty(); });
  return User ? Rng.pick(WantedOf(*User)) : nullptr;
}

MachineOperand *MIRSpecimen::pickFreeOperand(LLT Preferred) {
  if (Preferred.isValid())
    if (MachineOperand *Fitting = pickOperand([&](MachineOperand &Operand) {
          return typeOf(Operand.getReg()) == Preferred && isFree(Operand);
        }))
      return Fitting;
  return pickOperand([&](MachineOperand &Operand) { return isFree(Operand); });
}

SmallVector<Register> MIRSpecimen::knownNumbers(LLT Ty) {
  SmallVector<Register> Known;
  auto Gather = [&](const MachineInstr &MI) {
    for (Register Result : resultsOf(MI))
      if (isNumber(Result) && !isConstant(MI) &&
          (!Ty.isValid() || typeOf(Result) == Ty))
        Known.push_back(Result);
  };
  if (!B.getMBB().isEntryBlock())
    for_each(MF.front(), Gather);
  std::for_each(B.getMBB().begin(), B.getInsertPt(), Gather);
  return Known;
}

//===-- Building ------------------------------------------------------------//

Register MIRSpecimen::coerce(Register Number, LLT Ty) {
  // Or conversions of conversions would pile up over the generations.
  while (typeOf(Number) != Ty && Rng.chance(0.85)) {
    const MachineInstr &MI = *MRI.getVRegDef(Number);
    SmallVector<Register> Sources = sourcesOf(MI);
    if (!isArtifact(MI) || MI.getNumExplicitDefs() != 1 || Sources.empty() ||
        !all_equal(Sources) || !isNumber(Sources[0]))
      break;
    Number = Sources[0];
  }
  return convert(Number, Ty);
}

Register MIRSpecimen::convert(Register Number, LLT Ty) {
  LLT From = typeOf(Number);
  if (From == Ty)
    return Number;
  if (lanesOf(From) == lanesOf(Ty))
    return B.buildExtOrTrunc(Rng.pick({G_ZEXT, G_SEXT}), Ty, Number).getReg(0);
  if (bitsOf(From) == bitsOf(Ty))
    return B.buildBitcast(Ty, Number).getReg(0);
  if (!From.isVector())
    return B.buildSplatBuildVector(Ty, convert(Number, Ty.getScalarType()))
        .getReg(0);

  SmallVector<Register> Lanes,
      Pieces = resultsOf(*B.buildUnmerge(From.getScalarType(), Number));
  if (!Ty.isVector())
    return convert(Rng.pick(Pieces), Ty);
  for (unsigned Lane : seq(lanesOf(Ty)))
    Lanes.push_back(Pieces[Lane % Pieces.size()]);
  return convert(
      B.buildBuildVector(withWidth(Ty, widthOf(From)), Lanes).getReg(0), Ty);
}

} // namespace iselfuzz
