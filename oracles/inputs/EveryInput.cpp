#include "oracles/inputs/EveryInput.h"

#include "oracles/inputs/InputMemory.h"
#include "oracles/inputs/Recipes.h"

#include "llvm/IR/Function.h"

namespace iselfuzz {

unsigned countInputs(const Function &F) {
  constexpr uint64_t MostBits = 16;
  uint64_t Bits = 0;
  for (const Argument &Parameter : F.args()) {
    Type *Ty = Parameter.getType();
    if (Ty->isScalableTy() ||
        (!Ty->isIntOrIntVectorTy() && !Ty->isFPOrFPVectorTy()))
      return 0;
    Bits += Ty->getPrimitiveSizeInBits();
  }
  if (Bits == 0 || Bits > MostBits || !declaredGlobals(*F.getParent()).empty())
    return 0;
  return 1U << Bits;
}

std::vector<RefValue> numberedArguments(const Function &F, unsigned Index) {
  // Any odd factor permutes the low bits. This one is 2^16 over the golden
  // ratio.
  APInt Bits(32, Index * 40503U);
  std::vector<RefValue> Arguments;
  for (const Argument &Parameter : F.args()) {
    RefValue &Next = Arguments.emplace_back(RefValue{Parameter.getType(), {}});
    for (Type *Ty : laneTypes(Next.Ty)) {
      Next.Lanes.push_back(
          Lane::exactly(Bits.trunc(Ty->getScalarSizeInBits())));
      Bits.lshrInPlace(Ty->getScalarSizeInBits());
    }
  }
  return Arguments;
}

static constexpr unsigned Factor = 8;

unsigned firstNumbered(unsigned Count) {
  return 1 + EssentialRecipes + Count / Factor;
}

unsigned enoughTrials(const Function &F, unsigned Asked) {
  // Whoever asks for fewer is in a hurry.
  constexpr unsigned Least = 16;
  unsigned All = countInputs(F);
  if (Asked < Least || All == 0 || All / Factor > Asked)
    return Asked;
  // The first ones may come again at another vector length.
  return std::max(Asked, All + firstNumbered(All));
}

} // namespace iselfuzz
