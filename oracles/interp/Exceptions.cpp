#include "oracles/interp/Exceptions.h"

#include "oracles/interp/scalar/Scalar.h"
#include "target/arch/Architecture.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Helpers compute with the other types, and they raise nothing.
static bool needsHelpers(Type *Ty) {
  return (Ty->isFloatingPointTy() && !Ty->isFloatTy() && !Ty->isDoubleTy()) ||
         any_of(Ty->subtypes(), needsHelpers);
}

static bool holdsFloat(Type *Ty) {
  return Ty->isFloatingPointTy() || any_of(Ty->subtypes(), holdsFloat);
}

/// Even where it is not reached, since LLVM may compute it beforehand.
static bool mayRaiseUnseen(const Instruction &I) {
  auto Touches = [&](bool (*Is)(Type *)) {
    return Is(I.getType()) || any_of(I.operand_values(), [&](const Value *V) {
             return Is(V->getType());
           });
  };
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Touches(needsHelpers) || (Call && Call->isInlineAsm()))
    return true;
  if (const auto *Strict = dyn_cast<ConstrainedFPIntrinsic>(&I))
    return Strict->getExceptionBehavior() != fp::ebStrict;
  if (!Touches(holdsFloat))
    return false;
  if (Call && !Call->getIntrinsicID())
    return !Call->getCalledFunction() ||
           Call->getCalledFunction()->isDeclaration();
  if (Call)
    return !is_contained(
        {Intrinsic::fabs, Intrinsic::copysign, Intrinsic::is_fpclass},
        Call->getIntrinsicID());
  return isa<BinaryOperator, FCmpInst, AtomicRMWInst>(I) ||
         (I.isCast() && !isa<BitCastInst>(I));
}

bool raisesKnownExceptions(const Function &F,
                           const TargetSemantics &Semantics) {
  if (!F.hasFnAttribute(Attribute::StrictFP) || !Semantics.RoundsDynamically ||
      needsHelpers(F.getFunctionType()))
    return false;
  Triple Machine(F.getParent()->getTargetTriple());
  return !architectureOf(Machine).Exceptions(Machine).Read.empty() &&
         all_of(*F.getParent(), [](const Function &Each) {
           return Each.isDeclaration() ||
                  (Each.hasFnAttribute(Attribute::StrictFP) &&
                   none_of(instructions(Each), mayRaiseUnseen));
         });
}

namespace interp {

using Status = APFloat::opStatus;

static std::optional<Status> convertToInteger(const APFloat &Number,
                                              unsigned Width, bool IsSigned) {
  APSInt Result(Width, !IsSigned);
  bool IsExact = false;
  // A machine converts to its own widths, and need not notice a narrower one's
  // overflow.
  if (Number.convertToInteger(Result, APFloat::rmTowardZero, &IsExact) &
      APFloat::opInvalidOp)
    return std::nullopt;
  return APFloat::opOK;
}

/// What one lane raises, if that is known.
static std::optional<Status> statusOf(const ConstrainedFPIntrinsic &Site,
                                      unsigned Code,
                                      MutableArrayRef<APFloat> Lanes,
                                      RoundingMode Rounding) {
  auto InvalidIf = [](bool Condition) {
    return Condition ? APFloat::opInvalidOp : APFloat::opOK;
  };
  bool Signals = any_of(Lanes, std::mem_fn(&APFloat::isSignaling)),
       HasNaN = any_of(Lanes, std::mem_fn(&APFloat::isNaN)), Lost = false;
  Type *To = Site.getType()->getScalarType();
  // LLVM may drop a step that would only quiet a NaN.
  if (Signals && Code != Instruction::FCmp)
    return std::nullopt;
  switch (Code) {
  case Instruction::FAdd:
    return Lanes[0].add(Lanes[1], Rounding);
  case Instruction::FSub:
    return Lanes[0].subtract(Lanes[1], Rounding);
  case Instruction::FMul:
    return Lanes[0].multiply(Lanes[1], Rounding);
  case Instruction::FDiv:
    return Lanes[0].divide(Lanes[1], Rounding);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return Lanes[0].convert(To->getFltSemantics(), Rounding, &Lost);
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return convertToInteger(Lanes[0], To->getIntegerBitWidth(),
                            Code == Instruction::FPToSI);
  case Instruction::FCmp:
    return InvalidIf(
        Signals ||
        (HasNaN && cast<ConstrainedFPCmpIntrinsic>(Site).isSignaling()));
  case intrinsic(Intrinsic::sqrt):
    return InvalidIf(!HasNaN && Lanes[0].isNegative() && !Lanes[0].isZero());
  default:
    return std::nullopt;
  }
}

void RaisedExceptions::note(const ConstrainedFPIntrinsic &Site, unsigned Code,
                            ArrayRef<RefValue> Args, RoundingMode Rounding) {
  Type *From = Args[0].Ty->getScalarType();
  // No integer of 64 bits overflows a float.
  if (From->isIntegerTy()) {
    Perhaps |= From->getIntegerBitWidth() > 64 ? ~0U : 0;
    return;
  }
  for (size_t Index : seq(Args[0].Lanes.size())) {
    SmallVector<APFloat, 3> Lanes;
    for (const RefValue &Arg : Args)
      if (Arg.Ty == Args[0].Ty && Arg.Lanes[Index].isExact())
        Lanes.emplace_back(From->getFltSemantics(), Arg.Lanes[Index].Bits);
    std::optional<Status> Raised;
    if (Lanes.size() == Args.size())
      Raised = statusOf(Site, Code, Lanes, Rounding);
    if (!Raised) {
      Perhaps = ~0U;
      continue;
    }
    Surely |= *Raised & ~(Lanes[0].isNormal() ? APFloat::opUnderflow : 0);
    // APFloat reports none where the result is rounded to the largest number.
    if (Lanes[0].isLargest() && (*Raised & APFloat::opInexact))
      Perhaps |= APFloat::opOverflow;
  }
}

void RaisedExceptions::addTo(RefOutcome &Outcome) const {
  for (auto [Index, Name] : enumerate(ExceptionNames)) {
    bool IsRaised = Surely >> Index & 1,
         IsOpen = !IsRaised && (Perhaps >> Index & 1);
    Outcome.Globals.emplace_back(
        Name, RefBytes{{IsRaised}, {static_cast<uint8_t>(IsOpen ? 0 : 0xFF)}});
  }
}

} // namespace interp
} // namespace iselfuzz
