#include "oracles/judge/Shape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <set>

namespace iselfuzz {

std::string operationName(const Instruction &I) {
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

/// 2 for what computes, 1 for what moves data, 0 for what holds it together.
static unsigned weightOf(const Instruction &I) {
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

std::string shapeOf(const Function &F) {
  struct Level {
    std::set<std::string> Names;
    bool Vector = false;
  } Levels[3];
  for (const Function &Part : *F.getParent())
    for (const Instruction &I : instructions(Part)) {
      Level &Its = Levels[weightOf(I)];
      Its.Names.insert(operationName(I));
      Its.Vector |= touchesVector(I);
    }
  for (const Level &Each : reverse(Levels))
    if (!Each.Names.empty())
      return (Each.Vector ? "vector " : "") + join(Each.Names, " ");
  return {};
}

} // namespace iselfuzz
