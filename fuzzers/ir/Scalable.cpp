#include "fuzzers/ir/Scalable.h"

#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/RecipeTables.h"
#include "support/compat/IR.h"
#include "support/compat/Splice.h"

namespace iselfuzz::irgen {

Value *countLanes(Draft &D, Type *Vector, Type *Counter) {
  Constant *Least = ConstantInt::get(Counter, laneCount(Vector));
  return Vector->isScalableTy()
             ? D.B.CreateMul(
                   D.B.CreateIntrinsic(Counter, Intrinsic::vscale, {}), Least)
             : Least;
}

static Type *withLanes(Type *Vector, unsigned Count) {
  return ScalableVectorType::get(Vector->getScalarType(), Count);
}

static Value *half(Draft &D, Value *Whole, bool IsHigh) {
  unsigned Count = laneCount(Whole->getType()), Half = std::max(Count / 2, 1U);
  return D.B.CreateExtractVector(withLanes(Whole->getType(), Half), Whole,
                                 D.B.getInt64(IsHigh && Count > 1 ? Half : 0));
}

static Value *everyOther(Draft &D, Value *Whole, bool IsOdd) {
  if (laneCount(Whole->getType()) % 2)
    return half(D, Whole, IsOdd);
  return D.B.CreateExtractValue(
      D.B.CreateIntrinsic(Intrinsic::vector_deinterleave2, Whole->getType(),
                          {Whole}),
      IsOdd);
}

static Value *stepVector(Draft &D, Type *Ty) {
  return D.B.CreateIntrinsic(Ty, Intrinsic::stepvector, {});
}

Value *shuffleScalable(Draft &D, StringRef Name, Value *First, Value *Second) {
  IRBuilderBase &B = D.B;
  auto *Ty = cast<VectorType>(First->getType());
  int64_t Count = laneCount(Ty);
  Type *Double = withLanes(Ty, 2 * Count);
  auto Concatenate = [&] {
    Value *Low = B.CreateInsertVector(Double, PoisonValue::get(Double), First,
                                      B.getInt64(0));
    return B.CreateInsertVector(Double, Low, Second, B.getInt64(Count));
  };
  auto Interleave = [&] {
    return B.CreateIntrinsic(Double, Intrinsic::vector_interleave2,
                             {First, Second});
  };
  if (Name == "low" || Name == "high")
    return half(D, First, Name == "high");
  if (Name == "even" || Name == "odd")
    return everyOther(D, First, Name == "odd");
  if (Name == "evens" || Name == "odds")
    return everyOther(D, Concatenate(), Name == "odds");
  if (Name == "concat")
    return Concatenate();
  if (Name == "interleave")
    return Interleave();
  if (Name == "zip" || Name == "transpose")
    return half(D, Interleave(), D.Rng.chance(0.5));
  if (Name == "broadcast")
    return B.CreateVectorSplat(
        Ty->getElementCount(),
        B.CreateExtractElement(First, D.Rng.below(Count)));
  if (Name == "alternate" || Name == "blend") {
    Value *Steps = stepVector(D, Ty->getWithNewType(B.getInt16Ty()));
    return B.CreateSelect(B.CreateTrunc(Steps, CmpInst::makeCmpResultType(Ty)),
                          Second, First);
  }
  if (Name == "reverse" || (Name != "slide" && D.Rng.chance(0.3)))
    return B.CreateVectorReverse(First);
  return createSplice(B, First, Second, D.Rng.between(-Count, Count - 1));
}

bool needsUnrolling(const Instruction &I) {
  auto IsScalable = [](const Value *V) { return V->getType()->isScalableTy(); };
  auto HasWideLanes = [&](const Value *V) {
    return IsScalable(V) && V->getType()->getScalarSizeInBits() > 64;
  };
  if (!IsScalable(&I) && none_of(I.operand_values(), IsScalable))
    return false;
  if (HasWideLanes(&I) || any_of(I.operand_values(), HasWideLanes))
    return true;
  using namespace TargetOpcode;
  const Operation &Op = operationOf(IROpcode(I));
  return Op.isIn(Family::Inexact) ||
         is_contained(
             {TypeRule::FixedPoint, TypeRule::FloatScale, TypeRule::FloatSplit},
             Op.Rule) ||
         is_contained({G_FREM, G_VECREDUCE_MUL, G_VECREDUCE_FMUL},
                      Op.Generic) ||
         Op.IR == Intrinsic::masked_expandload;
}

/// A progression, which is the only constant whose lanes can differ.
static void step(Draft &D, Type *Ty) {
  buildPattern(D,
               "{x|{mul|shl}(x, K)|add({x|mul(x, C)|mul(x, splat(y))}, "
               "{D|splat(z)})|cmp(x, {C|splat(y)})|sub(C, x)|and(x, LOW(K))}",
               Ty, stepVector(D, Ty));
}

static void scale(Draft &D, Type *Ty) {
  buildPattern(
      D,
      "a={mul(x, {C|K|BIT(K)|-BIT(K)})|shl(x, K)};"
      "{a|{add|sub}(y, a)|add(a, mul(x, D))|{lshr|ashr}(a, J)|"
      "{udiv|urem}(y, x)|and(a, C)|cmp(a, {y|D})|{r|u}:{zext|sext}(a)}",
      Ty, D.B.CreateIntrinsic(Ty, Intrinsic::vscale, {}));
}

/// Only the sum of the lanes is defined, so that is what is kept.
static void reducePartly(Draft &D, Type *Ty) {
  unsigned Ratio =
      std::min(D.Rng.pick({2U, 4U, 4U, 8U}), 64 / Ty->getScalarSizeInBits());
  if (!isNative(Ty) || laneCount(Ty) < Ratio)
    return;
  Type *Sum = D.B.getIntNTy(Ratio * Ty->getScalarSizeInBits());
  Value *Terms = buildPattern(
      D,
      ("i" + Twine(Sum->getIntegerBitWidth()) +
       ":{[zext|sext](x)|mul([zext|sext](x), {[zext|sext](y)|zext(y)|LOW(K)})|"
       "sub(0, mul([zext|sext](x), [zext|sext](y)))|"
       "select(c, [zext|sext](x), 0)}")
          .str(),
      Ty);
  Type *Fewer = VectorType::get(Sum, laneCount(Ty) / Ratio, Ty->isScalableTy());
  Value *Before = D.operand(Fewer), *After = nullptr;
  {
    Draft::Scaffolding Hidden(D);
    After = D.B.CreateIntrinsic(Fewer, Intrinsic::vector_partial_reduce_add,
                                {Before, Terms});
  }
  D.B.CreateAddReduce(After);
}

static constexpr Recipe Table[] = {
    {"step", 5, Ints.vectors().widths(8, 64), step},
    {"vscale", 3, Ints.scalars().widths(32, 64, 32), scale},
    {"partial reduction", 3, Ints.vectors().widths(8, 32), reducePartly},
};

ArrayRef<Recipe> scalableOperations() { return Table; }

} // namespace iselfuzz::irgen
