// The integer operations, on operands that are known exactly.

#include "oracles/interp/scalar/Scalar.h"
#include "support/compat/IR.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace iselfuzz::interp {

using Call = const ScalarCall &;
using Overflowing = APInt (APInt::*)(const APInt &, bool &) const;

static Lane is(APInt Bits) { return Lane::exactly(std::move(Bits)); }

static Lane unless(bool IsPoison, APInt Bits) {
  return IsPoison ? Lane::poison(Bits.getBitWidth()) : is(std::move(Bits));
}

static Lane undefined(Call C, const char *Why) {
  C.Run.undefined(Why);
  return C.poison();
}

static bool overflows(Call C, Overflowing Operation) {
  bool Overflow = false;
  (void)(C[0].*Operation)(C[1], Overflow);
  return Overflow;
}

static Lane wrapping(Call C, APInt Result, Overflowing Signed,
                     Overflowing Unsigned) {
  return unless((C.NSW && overflows(C, Signed)) ||
                    (C.NUW && overflows(C, Unsigned)),
                std::move(Result));
}

template <Overflowing Operation> static Lane withOverflow(Call C) {
  bool Overflow = false;
  APInt Result = (C[0].*Operation)(C[1], Overflow);
  return C.Member == 0 ? is(Result) : Lane::boolean(Overflow);
}

template <bool Signed, bool Remainder> static Lane divide(Call C) {
  if (C[1].isZero())
    return undefined(C, "division by zero");
  if (Signed && C[0].isMinSignedValue() && C[1].isAllOnes())
    return undefined(C, "signed division overflows");
  APInt Rest = Signed ? C[0].srem(C[1]) : C[0].urem(C[1]);
  if (Remainder)
    return is(Rest);
  return unless(C.Exact && !Rest.isZero(),
                Signed ? C[0].sdiv(C[1]) : C[0].udiv(C[1]));
}

static Lane shiftLeft(Call C) {
  if (C[1].uge(C.Width))
    return C.poison();
  APInt Result = C[0].shl(C[1]);
  return unless((C.NUW && Result.lshr(C[1]) != C[0]) ||
                    (C.NSW && Result.ashr(C[1]) != C[0]),
                Result);
}

template <bool Signed> static Lane shiftRight(Call C) {
  if (C[1].uge(C.Width))
    return C.poison();
  APInt Result = Signed ? C[0].ashr(C[1]) : C[0].lshr(C[1]);
  return unless(C.Exact && Result.shl(C[1]) != C[0], Result);
}

template <bool Left> static Lane funnelShift(Call C) {
  unsigned Amount = C[2].urem(C.Width);
  return is(
      C[0].concat(C[1]).extractBits(C.Width, Left ? C.Width - Amount : Amount));
}

static Lane truncate(Call C) {
  return unless((C.NUW && !C[0].isIntN(C.Width)) ||
                    (C.NSW && !C[0].isSignedIntN(C.Width)),
                C[0].trunc(C.Width));
}

static Lane compare(Call C) {
  return unless(C.SameSign && C[0].isNegative() != C[1].isNegative(),
                APInt(1, ICmpInst::compare(C[0], C[1], C.Predicate)));
}

static Lane threeWay(Call C, bool Less) {
  return is(Less ? APInt::getAllOnes(C.Width) : APInt(C.Width, C[0] != C[1]));
}

static Lane countZeros(Call C, unsigned Count) {
  return unless(C[0].isZero() && C[1].isOne(), APInt(C.Width, Count));
}

static Lane carrylessMultiply(Call C) {
  APInt Product = APInt::getZero(C.Width);
  for (unsigned Bit = 0; Bit < C.Width; ++Bit)
    if (C[1][Bit])
      Product ^= C[0].shl(Bit);
  return is(Product);
}

/// Moves bits between the low end and the places that a mask names.
template <bool Extracts> static Lane parallelBits(Call C) {
  APInt Result = APInt::getZero(C.Width);
  unsigned Low = 0;
  for (unsigned Place = 0; Place < C.Width; ++Place)
    if (C[1][Place]) {
      Result.setBitVal(Extracts ? Low : Place, C[0][Extracts ? Place : Low]);
      ++Low;
    }
  return is(Result);
}

/// A result that is not whole may be rounded either way.
template <bool Signed, bool Divides, bool Saturates>
static Lane fixedPoint(Call C) {
  unsigned Wide = 2 * C.Width + 2, Scale = C[2].getLimitedValue(C.Width);
  auto Widen = [&](const APInt &V) {
    return Signed ? V.sext(Wide) : V.zext(Wide);
  };
  APInt Top = Divides ? Widen(C[0]).shl(Scale) : Widen(C[0]) * Widen(C[1]);
  APInt Bottom = Divides ? Widen(C[1]) : APInt::getOneBitSet(Wide, Scale);
  if (Bottom.isZero())
    return undefined(C, "division by zero");
  APInt Least = Widen(Signed ? APInt::getSignedMinValue(C.Width)
                             : APInt::getZero(C.Width));
  APInt Greatest = Least + APInt::getLowBitsSet(Wide, C.Width);
  APInt Down = APIntOps::RoundingSDiv(Top, Bottom, APInt::Rounding::DOWN);
  APInt Up = APIntOps::RoundingSDiv(Top, Bottom, APInt::Rounding::UP);
  if (!Saturates && (Down.slt(Least) || Up.sgt(Greatest)))
    return undefined(C, "fixed-point overflow");
  auto Clamp = [&](const APInt &V) {
    return is(
        APIntOps::smin(APIntOps::smax(V, Least), Greatest).trunc(C.Width));
  };
  return either(Clamp(Down), Clamp(Up), C.Run);
}

using Meaning = Lane (*)(Call);

static Meaning meaningOf(unsigned Code) {
  using I = Instruction;
  namespace N = Intrinsic;
  // clang-format off
  static const DenseMap<unsigned, Meaning> Meanings = {
    {I::Add, [](Call C) { return wrapping(C, C[0] + C[1], &APInt::sadd_ov, &APInt::uadd_ov); }},
    {I::Sub, [](Call C) { return wrapping(C, C[0] - C[1], &APInt::ssub_ov, &APInt::usub_ov); }},
    {I::Mul, [](Call C) { return wrapping(C, C[0] * C[1], &APInt::smul_ov, &APInt::umul_ov); }},
    {I::UDiv, divide<false, false>},
    {I::SDiv, divide<true, false>},
    {I::URem, divide<false, true>},
    {I::SRem, divide<true, true>},
    {I::Shl, shiftLeft},
    {I::LShr, shiftRight<false>},
    {I::AShr, shiftRight<true>},
    {I::And, [](Call C) { return is(C[0] & C[1]); }},
    {I::Or, [](Call C) { return unless(C.Disjoint && C[0].intersects(C[1]), C[0] | C[1]); }},
    {I::Xor, [](Call C) { return is(C[0] ^ C[1]); }},
    {I::Trunc, truncate},
    {I::ZExt, [](Call C) { return unless(C.NonNeg && C[0].isNegative(), C[0].zext(C.Width)); }},
    {I::SExt, [](Call C) { return is(C[0].sext(C.Width)); }},
    {I::ICmp, compare},

    {intrinsic(N::abs), [](Call C) { return unless(C[0].isMinSignedValue() && C[1].isOne(), C[0].abs()); }},
    {intrinsic(N::smin), [](Call C) { return is(APIntOps::smin(C[0], C[1])); }},
    {intrinsic(N::smax), [](Call C) { return is(APIntOps::smax(C[0], C[1])); }},
    {intrinsic(N::umin), [](Call C) { return is(APIntOps::umin(C[0], C[1])); }},
    {intrinsic(N::umax), [](Call C) { return is(APIntOps::umax(C[0], C[1])); }},
    {intrinsic(N::scmp), [](Call C) { return threeWay(C, C[0].slt(C[1])); }},
    {intrinsic(N::ucmp), [](Call C) { return threeWay(C, C[0].ult(C[1])); }},

    {intrinsic(N::ctpop), [](Call C) { return is(APInt(C.Width, C[0].popcount())); }},
    {intrinsic(N::ctlz), [](Call C) { return countZeros(C, C[0].countl_zero()); }},
    {intrinsic(N::cttz), [](Call C) { return countZeros(C, C[0].countr_zero()); }},
    {intrinsic(N::bswap), [](Call C) { return is(C[0].byteSwap()); }},
    {intrinsic(N::bitreverse), [](Call C) { return is(C[0].reverseBits()); }},
    {intrinsic(N::fshl), funnelShift<true>},
    {intrinsic(N::fshr), funnelShift<false>},
    {intrinsic(N::clmul), carrylessMultiply},
    {intrinsic(N::pext), parallelBits<true>},
    {intrinsic(N::pdep), parallelBits<false>},

    {intrinsic(N::sadd_with_overflow), withOverflow<&APInt::sadd_ov>},
    {intrinsic(N::uadd_with_overflow), withOverflow<&APInt::uadd_ov>},
    {intrinsic(N::ssub_with_overflow), withOverflow<&APInt::ssub_ov>},
    {intrinsic(N::usub_with_overflow), withOverflow<&APInt::usub_ov>},
    {intrinsic(N::smul_with_overflow), withOverflow<&APInt::smul_ov>},
    {intrinsic(N::umul_with_overflow), withOverflow<&APInt::umul_ov>},

    {intrinsic(N::sadd_sat), [](Call C) { return is(C[0].sadd_sat(C[1])); }},
    {intrinsic(N::uadd_sat), [](Call C) { return is(C[0].uadd_sat(C[1])); }},
    {intrinsic(N::ssub_sat), [](Call C) { return is(C[0].ssub_sat(C[1])); }},
    {intrinsic(N::usub_sat), [](Call C) { return is(C[0].usub_sat(C[1])); }},
    {intrinsic(N::sshl_sat), [](Call C) { return unless(C[1].uge(C.Width), C[0].sshl_sat(C[1])); }},
    {intrinsic(N::ushl_sat), [](Call C) { return unless(C[1].uge(C.Width), C[0].ushl_sat(C[1])); }},

    {intrinsic(N::smul_fix), fixedPoint<true, false, false>},
    {intrinsic(N::umul_fix), fixedPoint<false, false, false>},
    {intrinsic(N::smul_fix_sat), fixedPoint<true, false, true>},
    {intrinsic(N::umul_fix_sat), fixedPoint<false, false, true>},
    {intrinsic(N::sdiv_fix), fixedPoint<true, true, false>},
    {intrinsic(N::udiv_fix), fixedPoint<false, true, false>},
    {intrinsic(N::sdiv_fix_sat), fixedPoint<true, true, true>},
    {intrinsic(N::udiv_fix_sat), fixedPoint<false, true, true>},
  };
  // clang-format on
  return Meanings.lookup(Code);
}

bool isIntegerOp(unsigned Code) { return meaningOf(Code) != nullptr; }

/// Poison stands for any value, so it is undefined behaviour wherever some
/// value would be.
static Lane applyToPoison(const ScalarOp &Op, ArrayRef<Lane> Args,
                          RunState &Run) {
  SmallVector<Lane, 3> Any;
  for (const Lane &Arg : Args)
    Any.push_back(Arg.Poison ? Lane::unspecified(Arg.width()) : Arg);
  RunState Trial;
  applyToUnspecified({Op, Any, Trial});
  if (Trial.stopped() && Instruction::isIntDivRem(Op.Code) && Args[1].Poison)
    Run.usedPoison("divisor");
  else if (Trial.stopped())
    Run.inconclusive("poison may make a division or fixed-point trap");
  return Lane::poison(Op.Width);
}

Lane applyInteger(const ScalarOp &Op, ArrayRef<Lane> Args, RunState &Run) {
  constexpr unsigned MaxBitsToTry = 4;
  unsigned FreeBits = 0;
  for (const Lane &Arg : Args) {
    if (Arg.Poison)
      return applyToPoison(Op, Args, Run);
    FreeBits += Arg.Unspecified.popcount();
  }
  if (FreeBits == 0)
    return meaningOf(Op.Code)({Op, Args, Run});
  if (FreeBits > MaxBitsToTry)
    return applyToUnspecified({Op, Args, Run});
  SmallVector<Choices, 3> Operands;
  for (const Lane &Arg : Args)
    Operands.push_back(choicesOf(Arg));
  return tryEach(Op, Operands, Run, meaningOf(Op.Code));
}

} // namespace iselfuzz::interp
