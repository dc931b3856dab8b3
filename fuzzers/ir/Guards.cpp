#include "fuzzers/ir/Guards.h"

#include "fuzzers/ir/Constants.h"
#include "fuzzers/ir/Scalable.h"
#include "target/ops/Operation.h"

#include "llvm/IR/PatternMatch.h"

namespace iselfuzz::irgen {

/// Whether \p Amount is masked or reduced to less than \p Limit already.
static bool isBelow(Value *Amount, unsigned Limit) {
  auto *Bound = dyn_cast<BinaryOperator>(Amount);
  auto *By = Bound ? dyn_cast<Constant>(Bound->getOperand(1)) : nullptr;
  if (By && By->getType()->isVectorTy())
    By = By->getSplatValue();
  auto *Number = dyn_cast_or_null<ConstantInt>(By);
  if (!Number)
    return false;
  if (Bound->getOpcode() == Instruction::And)
    return Number->getValue().ult(Limit);
  return Bound->getOpcode() == Instruction::URem &&
         Number->getValue().ule(Limit);
}

static void keepBelow(Draft &D, Use &Amount, unsigned Limit,
                      bool ConstantsOnly) {
  Type *Ty = Amount->getType();
  if (!isUIntN(Ty->getScalarSizeInBits(), Limit))
    return;
  if (auto *Fixed = dyn_cast<Constant>(Amount)) {
    Amount = mapLanes(Fixed, [&](Constant *Lane) {
      auto *Number = dyn_cast<ConstantInt>(Lane);
      return Number ? ConstantInt::get(Lane->getType(),
                                       Number->getValue().urem(Limit))
                    : Lane;
    });
  } else if (!ConstantsOnly && !isBelow(Amount, Limit)) {
    if (D.Rng.chance(isPowerOf2_32(Limit) ? 0.15 : 0.5))
      Amount = D.B.CreateBinaryIntrinsic(Intrinsic::umin, Amount,
                                         ConstantInt::get(Ty, Limit - 1));
    else
      Amount = D.B.CreateAnd(Amount, bit_floor(Limit) - 1);
  }
}

static void guardLaneIndex(Draft &D, Use &Index, Type *Vector,
                           bool ConstantsOnly) {
  using namespace PatternMatch;
  // The last lane of a scalable vector.
  if (match(Index.get(), m_Sub(m_Mul(m_VScale(), m_Value()), m_One())))
    return;
  Type *Ty = Index->getType();
  if (Vector->isScalableTy() && Ty->getIntegerBitWidth() >= 16 &&
      !ConstantsOnly && !isa<Constant>(Index))
    Index = D.B.CreateURem(Index, countLanes(D, Vector, Ty));
  else
    keepBelow(D, Index, laneCount(Vector), ConstantsOnly);
}

static void guardDivisor(Draft &D, Use &Divisor, bool IsSigned,
                         bool ConstantsOnly) {
  Type *Ty = Divisor->getType();
  if (auto *Fixed = dyn_cast<Constant>(Divisor)) {
    Divisor = mapLanes(Fixed, [&](Constant *Lane) {
      bool IsSafe = isa<ConstantInt>(Lane) && !Lane->isNullValue() &&
                    !(IsSigned && Lane->isAllOnesValue() && !D.isTiny());
      return IsSafe ? Lane : ConstantInt::get(Lane->getType(), 1);
    });
    return;
  }
  // One bad lane is enough, and few inputs avoid that in a long vector.
  if (ConstantsOnly && laneCount(Ty) <= 2 && !Ty->isScalableTy())
    return;
  Constant *One = ConstantInt::get(Ty, 1);
  if (IsSigned) {
    // Neither 0 nor -1.
    Value *IsBad = D.B.CreateICmpULE(D.B.CreateAdd(Divisor, One), One);
    Divisor = D.B.CreateSelect(IsBad, One, Divisor);
  } else if (D.Rng.chance(0.5)) {
    Divisor = D.B.CreateOr(Divisor, One);
  } else {
    Divisor = D.B.CreateBinaryIntrinsic(Intrinsic::umax, Divisor, One);
  }
}

static void guardConversion(Draft &D, Instruction &Conversion) {
  Use &Number = Conversion.getOperandUse(0);
  Type *Ty = Number->getType();
  APFloat Limit =
      scalbn(APFloat::getOne(Ty->getScalarType()->getFltSemantics()),
             Conversion.getType()->getScalarSizeInBits() - 1,
             APFloat::rmNearestTiesToEven);
  Value *Magnitude = D.B.CreateUnaryIntrinsic(Intrinsic::fabs, Number);
  Value *Fits = D.B.CreateFCmpOLT(Magnitude, ConstantFP::get(Ty, Limit));
  Number = D.B.CreateSelect(
      Fits, isa<FPToSIInst>(Conversion) ? Number.get() : Magnitude,
      ConstantFP::getZero(Ty));
}

void guard(Draft &D, Instruction &Risky, bool ConstantsOnly) {
  Draft::Scaffolding Hidden(D);
  IRBuilderBase::InsertPointGuard Resume(D.B);
  D.B.SetInsertPoint(&Risky);

  const Operation &Op = operationOf(IROpcode(Risky));
  if (Op.Rule == TypeRule::Shift) {
    keepBelow(D, Risky.getOperandUse(1), Risky.getType()->getScalarSizeInBits(),
              ConstantsOnly);
  } else if (isa<ExtractElementInst, InsertElementInst>(Risky)) {
    guardLaneIndex(D, Risky.getOperandUse(Risky.getNumOperands() - 1),
                   Risky.getOperand(0)->getType(), ConstantsOnly);
  } else if (Op.isIn(Family::Division)) {
    using namespace TargetOpcode;
    bool IsSigned =
        is_contained({G_SDIV, G_SREM, G_SDIVFIX, G_SDIVFIXSAT}, Op.Generic);
    guardDivisor(D, Risky.getOperandUse(1), IsSigned, ConstantsOnly);
  } else if (isa<FPToSIInst, FPToUIInst>(Risky) && !ConstantsOnly &&
             !D.isTiny()) {
    guardConversion(D, Risky);
  }
}

} // namespace iselfuzz::irgen
