#include "target/profile/ProgramFilter.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"

namespace iselfuzz {

using namespace TargetOpcode;

ProgramFilter::ProgramFilter(const ProgramLimits &Limits)
    : MaxIntegerWidth(Limits.MaxIntegerWidth),
      MaxParameters(Limits.MaxParameters),
      IsLimited(Limits != ProgramLimits()) {
  for (const std::string &Word : Limits.LeaveOut)
    (vocabulary::namesType(Word) ? Types : Operations).LeftOut.insert(Word);
  for (const std::string &Word : Limits.Only)
    if (!vocabulary::namesType(Word))
      Operations.Only.insert(Word);
    else if (Types.Only.insert(Word).second)
      NamedTypes.push_back(Word);
}

Error ProgramFilter::checkWord(StringRef Word, bool InOnly) {
  const StringRef Indispensable[] = {"ptr", "integers", "ret",
                                     opcodeNames()[G_CONSTANT]};
  if (!InOnly && is_contained(Indispensable, Word))
    return createStringError("no program can do without '" + Word + "'");
  if (vocabulary::namesType(Word) || vocabulary::namesOperation(Word) ||
      (!InOnly && Word == "mir"))
    return Error::success();
  std::string Hint = vocabulary::nearestWord(Word).str();
  return createStringError(
      "'" + Word + "' is no type, operation or group" +
      (Hint.empty() ? "" : "; did you mean '" + Hint + "'?"));
}

bool ProgramFilter::Choice::has(const Names &Thing, bool IsImplied) const {
  IsImplied |= is_contained({"i1", "ptr", "ret"}, Thing.front());
  return none_of(Thing,
                 [&](StringRef Word) { return LeftOut.contains(Word); }) &&
         (Only.empty() || IsImplied ||
          any_of(Thing, [&](StringRef Word) { return Only.contains(Word); }));
}

bool ProgramFilter::mayHold(StringRef Word) const {
  if (Types.LeftOut.contains(Word) || Operations.LeftOut.contains(Word))
    return false;
  if (vocabulary::namesType(Word)) {
    LLVMContext Context;
    if (Type *Ty = vocabulary::typeNamed(Word, Context))
      return has(Ty);
    return Word == "floats" ? hasFloats()
                            : !Word.ends_with("vectors") || hasVectors();
  }
  bool IsCatalogued = false;
  for (const Operation &Op : operations()) {
    Names Words = Op.Generic ? vocabulary::ofOperation(Op.Generic)
                             : vocabulary::ofOperation(Op.IR);
    if (!is_contained(Words, Word))
      continue;
    if (Op.Generic ? hasOpcode(Op.Generic) : hasOperation(Op.IR))
      return true;
    IsCatalogued = true;
  }
  return !IsCatalogued && Operations.has(Word.starts_with("llvm.")
                                             ? Names{Word.str(), "intrinsics"}
                                             : Names{Word.str()});
}

//===-- Types ---------------------------------------------------------------//

/// \p Lanes is 0 for a scalar. A vector that is named needs no more, and one of
/// a group needs its lanes too.
bool ProgramFilter::has(const Names &Lane, unsigned Lanes) const {
  if (Lanes == 0)
    return Types.has(Lane);
  Names Vector = vocabulary::ofVector(Lane, Lanes);
  return Types.has(Vector) &&
         (Types.Only.contains(Vector.front()) || Types.has(Lane));
}

bool ProgramFilter::hasInteger(unsigned Width) const {
  return !IsLimited ||
         (!isTooWide(Width) && Types.has(vocabulary::ofInteger(Width)));
}

bool ProgramFilter::hasFloats() const {
  if (Types.LeftOut.contains("floats"))
    return false;
  return Types.Only.empty() || any_of(NamedTypes, [](StringRef Word) {
           return Word.contains('f') || Word == "double";
         });
}

bool ProgramFilter::hasVectors() const {
  if (Types.LeftOut.contains("vectors"))
    return false;
  return Types.Only.empty() ||
         any_of(NamedTypes, [](StringRef Word) { return Word.contains('v'); });
}

bool ProgramFilter::has(Type *Ty) const {
  if (!IsLimited)
    return true;
  Type *Lane = Ty->getScalarType();
  Names Words = vocabulary::ofScalar(Lane);
  if (Words.empty())
    return true;
  if (Lane->isIntegerTy() && isTooWide(Lane->getIntegerBitWidth()))
    return false;
  if (auto *Vector = dyn_cast<VectorType>(Ty))
    return has(Words, Vector->getElementCount().getKnownMinValue());
  return Types.has(Words) &&
         all_of(Ty->subtypes(), [&](Type *Member) { return has(Member); });
}

static unsigned lanesOrZero(LLT Ty) {
  return Ty.isVector() ? Ty.getElementCount().getKnownMinValue() : 0;
}

bool ProgramFilter::hasAsFloat(LLT Ty) const {
  Names Lane = vocabulary::ofFloat(Ty.getScalarSizeInBits());
  return !Lane.empty() && has(Lane, lanesOrZero(Ty));
}

bool ProgramFilter::has(LLT Ty) const {
  if (!IsLimited || !Ty.isValid())
    return true;
  if (Ty.getScalarType().isPointer())
    return has({"ptr"}, lanesOrZero(Ty));
  unsigned Width = Ty.getScalarSizeInBits();
  return !isTooWide(Width) &&
         has(vocabulary::ofInteger(Width), lanesOrZero(Ty));
}

SmallVector<Type *> ProgramFilter::namedTypes(LLVMContext &Context) const {
  SmallVector<Type *> Named;
  for (StringRef Word : NamedTypes)
    if (Type *Ty = vocabulary::typeNamed(Word, Context); Ty && has(Ty))
      Named.push_back(Ty);
  return Named;
}

//===-- Operations ----------------------------------------------------------//

bool ProgramFilter::hasOperation(IROpcode Opcode) const {
  return !IsLimited || Operations.has(vocabulary::ofOperation(Opcode));
}

bool ProgramFilter::hasOpcode(unsigned GenericOpcode) const {
  static constexpr unsigned Implied[] = {
      G_ANYEXT,   G_ASSERT_SEXT,   G_ASSERT_ZEXT,  G_BUILD_VECTOR,
      G_CONSTANT, G_FCONSTANT,     G_IMPLICIT_DEF, G_MERGE_VALUES,
      G_PTR_ADD,  G_UNMERGE_VALUES};
  return !IsLimited || Operations.has(vocabulary::ofOperation(GenericOpcode),
                                      is_contained(Implied, GenericOpcode));
}

bool ProgramFilter::hasFamily(Family::Set Members) const {
  return Operations.has({vocabulary::ofFamily(Members).str()});
}

bool ProgramFilter::has(unsigned Opcode, LLT Main, LLT Other) const {
  if (!IsLimited)
    return true;
  using enum TypeRule;
  const Operation &Op = operationOf(Opcode);
  bool MainIsFloat =
      Op.usesFloats() && Op.Rule != IntegerToFloat && !Main.isPointer();
  bool OtherIsFloat =
      Op.usesFloats() &&
      (!MainIsFloat || Other == Main ||
       is_contained({FloatExtend, FloatTruncate, CopySign}, Op.Rule));
  bool OnlyMoves = is_contained({Load, Store, Phi, Select}, Op.Rule);
  auto Has = [&](LLT Ty, bool IsFloat) {
    if (!Ty.isValid())
      return true;
    return IsFloat ? hasAsFloat(Ty) : has(Ty) || (OnlyMoves && hasAsFloat(Ty));
  };
  return Has(Main, MainIsFloat) && Has(Other, OtherIsFloat) &&
         hasOpcode(Opcode);
}

std::string ProgramFilter::excess(const Instruction &I) const {
  if (!IsLimited)
    return {};
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  SmallVector<Family::Set> Needs;
  if (I.isAtomic() && isa<LoadInst, StoreInst>(I))
    Needs.push_back(Family::Atomic);
  if (const auto *Slot = dyn_cast<AllocaInst>(&I);
      Slot && !Slot->isStaticAlloca())
    Needs.push_back(Family::DynamicAlloca);
  if (!has(I.getType()))
    return llvm::to_string(*I.getType());
  // These constants are no values in the machine: lane numbers and the like.
  bool HasImmediates =
      isa<AllocaInst, GetElementPtrInst, ExtractElementInst>(I);
  for (const Use &Operand : I.operands()) {
    if (isa<GlobalVariable>(Operand->stripInBoundsConstantOffsets()))
      Needs.push_back(Family::Global);
    unsigned Index = Operand.getOperandNo();
    bool IsImmediate =
        isa<ConstantInt>(Operand) &&
        (HasImmediates || (isa<InsertElementInst>(I) && Index == 2) ||
         (Call && Call->paramHasAttr(Index, Attribute::ImmArg)));
    if (!IsImmediate && !has(Operand->getType()))
      return llvm::to_string(*Operand->getType());
  }
  if (!hasOperation(IROpcode(I)))
    return IROpcode(I).name().str();
  for (Family::Set Need : Needs)
    if (!hasFamily(Need))
      return vocabulary::ofFamily(Need).str();
  return {};
}

std::string ProgramFilter::excess(const Module &M) const {
  if (!IsLimited)
    return {};
  for (const Function &F : M) {
    if (F.isIntrinsic())
      continue;
    if (MaxParameters && F.arg_size() > MaxParameters)
      return std::to_string(F.arg_size()) + " parameters";
    for (Type *Passed : F.getFunctionType()->subtypes())
      if (!has(Passed))
        return llvm::to_string(*Passed);
    for (const Instruction &I : instructions(F))
      if (std::string What = excess(I); !What.empty())
        return What;
  }
  return {};
}

std::string ProgramFilter::excess(const MachineFunction &MF) const {
  if (!IsLimited)
    return {};
  if (std::string What = excess(*MF.getFunction().getParent()); !What.empty())
    return What;
  const MachineRegisterInfo &Registers = MF.getRegInfo();
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (MI.isCall() && !hasOperation(Instruction::Call))
        return "call";
      if (!MI.isPreISelOpcode())
        continue;
      if (any_of(MI.memoperands(), std::mem_fn(&MachineMemOperand::isAtomic)) &&
          operationOf(MI.getOpcode()).isIn(Family::Access) &&
          !hasFamily(Family::Atomic))
        return "atomics";
      LLT Result, First;
      for (const MachineOperand &Operand : reverse(MI.explicit_operands())) {
        LLT Ty = Operand.isReg() ? Registers.getType(Operand.getReg()) : LLT();
        if (!hasInAnyForm(Ty))
          return llvm::to_string(Ty);
        if (Ty.isValid())
          (Operand.isDef() ? Result : First) = Ty;
      }
      if (!has(MI.getOpcode(), First.isValid() ? First : Result, Result))
        return MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode()).str();
    }
  return {};
}

} // namespace iselfuzz
