#include "fuzzers/steering/Traits.h"

#include "target/ops/Operation.h"

#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

static StringRef typeFamily(LLT Ty) {
  if (Ty.isPointerOrPointerVector())
    return Ty.isVector() ? "pointer-vector" : "pointer";
  if (Ty.isVector())
    return isOddType(Ty) || widthOf(Ty) < 8 || widthOf(Ty) > 64 ? "odd-vector"
                                                                : "vector";
  if (widthOf(Ty) > 64)
    return "wide-scalar";
  return isOddType(Ty) ? "odd-scalar" : "scalar";
}

static std::string elementClass(LLT Element) {
  unsigned Width = widthOf(Element);
  if (Element.isPointer())
    return "p" + std::to_string(Element.getAddressSpace());
  if (Width > 128)
    return Width % 64 == 0 ? "s64n" : "s129+";
  if (!isOddWidth(Width))
    return "s" + std::to_string(Width);
  if (Width < 32)
    return Width < 8 ? "s2-7" : "s9-31";
  return Width < 64 ? "s33-63" : "s65-127";
}

/// A word that \p Ty shares with the types that legalize much as it does.
static std::string typeClass(LLT Ty) {
  std::string Element = elementClass(Ty.getScalarType());
  if (!Ty.isVector())
    return Element;
  if (!isPowerOf2_32(lanesOf(Ty)))
    return "vodd." + Element;
  if (isOddWidth(widthOf(Ty)))
    return "v." + Element;
  unsigned Size = std::clamp(bitsOf(Ty), 32U, 512U);
  return "v" + std::to_string(Size) + "." + Element;
}

static LLT atLeastLength(LLT Ty) {
  return Ty.isScalableVector()
             ? vectorOf(Ty.getElementCount().getKnownMinValue(),
                        Ty.getElementType())
             : Ty;
}

std::string traitOf(StringRef FeatureSet, StringRef Operation, LLT Main,
                    LLT Other) {
  if (Main.isScalableVector() || Other.isScalableVector())
    return traitOf(FeatureSet, ("scalable." + Operation).str(),
                   atLeastLength(Main), atLeastLength(Other));
  std::string MainClass = typeClass(Main), OtherClass;
  SmallVector<StringRef, 4> Words = {typeFamily(Main), MainClass};
  if (Other.isValid() && Other != Main) {
    OtherClass = typeClass(Other);
    // The families of both types say more than the class of either.
    Words = {typeFamily(Main), typeFamily(Other), MainClass, OtherClass};
  }
  return makeTrait(FeatureSet, Operation, Words);
}

/// Invalid for void, aggregates and the like.
static LLT lowLevelType(Type *Ty, const DataLayout &Layout) {
  bool IsValue = Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy() ||
                 Ty->isPtrOrPtrVectorTy();
  return IsValue ? getLLTForType(*Ty, Layout) : LLT();
}

std::vector<std::string> traitsOf(const Module &M, StringRef FeatureSet) {
  std::vector<std::string> Traits;
  auto Note = [&](StringRef Operation, Type *First, Type *Second) {
    // GlobalISel has no type for bfloat, and gives up on any use of it.
    if (First->getScalarType()->isBFloatTy() ||
        Second->getScalarType()->isBFloatTy())
      Operation = "bfloat";
    LLT Main = lowLevelType(First, M.getDataLayout());
    LLT Other = lowLevelType(Second, M.getDataLayout());
    if (!Main.isValid())
      std::swap(Main, Other);
    // An LLT takes a single lane for a scalar, but SelectionDAG does not.
    auto *Vector = dyn_cast<FixedVectorType>(First);
    StringRef Lead = Vector && Vector->getNumElements() == 1 ? "single." : "";
    Traits.push_back(
        Main.isValid()
            ? traitOf(FeatureSet, (Lead + Operation).str(), Main, Other)
            : makeTrait(FeatureSet, Operation, {}));
  };
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (const Argument &Parameter : F.args())
      Note("parameter", Parameter.getType(), Parameter.getType());
    for (const Instruction &I : instructions(F)) {
      bool GoesByResult =
          I.getNumOperands() == 0 || isa<LoadInst, SelectInst>(I);
      Note(IROpcode(I).name(), (GoesByResult ? &I : I.getOperand(0))->getType(),
           I.getType());
    }
  }
  sort(Traits);
  Traits.erase(unique(Traits), Traits.end());
  return Traits;
}

/// The trait of \p MI as the generator names it, or "" if it has no type.
static std::string traitOf(const MachineInstr &MI, StringRef FeatureSet) {
  const MachineFunction &MF = *MI.getMF();
  SmallVector<LLT, 4> Types;
  for (const MachineOperand &Operand : MI.explicit_operands())
    if (Operand.isReg() && MF.getRegInfo().getType(Operand.getReg()).isValid())
      Types.push_back(MF.getRegInfo().getType(Operand.getReg()));
  if (Types.empty())
    return {};
  bool GoesByResult = MI.mayLoadOrStore() ||
                      MI.getOpcode() == TargetOpcode::G_SELECT ||
                      MI.getNumDefs() >= Types.size();
  return traitOf(FeatureSet,
                 MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode()),
                 Types[GoesByResult ? 0 : MI.getNumDefs()], Types[0]);
}

std::vector<std::string> traitsOf(const MachineFunction &MF,
                                  StringRef FeatureSet) {
  std::vector<std::string> Traits;
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      if (MI.isPreISelOpcode())
        Traits.push_back(traitOf(MI, FeatureSet));
  erase(Traits, "");
  sort(Traits);
  Traits.erase(unique(Traits), Traits.end());
  return Traits;
}

bool keepsDraw(const Steering &Steer, ArrayRef<std::string> Traits,
               unsigned Rejected, Random &Rng) {
  constexpr unsigned MaxRejected = 20;
  return Rejected >= MaxRejected || Rng.chance(Steer.survivalChance(Traits));
}

} // namespace iselfuzz
