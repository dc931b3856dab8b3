#include "fuzzers/patterns/Packing.h"

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Constants.h"
#include "fuzzers/ir/Constraining.h"
#include "fuzzers/ir/Guards.h"
#include "fuzzers/ir/NearMiss.h"
#include "target/arch/Architecture.h"

#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::patterns {

using namespace irgen;

/// Whether a change leaves the program defined, once it is guarded.
static bool isPlainArithmetic(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Numbers.admits(I.getType()) && !I.mayReadOrWriteMemory() &&
         !(Call && (isa<VPIntrinsic>(I) ||
                    Call->getCalledFunction()->isTargetIntrinsic())) &&
         none_of(I.users(), [](const User *Next) {
           const auto *Predicated = dyn_cast<VPIntrinsic>(Next);
           return isa<GetElementPtrInst>(Next) || Predicated;
         });
}

static bool nudgeConstant(Draft &D, Use &Operand) {
  auto *Old = dyn_cast<Constant>(Operand);
  if (!Old || !MultiBit.admits(Old->getType()) || isImmediate(Operand) ||
      isa<UndefValue>(Old))
    return false;
  Type *Ty = Old->getType();
  if (isa<FixedVectorType>(Ty) && D.Rng.chance(0.4)) {
    unsigned Spoilt = D.Rng.below(laneCount(Ty));
    Operand = constantByLane(Ty, [&](unsigned Lane) {
      return Lane == Spoilt ? PoisonValue::get(Ty->getScalarType())
                            : Old->getAggregateElement(Lane);
    });
    return true;
  }
  int Step = D.Rng.pick({-1, 1});
  Operand = mapLanes(Old, [&](Constant *Lane) -> Constant * {
    auto *Number = dyn_cast<ConstantInt>(Lane);
    return Number ? D.B.getInt(Number->getValue() + Step) : Lane;
  });
  return true;
}

/// Makes one change to \p Copies, and adds to \p Results what gets another use.
static bool vary(Draft &D, ArrayRef<Instruction *> Copies,
                 SmallVectorImpl<Value *> &Results) {
  Instruction &Target = *D.Rng.pick(Copies);
  unsigned How = D.Rng.below(5);
  if (How == 0) {
    if (!Numbers.admits(Target.getType()) || is_contained(Results, &Target))
      return false;
    Results.push_back(&Target);
    return true;
  }
  if (How == 1 && (isa<CallBase>(Target) || isPlainArithmetic(Target)) &&
      !Target.mayReadOrWriteMemory() && !isa<VPIntrinsic>(Target))
    return nudgeConstant(
        D, Target.getOperandUse(D.Rng.below(Target.getNumOperands())));
  if (!isPlainArithmetic(Target))
    return false;
  if (How == 2 && Target.hasPoisonGeneratingFlags()) {
    Target.dropPoisonGeneratingFlags();
    return true;
  }
  if (How == 2)
    return addPoisonFlags(Target, D.Rng);
  return How == 3 ? changePredicate(D, Target) : swapOperands(D, Target);
}

namespace {
/// Fragments share parameters, or most would be passed in memory.
class SharedParameters {
public:
  explicit SharedParameters(Draft &D) : D(D) {}

  SmallVector<Value *> argumentsFor(const Function &Body) {
    constexpr unsigned Spare = 2;
    SmallVector<Value *> Arguments;
    for (const Argument &Each : Body.args()) {
      Type *Ty = Each.getType();
      SmallVector<Value *> Free = ByType[Ty];
      erase_if(Free, [&](Value *Old) { return is_contained(Arguments, Old); });
      // With some to choose from, fragments seldom have a part in common.
      if (Ty->isPointerTy() ||
          Free.size() < (Ty->isIntOrIntVectorTy(1) ? 1 : Spare))
        Free = {ByType[Ty].emplace_back(D.addParameter(Ty))};
      Arguments.push_back(D.Rng.pick(Free));
    }
    return Arguments;
  }

private:
  Draft &D;
  DenseMap<Type *, SmallVector<Value *>> ByType;
};
} // namespace

std::unique_ptr<Module> pack(ArrayRef<const Proposal *> Parts, bool IsVaried,
                             const Workshop &Shop, Random &Rng) {
  Sketch Whole(Shop, Rng);
  Draft &D = Whole.D;
  SharedParameters Parameters(D);
  SmallVector<Value *> Results;
  for (const Proposal *Part : Parts) {
    auto [Copies, Result] = splice(
        D, *Part->Fragment, Parameters.argumentsFor(bodyOf(*Part->Fragment)));
    if (auto *Members =
            dyn_cast_or_null<StructType>(Result ? Result->getType() : nullptr))
      for (unsigned Index : seq(Members->getNumElements()))
        Results.push_back(D.B.CreateExtractValue(Result, Index));
    else if (Result)
      Results.push_back(Result);
    if (!IsVaried || Copies.empty())
      continue;
    constexpr unsigned Tries = 20;
    for (unsigned Try = 0; Try < Tries && !vary(D, Copies, Results);)
      ++Try;
    for (Instruction *Each : Copies)
      guard(D, *Each, /*ConstantsOnly=*/false);
  }
  // A store would change what the last node is folded into.
  Value *Returned = Results.empty() ? nullptr : Results.pop_back_val();
  // SVE cannot store every mask, and one failure would cost all the parts.
  for (Value *&Each : Results)
    if (Type *Ty = Each->getType();
        Ty->isScalableTy() && Ty->isIntOrIntVectorTy(1))
      Each = D.B.CreateZExt(Each, Ty->getWithNewBitWidth(8));
  D.observe(Results);
  std::unique_ptr<Module> M = Whole.finish(Returned);
  if (Parts.front()->IsStrict)
    constrainFloats(*M, Rng);
  if (Parts.front()->NeedsMinSize) {
    bodyOf(*M).addFnAttr(Attribute::OptimizeForSize);
    bodyOf(*M).addFnAttr(Attribute::MinSize);
  }
  return M;
}

} // namespace iselfuzz::patterns
