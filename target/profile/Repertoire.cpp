#include "target/profile/Repertoire.h"

#include "target/profile/Vocabulary.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

/// No program can be made without these.
static constexpr StringLiteral Indispensable[] = {"ptr", "integers", "ret",
                                                  "G_CONSTANT"};
/// These glue the others together, so `only` need not name them.
static constexpr StringLiteral Implied[] = {"i1",
                                            "ptr",
                                            "ret",
                                            "G_ANYEXT",
                                            "G_ASSERT_SEXT",
                                            "G_ASSERT_ZEXT",
                                            "G_BUILD_VECTOR",
                                            "G_CONSTANT",
                                            "G_FCONSTANT",
                                            "G_IMPLICIT_DEF",
                                            "G_MERGE_VALUES",
                                            "G_PTR_ADD",
                                            "G_UNMERGE_VALUES"};

Repertoire::Repertoire(const ProgramLimits &Limits)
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

Error Repertoire::checkWord(StringRef Word, bool InOnly) {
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

bool Repertoire::Choice::has(const Names &Thing) const {
  return none_of(Thing,
                 [&](StringRef Word) { return LeftOut.contains(Word); }) &&
         (Only.empty() || is_contained(Implied, Thing.front()) ||
          any_of(Thing, [&](StringRef Word) { return Only.contains(Word); }));
}

//===-- Types ---------------------------------------------------------------//

/// \p Lanes is 0 for a scalar. A vector that is named needs no more, and one of
/// a group needs its lanes too.
bool Repertoire::has(const Names &Lane, unsigned Lanes) const {
  if (Lanes == 0)
    return Types.has(Lane);
  Names Vector = vocabulary::ofVector(Lane, Lanes);
  return Types.has(Vector) &&
         (Types.Only.contains(Vector.front()) || Types.has(Lane));
}

bool Repertoire::hasInteger(unsigned Width) const {
  return !IsLimited ||
         (!isTooWide(Width) && Types.has(vocabulary::ofInteger(Width)));
}

bool Repertoire::hasFloats() const {
  if (Types.LeftOut.contains("floats"))
    return false;
  return Types.Only.empty() || any_of(NamedTypes, [](StringRef Word) {
           return Word.contains('f') || Word == "double";
         });
}

bool Repertoire::hasVectors() const {
  if (Types.LeftOut.contains("vectors"))
    return false;
  return Types.Only.empty() ||
         any_of(NamedTypes, [](StringRef Word) { return Word.contains('v'); });
}

bool Repertoire::has(Type *Ty) const {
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

bool Repertoire::hasAsFloat(LLT Ty) const {
  Names Lane = vocabulary::ofFloat(Ty.getScalarSizeInBits());
  return !Lane.empty() && has(Lane, lanesOrZero(Ty));
}

bool Repertoire::has(LLT Ty) const {
  if (!IsLimited || !Ty.isValid())
    return true;
  if (Ty.getScalarType().isPointer())
    return has({"ptr"}, lanesOrZero(Ty));
  unsigned Width = Ty.getScalarSizeInBits();
  return !isTooWide(Width) &&
         has(vocabulary::ofInteger(Width), lanesOrZero(Ty));
}

SmallVector<Type *> Repertoire::namedTypes(LLVMContext &Context) const {
  SmallVector<Type *> Named;
  for (StringRef Word : NamedTypes)
    if (Type *Ty = vocabulary::typeNamed(Word, Context); Ty && has(Ty))
      Named.push_back(Ty);
  return Named;
}

//===-- Operations ----------------------------------------------------------//

bool Repertoire::hasOperation(StringRef Name) const {
  return (Operations.LeftOut.empty() && Operations.Only.empty()) ||
         Operations.has(vocabulary::ofOperation(Name));
}

bool Repertoire::has(StringRef Opcode, LLT Main, LLT Other) const {
  if (!IsLimited)
    return true;
  bool MainIsFloat = vocabulary::isFloatOpcode(Opcode), OtherIsFloat = false;
  if (MainIsFloat) {
    bool FromFloat = !Opcode.ends_with("ITOFP") && !Main.isPointer();
    OtherIsFloat = !FromFloat || Other == Main ||
                   is_contained<StringRef>(
                       {"G_FPEXT", "G_FPTRUNC", "G_FCOPYSIGN"}, Opcode);
    MainIsFloat = FromFloat;
  }
  bool OnlyMoves = is_contained<StringRef>(
      {"G_LOAD", "G_STORE", "G_PHI", "G_SELECT"}, Opcode);
  auto Has = [&](LLT Ty, bool IsFloat) {
    if (!Ty.isValid())
      return true;
    return IsFloat ? hasAsFloat(Ty) : has(Ty) || (OnlyMoves && hasAsFloat(Ty));
  };
  return Has(Main, MainIsFloat) && Has(Other, OtherIsFloat) &&
         hasOperation(Opcode);
}

template <typename T> static std::string printed(const T &Thing) {
  std::string Text;
  raw_string_ostream(Text) << Thing;
  return Text;
}

std::string Repertoire::excess(const Instruction &I) const {
  if (!IsLimited)
    return {};
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  SmallVector<StringRef, 4> Needs{
      Call ? Intrinsic::getBaseName(Call->getIntrinsicID())
           : I.getOpcodeName()};
  if (I.isAtomic() && isa<LoadInst, StoreInst>(I))
    Needs.push_back("atomics");
  if (const auto *Slot = dyn_cast<AllocaInst>(&I);
      Slot && !Slot->isStaticAlloca())
    Needs.push_back("dynamic-alloca");
  if (!has(I.getType()))
    return printed(*I.getType());
  // These constants are no values in the machine: lane numbers and the like.
  bool HasImmediates =
      isa<AllocaInst, GetElementPtrInst, ExtractElementInst>(I);
  for (const Use &Operand : I.operands()) {
    if (isa<GlobalVariable>(Operand->stripInBoundsConstantOffsets()))
      Needs.push_back("globals");
    unsigned Index = Operand.getOperandNo();
    bool IsImmediate =
        isa<ConstantInt>(Operand) &&
        (HasImmediates || (isa<InsertElementInst>(I) && Index == 2) ||
         (Call && Call->paramHasAttr(Index, Attribute::ImmArg)));
    if (!IsImmediate && !has(Operand->getType()))
      return printed(*Operand->getType());
  }
  for (StringRef Need : Needs)
    if (!hasOperation(Need))
      return Need.str();
  return {};
}

std::string Repertoire::excess(const Module &M) const {
  if (!IsLimited)
    return {};
  for (const Function &F : M) {
    if (F.isIntrinsic())
      continue;
    if (MaxParameters && F.arg_size() > MaxParameters)
      return std::to_string(F.arg_size()) + " parameters";
    for (Type *Passed : F.getFunctionType()->subtypes())
      if (!has(Passed))
        return printed(*Passed);
    for (const Instruction &I : instructions(F))
      if (std::string What = excess(I); !What.empty())
        return What;
  }
  return {};
}

std::string Repertoire::excess(const MachineFunction &MF) const {
  if (!IsLimited)
    return {};
  if (std::string What = excess(*MF.getFunction().getParent()); !What.empty())
    return What;
  const MachineRegisterInfo &Registers = MF.getRegInfo();
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block) {
      if (MI.isCall() && !hasOperation("call"))
        return "call";
      if (!MI.isPreISelOpcode())
        continue;
      if (any_of(MI.memoperands(), std::mem_fn(&MachineMemOperand::isAtomic)) &&
          is_contained({TargetOpcode::G_LOAD, TargetOpcode::G_STORE},
                       MI.getOpcode()) &&
          !hasOperation("atomics"))
        return "atomics";
      LLT Result, First;
      for (const MachineOperand &Operand : reverse(MI.explicit_operands())) {
        LLT Ty = Operand.isReg() ? Registers.getType(Operand.getReg()) : LLT();
        if (!hasInAnyForm(Ty))
          return printed(Ty);
        if (Ty.isValid())
          (Operand.isDef() ? Result : First) = Ty;
      }
      StringRef Opcode =
          MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode());
      if (!has(Opcode, First.isValid() ? First : Result, Result))
        return Opcode.str();
    }
  return {};
}

} // namespace iselfuzz
