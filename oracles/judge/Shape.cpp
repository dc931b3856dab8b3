#include "oracles/judge/Shape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

static bool isPackedVector(Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  return Ty->isVectorTy() && Ty->isIntOrIntVectorTy() &&
         (Bits < 8 || !isPowerOf2_32(Bits));
}

static bool isOddity(const Instruction &I) {
  if (isa<FreezeInst>(I))
    return isa<UndefValue>(I.getOperand(0));
  return isa<LoadInst, StoreInst, BitCastInst>(I) &&
         (isPackedVector(I.getType()) ||
          isPackedVector(I.getOperand(0)->getType()));
}

std::string operationName(const Instruction &I) {
  if (isOddity(I))
    return isa<FreezeInst>(I) ? "freeze.poison"
                              : "packed." + std::string(I.getOpcodeName());
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return Intrinsic::getBaseName(Intrinsic->getIntrinsicID())
        .drop_front(StringRef("llvm.").size())
        .str();
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
    return ("atomicrmw." +
            AtomicRMWInst::getOperationName(Atomic->getOperation()))
        .str();
  return I.getOpcodeName();
}

namespace {
enum Weight { Glue, Move, Computation, Oddity };
} // namespace

static Weight weightOf(StringRef Name) {
  static constexpr StringLiteral Glues[] = {
      "alloca",      "br",  "extractvalue", "getelementptr",
      "insertvalue", "ret", "unreachable"};
  static constexpr StringLiteral Moves[] = {
      "bfloat", "bitcast", "extractelement", "freeze", "insertelement", "load",
      "phi",    "sext",    "store",          "trunc",  "vector",        "zext"};
  if (Name == "freeze.poison" || Name.starts_with("packed."))
    return Oddity;
  if (is_contained(Glues, Name))
    return Glue;
  return is_contained(Moves, Name) ? Move : Computation;
}

bool onlyMoves(StringRef Shape) {
  return all_of(split(Shape, ' '),
                [](StringRef Name) { return weightOf(Name) <= Move; });
}

static bool touches(const Instruction &I, function_ref<bool(Type *)> IsWanted) {
  return IsWanted(I.getType()) || any_of(I.operands(), [&](const Use &U) {
           return IsWanted(U->getType());
         });
}

static bool touchesVector(const Instruction &I) {
  return touches(I, [](Type *Ty) { return Ty->isVectorTy(); });
}

std::set<std::string> operationsOf(const Function &F) {
  std::set<std::string> Names;
  for (const Function &Part : *F.getParent())
    for (const Instruction &I : instructions(Part)) {
      Names.insert(operationName(I));
      if (touchesVector(I))
        Names.insert("vector");
    }
  return Names;
}

std::string shapeOf(const Function &F, bool IsLifted) {
  struct Level {
    std::set<std::string> Names;
    bool Vector = false;
  } Levels[4];
  bool HasBFloat = false;
  for (const Function &Part : *F.getParent())
    for (const Instruction &I : instructions(Part)) {
      std::string Name =
          IsLifted && isa<FreezeInst>(I) ? "freeze" : operationName(I);
      Level &Its = Levels[weightOf(Name)];
      Its.Vector |= touchesVector(I) && !isOddity(I);
      Its.Names.insert(std::move(Name));
      HasBFloat |= touches(I, [](Type *Ty) { return Ty->isBFloatTy(); });
    }
  // A packed vector that is loaded wrongly is stored or cast only to be seen.
  for (const char *Name : {"freeze.poison", "packed.load", "packed.store"})
    if (Levels[Oddity].Names.contains(Name))
      return Name;
  // Where a backend holds a bfloat as a float, any move of it is a conversion.
  if (HasBFloat && Levels[Computation].Names.empty() &&
      Levels[Oddity].Names.empty())
    return "bfloat";
  for (const Level &Each : reverse(Levels))
    if (!Each.Names.empty())
      return (Each.Vector ? "vector " : "") + join(Each.Names, " ");
  return {};
}

} // namespace iselfuzz
