#include "oracles/core/Effect.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Type.h"

namespace iselfuzz {

static bool refines(const Lane &Wanted, const Lane &Actual, Type *Ty) {
  if (Wanted.Poison)
    return true;
  if (Actual.isExact())
    return Wanted.allows(Actual.Bits, Ty);
  return !Actual.Poison && Actual.Unspecified.isSubsetOf(Wanted.Unspecified) &&
         Wanted.mayBe(Actual.Bits) && (Actual.IsNaN || !Wanted.IsNaN);
}

static StringRef effectOnNaN(const APFloat &Right, const APFloat &Wrong) {
  if (Right.isSignaling() && !Wrong.isSignaling())
    return "quiets a signalling NaN";
  return neg(Right).bitwiseIsEqual(Wrong) ? "gives a NaN of the wrong sign"
                                          : "changes the bits of a NaN";
}

static StringRef effectOnNumber(const APFloat &Right, const APFloat &Wrong) {
  if (Right.isZero() && Wrong.isZero())
    return Right.isNegative() ? "loses the sign of zero"
                              : "gives -0.0 for +0.0";
  if (neg(Right).bitwiseIsEqual(Wrong))
    return "gives the wrong sign";
  if (Right.isInfinity())
    return "gives a finite number for infinity";
  if (Wrong.isInfinity())
    return "gives infinity for a finite number";
  if (Right.isDenormal() && Wrong.isZero())
    return "flushes a denormal to zero";
  APFloat Next = Right;
  Next.next(/*nextDown=*/Wrong < Right);
  // The least denormal in place of zero is a stray bit, not rounding.
  return Next.bitwiseIsEqual(Wrong) && !Right.isZero()
             ? "is off by one in the last place"
             : "";
}

static StringRef effectOnFloat(const Lane &Wanted, const Lane &Actual,
                               const fltSemantics &Format) {
  APFloat Right(Format, Wanted.Bits), Wrong(Format, Actual.Bits);
  if ((!Wanted.IsNaN && !Wanted.isExact()) ||
      (!Actual.IsNaN && !Actual.isExact()))
    return "";
  bool WantsNaN = Wanted.IsNaN || Right.isNaN();
  if (WantsNaN != (Actual.IsNaN || Wrong.isNaN()))
    return WantsNaN ? "gives a number for NaN" : "gives NaN for a number";
  if (!WantsNaN)
    return effectOnNumber(Right, Wrong);
  return Wanted.isExact() && Actual.isExact() ? effectOnNaN(Right, Wrong)
                                              : "gives the wrong NaN";
}

/// Reduction leaves inputs near zero, where most patterns are coincidences.
static StringRef effectOnInteger(const Lane &Wanted, const Lane &Actual) {
  const APInt &Right = Wanted.Bits, &Wrong = Actual.Bits;
  if (!Wanted.isExact() || !Actual.isExact())
    return "";
  if (Wanted.width() == 1)
    return Wrong.isOne() ? "gives true for false" : "gives false for true";
  if (Right.isZero() || Wrong.isZero())
    return "";
  if ((Right ^ Wrong).countr_zero() >= (Wanted.width() + 1) / 2)
    return "gets the high bits wrong";
  if (Right == -Wrong)
    return "gives the wrong sign";
  return (Right - Wrong).abs().isOne() ? "is off by one" : "";
}

static StringRef effectOnLane(const Lane &Wanted, const Lane &Actual,
                              Type *Ty) {
  if (Actual.Poison)
    return "becomes poison";
  if (!Actual.IsNaN && !Actual.Unspecified.isSubsetOf(Wanted.Unspecified) &&
      (Wanted.Bits ^ Actual.Bits)
          .isSubsetOf(Wanted.Unspecified | Actual.Unspecified))
    return "leaves bits undefined";
  return Ty->isFloatingPointTy()
             ? effectOnFloat(Wanted, Actual, Ty->getFltSemantics())
             : effectOnInteger(Wanted, Actual);
}

static bool isPermutation(ArrayRef<Lane> Wanted, ArrayRef<Lane> Actual) {
  return std::ranges::is_permutation(
      Wanted, Actual, [](const Lane &A, const Lane &B) {
        return A.isExact() && B.isExact() && A.Bits == B.Bits;
      });
}

std::string describeEffect(const RefValue &Wanted, const RefValue &Actual,
                           StringRef Otherwise) {
  SmallVector<StringRef> Effects;
  for (auto [Right, Wrong, Ty] :
       zip(Wanted.Lanes, Actual.Lanes, laneTypes(Wanted.Ty))) {
    if (Right.width() != Wrong.width())
      return Otherwise.str();
    if (!refines(Right, Wrong, Ty))
      Effects.push_back(effectOnLane(Right, Wrong, Ty));
  }
  if (Effects.empty())
    return Otherwise.str();
  bool HasLanes = Wanted.Ty->isVectorTy() && Wanted.Lanes.size() > 1;
  if (HasLanes && isPermutation(Wanted.Lanes, Actual.Lanes))
    return "puts lanes in the wrong order";
  if (all_equal(Effects) && !Effects[0].empty())
    return Effects[0].str();
  return HasLanes && Effects.size() == 1 ? "gets one lane wrong"
                                         : Otherwise.str();
}

StringRef describeEffect(Symptom Shows) {
  switch (Shows) {
  case Symptom::WrongResult:
    return "gives a wrong result";
  case Symptom::WrongMemory:
    return "leaves wrong bytes in memory";
  case Symptom::Fault:
    return "faults";
  case Symptom::NoReturn:
    return "never returns";
  case Symptom::WrongAccess:
    return "changes a volatile or atomic access";
  }
  llvm_unreachable("unknown symptom");
}

} // namespace iselfuzz
