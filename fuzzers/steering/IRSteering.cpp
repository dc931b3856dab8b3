#include "fuzzers/steering/IRSteering.h"

#include "fuzzers/mir/Types.h"

#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Invalid for void, aggregates and the like.
static LLT lowLevelType(Type *Ty, const DataLayout &Layout) {
  bool IsValue = Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy() ||
                 Ty->isPtrOrPtrVectorTy();
  return IsValue && !Ty->isScalableTy() ? getLLTForType(*Ty, Layout) : LLT();
}

static std::string operationOf(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? Intrinsic::getBaseName(Call->getIntrinsicID()).str()
              : I.getOpcodeName();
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
    Traits.push_back(Main.isValid()
                         ? traitOf(FeatureSet, Operation, Main, Other)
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
      Note(operationOf(I), (GoesByResult ? &I : I.getOperand(0))->getType(),
           I.getType());
    }
  }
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
