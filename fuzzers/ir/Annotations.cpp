#include "fuzzers/ir/Annotations.h"

#include "support/compat/IR.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

namespace iselfuzz::irgen {

/// Whether the second argument says that one input gives poison.
static bool hasPoisonArgument(const Instruction &Target) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Target);
  return Call &&
         is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz},
                      Call->getIntrinsicID());
}

bool addPoisonFlags(Instruction &Target, Random &Rng) {
  if (isa<OverflowingBinaryOperator, TruncInst>(Target)) {
    unsigned Flags = Rng.pick({1, 1, 2, 2, 3});
    Target.setHasNoSignedWrap(Flags & 1);
    Target.setHasNoUnsignedWrap(Flags & 2);
  } else if (isa<PossiblyExactOperator>(Target)) {
    Target.setIsExact();
  } else if (auto *Or = dyn_cast<PossiblyDisjointInst>(&Target)) {
    Or->setIsDisjoint(true);
  } else if (isa<PossiblyNonNegInst>(Target)) {
    Target.setNonNeg();
  } else if (auto *Compare = dyn_cast<ICmpInst>(&Target)) {
    setSameSignFlag(*Compare, true);
    return hasSameSignFlag(*Compare);
  } else if (auto *Step = dyn_cast<GetElementPtrInst>(&Target)) {
    Step->setNoWrapFlags(Rng.pick({GEPNoWrapFlags::noUnsignedWrap(),
                                   GEPNoWrapFlags::noUnsignedSignedWrap()}));
  } else if (hasPoisonArgument(Target)) {
    Target.setOperand(1, ConstantInt::getTrue(Target.getContext()));
  } else if (isa<FPMathOperator>(Target)) {
    // The other fast-math flags leave no result to compare with.
    unsigned Flags = Rng.between(1, Rng.chance(0.3) ? 31 : 7);
    Target.setHasAllowContract(Flags & 8);
    Target.setHasAllowReassoc(Flags & 16);
    Target.setHasNoNaNs(Flags & 1);
    Target.setHasNoInfs(Flags & 2);
    Target.setHasNoSignedZeros(Flags & 4);
  } else {
    return false;
  }
  return true;
}

/// A range that holds 0 or 1, so that an input within it is easy to find.
static ConstantRange pickRange(unsigned Width, Random &Rng) {
  APInt Bound = APInt::getOneBitSet(Width, Rng.between(1, Width - 1));
  switch (Rng.below(5)) {
  case 0:
    return {APInt(Width, 1), APInt::getZero(Width)};
  case 1:
    return {-Bound.lshr(1), Bound.lshr(1)};
  case 2:
    return {APInt::getZero(Width), APInt(Width, 2)};
  default:
    return {APInt::getZero(Width), Bound + Rng.below(2)};
  }
}

void addPromise(Draft &D, LoadInst &Load) {
  if (!D.dares(D.Knobs.Promise))
    return;
  LLVMContext &Context = Load.getContext();
  Type *Ty = Load.getType();
  if (MultiBit.scalars().admits(Ty) && D.Rng.chance(0.7)) {
    ConstantRange Range = pickRange(Ty->getIntegerBitWidth(), D.Rng);
    Load.setMetadata(
        LLVMContext::MD_range,
        MDBuilder(Context).createRange(Range.getLower(), Range.getUpper()));
  } else if (Ty->isPointerTy()) {
    Load.setMetadata(LLVMContext::MD_nonnull, MDNode::get(Context, {}));
  }
  // SelectionDAG trusts a range only together with !noundef.
  if (D.Rng.chance(0.7))
    Load.setMetadata(LLVMContext::MD_noundef, MDNode::get(Context, {}));
  if (D.Rng.chance(0.2))
    Load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
}

void addPromise(Draft &D, Argument &Parameter) {
  if (!D.dares(D.Knobs.Promise))
    return;
  Type *Ty = Parameter.getType();
  AttrBuilder Promises(Ty->getContext());
  if (MultiBit.admits(Ty) && D.Rng.chance(0.6))
    Promises.addRangeAttr(pickRange(Ty->getScalarSizeInBits(), D.Rng));
  if (Floats.admits(Ty) && D.Rng.chance(0.7))
    Promises.addNoFPClassAttr(
        D.Rng.pick({fcNan, fcNan, fcSNan, fcInf, fcNan | fcInf, fcZero,
                    fcNegZero, fcNegative, fcSubnormal}));
  if (!Promises.hasAttributes() || D.Rng.chance(0.5))
    Promises.addAttribute(Attribute::NoUndef);
  Parameter.addAttrs(Promises);
}

} // namespace iselfuzz::irgen
