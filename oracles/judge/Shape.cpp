#include "oracles/judge/Shape.h"

#include "target/ops/Operation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

/// In the order in which they name a shape. A packed vector that is loaded
/// wrongly, for one, is stored or cast only to be seen.
static constexpr StringLiteral Oddities[] = {
    "freeze.poison",  "packed.load", "packed.store",
    "packed.bitcast", "musttail",    "tailcc",
    "byval",          "switch",      "single-lane"};

static bool touches(const Instruction &I, function_ref<bool(Type *)> IsWanted) {
  return IsWanted(I.getType()) || any_of(I.operands(), [&](const Use &U) {
           return IsWanted(U->getType());
         });
}

static bool isVector(Type *Ty) { return Ty->isVectorTy(); }

static bool isPackedVector(Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  return Ty->isVectorTy() && Ty->isIntOrIntVectorTy() &&
         (Bits < 8 || !isPowerOf2_32(Bits));
}

static bool isSingleLane(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector && Vector->getNumElements() == 1 && Ty->isIntOrIntVectorTy();
}

static bool holdsBFloat(Type *Ty) {
  return Ty->isBFloatTy() || any_of(Ty->subtypes(), holdsBFloat);
}

static bool isFrozenPoison(const Value *V) {
  const auto *Freeze = dyn_cast<FreezeInst>(V);
  return Freeze && isa<UndefValue>(Freeze->getOperand(0));
}

std::string operationName(const Instruction &I) {
  if (isFrozenPoison(&I))
    return "freeze.poison";
  if (isa<LoadInst, StoreInst, BitCastInst>(I) && touches(I, isPackedVector))
    return "packed." + std::string(I.getOpcodeName());
  if (const auto *Call = dyn_cast<CallInst>(&I)) {
    if (Call->isMustTailCall())
      return "musttail";
    if (is_contained({CallingConv::Tail, CallingConv::SwiftTail},
                     Call->getCallingConv()))
      return "tailcc";
    if (Call->hasByValArgument())
      return "byval";
  }
  if (!I.isTerminator() && touches(I, isSingleLane))
    return "single-lane";
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I))
    return ("atomicrmw." +
            AtomicRMWInst::getOperationName(Atomic->getOperation()))
        .str();
  StringRef Name = IROpcode(I).name();
  Name.consume_front("llvm.");
  return Name.str();
}

namespace {
enum Weight { Glue, Move, Computation };
} // namespace

static Weight weightOf(StringRef Name) {
  const Operation &Op = operationNamed(Name);
  if (Op.isIn(Family::Glue))
    return Glue;
  return Op.isIn(Family::Move) || Name == "bfloat" || Name == "vector"
             ? Move
             : Computation;
}

bool onlyMoves(StringRef Shape) {
  return all_of(split(Shape, ' '),
                [](StringRef Name) { return weightOf(Name) <= Move; });
}

std::set<std::string> operationsOf(const Function &F) {
  std::set<std::string> Names;
  for (const Function &Part : *F.getParent())
    for (const Instruction &I : instructions(Part)) {
      Names.insert(operationName(I));
      if (touches(I, isVector))
        Names.insert("vector");
    }
  return Names;
}

/// G_ANYEXT is lifted to a frozen poison that is shifted and joined on.
static bool spellsAnyExtension(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  if (I && I->getOpcode() == Instruction::Or)
    return spellsAnyExtension(I->getOperand(1)) &&
           cast<Instruction>(I->getOperand(1))->isShift();
  return isFrozenPoison(V) ||
         (I && I->isShift() && isFrozenPoison(I->getOperand(0)));
}

std::string shapeOf(const Function &F, bool IsLifted) {
  struct Level {
    std::set<std::string> Names;
    bool Vector = false;
  } Levels[3];
  bool HasBFloat = false, Rounds = false;
  for (const Function &Part : *F.getParent())
    for (const Instruction &I : instructions(Part)) {
      std::string Name =
          IsLifted && spellsAnyExtension(&I) ? "zext" : operationName(I);
      Level &Its = Levels[weightOf(Name)];
      Its.Vector |= touches(I, isVector);
      HasBFloat |= touches(I, holdsBFloat);
      Rounds |= weightOf(Name) == Computation &&
                !StringRef(Name).starts_with("masked.") &&
                !isa<SelectInst, ShuffleVectorInst>(I);
      Its.Names.insert(std::move(Name));
    }
  for (StringRef Name : Oddities)
    if (Levels[Computation].Names.contains(Name.str()))
      return Name.str();
  // Backends compute a bfloat as a float, and many hold it as one too. What
  // goes wrong is the conversion, whatever the operation.
  if (HasBFloat && !Rounds)
    return "bfloat";
  if (HasBFloat && Levels[Computation].Vector)
    return "vector bfloat.rounding";
  for (const Level &Each : reverse(Levels))
    if (!Each.Names.empty())
      return (Each.Vector ? "vector " : "") + join(Each.Names, " ");
  return {};
}

} // namespace iselfuzz
