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

/// 3 for an oddity, 2 for what computes, 1 for what moves data, 0 for what
/// holds it together.
static unsigned weightOf(const Instruction &I) {
  if (isOddity(I))
    return 3;
  if (I.isTerminator() ||
      isa<GetElementPtrInst, AllocaInst, ExtractValueInst, InsertValueInst>(I))
    return 0;
  return isa<LoadInst, StoreInst, TruncInst, ZExtInst, SExtInst, BitCastInst,
             FreezeInst, PHINode, ExtractElementInst, InsertElementInst>(I)
             ? 1
             : 2;
}

static bool touchesVector(const Instruction &I) {
  return I.getType()->isVectorTy() || any_of(I.operands(), [](const Use &U) {
           return U->getType()->isVectorTy();
         });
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
  for (const Function &Part : *F.getParent())
    for (const Instruction &I : instructions(Part)) {
      Level &Its = Levels[IsLifted && isa<FreezeInst>(I) ? 1 : weightOf(I)];
      Its.Names.insert(operationName(I));
      Its.Vector |= touchesVector(I) && !isOddity(I);
    }
  for (const Level &Each : reverse(Levels))
    if (!Each.Names.empty())
      return (Each.Vector ? "vector " : "") + join(Each.Names, " ");
  return {};
}

} // namespace iselfuzz
