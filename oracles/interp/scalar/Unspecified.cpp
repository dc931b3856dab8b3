// How unspecified bits spread. LLVM's KnownBits would do much of this, but the
// selectors rely on it, so it is part of what is under test.

#include "oracles/interp/scalar/Scalar.h"
#include "support/compat/IR.h"

#include "llvm/IR/Instructions.h"

namespace iselfuzz::interp {

using Call = const ScalarCall &;

Lane either(const Lane &A, const Lane &B, RunState &Run) {
  if (A.Poison || B.Poison)
    return A.Poison && B.Poison ? A : Run.perhapsPoison(A.width());
  return {A.Bits, A.Unspecified | B.Unspecified | (A.Bits ^ B.Bits), false,
          A.IsNaN && B.IsNaN, A.Origin == B.Origin ? A.Origin : Provenance()};
}

Lane selectLane(const Lane &Condition, const Lane &IfTrue, const Lane &IfFalse,
                RunState &Run) {
  if (Condition.Poison)
    return Lane::poison(IfTrue.width());
  if (!Condition.isExact())
    return either(IfTrue, IfFalse, Run);
  return Condition.Bits.isOne() ? IfTrue : IfFalse;
}

Choices choicesOf(const Lane &Operand) {
  constexpr unsigned MaxBits = 4;
  if (Operand.Unspecified.popcount() > MaxBits)
    return {};
  Choices All;
  // Counts through the subsets of the unspecified bits.
  APInt Subset = APInt::getZero(Operand.width());
  do {
    All.push_back(Lane::exactly(Operand.umin() | Subset));
    Subset = (Subset - Operand.Unspecified) & Operand.Unspecified;
  } while (!Subset.isZero());
  return All;
}

Lane tryEach(const ScalarOp &Op, ArrayRef<Choices> Operands, RunState &Run,
             function_ref<Lane(Call)> Meaning) {
  size_t Picks = 1;
  for (const Choices &Operand : Operands)
    Picks *= Operand.size();
  Run.spend(Picks);
  RunState Trial;
  Lane Allowed;
  for (size_t Pick = 0; Pick < Picks; ++Pick) {
    SmallVector<Lane, 3> Args;
    size_t Digits = Pick;
    for (const Choices &Operand : Operands) {
      Args.push_back(Operand[Digits % Operand.size()]);
      Digits /= Operand.size();
    }
    Lane Result = Meaning({Op, Args, Trial});
    Allowed = Pick == 0 ? Result : either(Allowed, Result, Run);
  }
  if (Trial.stopped())
    Run.inconclusive("unspecified bits may cause " + Trial.Reason);
  return Allowed;
}

/// Allows each value from \p Least to \p Greatest, unsigned.
static Lane between(const APInt &Least, const APInt &Greatest) {
  return Lane::partly(Least,
                      APInt::getLowBitsSet(Least.getBitWidth(),
                                           (Least ^ Greatest).getActiveBits()));
}

static Lane between(Call C, unsigned Least, unsigned Greatest) {
  return between(APInt(C.Width, Least), APInt(C.Width, Greatest));
}

/// For an operation that only moves bits.
template <typename Fn> static Lane moveBits(const Lane &A, Fn Move) {
  return Lane::partly(Move(A.Bits), Move(A.Unspecified));
}

/// A bit is free if it is free in an operand, or if a carry may reach it.
static Lane sum(const Lane &A, const Lane &B) {
  APInt Least = A.umin() + B.umin(), Greatest = A.umax() + B.umax();
  return Lane::partly(Least,
                      (Least ^ Greatest) | A.Unspecified | B.Unspecified);
}

static Lane difference(const Lane &A, const Lane &B) {
  APInt Least = A.umin() - B.umax(), Greatest = A.umax() - B.umin();
  return Lane::partly(Least,
                      (Least ^ Greatest) | A.Unspecified | B.Unspecified);
}

static Lane product(const Lane &A, const Lane &B) {
  unsigned Known = std::min(
      {A.Unspecified.countr_zero() + B.umax().countr_zero(),
       B.Unspecified.countr_zero() + A.umax().countr_zero(), A.width()});
  APInt Free = APInt::getBitsSetFrom(A.width(), Known);
  bool Overflow = false;
  APInt Greatest = A.umax().umul_ov(B.umax(), Overflow);
  if (!Overflow)
    Free &= APInt::getLowBitsSet(A.width(), Greatest.getActiveBits());
  return Lane::partly(A.umin() * B.umin(), Free);
}

/// Add, sub, mul and shl are at their extremes where their operands are.
static bool mayWrap(Call C, unsigned Opcode, bool Signed) {
  ScalarOp Checked{.Code = Opcode,
                   .Width = C.Args[0].width(),
                   .NSW = Signed,
                   .NUW = !Signed};
  auto Ends = [&](const Lane &L) {
    return std::array{Lane::exactly(Signed ? L.smin() : L.umin()),
                      Lane::exactly(Signed ? L.smax() : L.umax())};
  };
  for (const Lane &A : Ends(C.Args[0]))
    for (const Lane &B : Ends(C.Args[1]))
      if (applyInteger(Checked, {A, B}, C.Run).Poison)
        return true;
  return false;
}

static bool mayBreakWrapFlags(Call C) {
  return (C.NSW && mayWrap(C, C.Code, true)) ||
         (C.NUW && mayWrap(C, C.Code, false));
}

static Lane wrapped(Call C, unsigned Opcode) {
  auto *Rule = Opcode == Instruction::Add   ? sum
               : Opcode == Instruction::Sub ? difference
                                            : product;
  return Rule(C.Args[0], C.Args[1]);
}

static Lane withOverflow(Call C, unsigned Opcode, bool Signed) {
  if (C.Member == 0)
    return wrapped(C, Opcode);
  return mayWrap(C, Opcode, Signed) ? C.unspecified() : Lane::boolean(false);
}

static Lane shift(Call C) {
  const Lane &A = C.Args[0], &Amount = C.Args[1];
  if (Amount.umax().uge(C.Width) || mayBreakWrapFlags(C) ||
      (C.Exact && Amount.umax().ugt(A.umax().countr_zero())))
    return C.perhapsPoison();
  auto ShiftBy = [&](const APInt &By) {
    return moveBits(A, [&](const APInt &Bits) {
      return C.Code == Instruction::Shl    ? Bits.shl(By)
             : C.Code == Instruction::LShr ? Bits.lshr(By)
                                           : Bits.ashr(By);
    });
  };
  Choices Amounts = choicesOf(Amount);
  if (Amounts.empty())
    return C.unspecified();
  Lane Allowed = ShiftBy(Amounts[0].Bits);
  for (const Lane &By : drop_begin(Amounts))
    Allowed = either(Allowed, ShiftBy(By.Bits), C.Run);
  return Allowed;
}

static Lane funnelShift(Call C) {
  const Lane &Amount = C.Args[2];
  bool HighBitsAreIgnored =
      isPowerOf2_32(C.Width) && Amount.Unspecified.urem(C.Width) == 0;
  if (!Amount.isExact() && !HighBitsAreIgnored)
    return C.unspecified();
  auto Shift = [&](const APInt &High, const APInt &Low) {
    return applyInteger(C,
                        {Lane::exactly(High), Lane::exactly(Low),
                         Lane::exactly(Amount.Bits)},
                        C.Run)
        .Bits;
  };
  return Lane::partly(Shift(C[0], C[1]),
                      Shift(C.Args[0].Unspecified, C.Args[1].Unspecified));
}

static Lane mayTrap(Call C) {
  C.Run.inconclusive(
      "unspecified bits may make a division or fixed-point trap");
  return C.unspecified();
}

static Lane divide(Call C) {
  const Lane &A = C.Args[0], &B = C.Args[1];
  bool Signed = C.Code == Instruction::SDiv || C.Code == Instruction::SRem;
  if (B.umin().isZero() ||
      (Signed && A.smin().isMinSignedValue() && B.umax().isAllOnes()))
    return mayTrap(C);
  if (C.Exact)
    return C.perhapsPoison();
  if (C.Code == Instruction::UDiv)
    return between(A.umin().udiv(B.umax()), A.umax().udiv(B.umin()));
  if (C.Code == Instruction::URem)
    return between(APInt::getZero(C.Width), B.umax() - 1);
  return C.unspecified();
}

static Lane compare(CmpInst::Predicate Predicate, const Lane &A,
                    const Lane &B) {
  if (ICmpInst::isEquality(Predicate)) {
    if ((A.Bits ^ B.Bits).isSubsetOf(A.Unspecified | B.Unspecified))
      return Lane::unspecified(1);
    return Lane::boolean(Predicate == CmpInst::ICMP_NE);
  }
  bool Signed = CmpInst::isSigned(Predicate);
  bool AtOneEnd = ICmpInst::compare(Signed ? A.smin() : A.umin(),
                                    Signed ? B.smax() : B.umax(), Predicate);
  bool AtTheOther = ICmpInst::compare(Signed ? A.smax() : A.umax(),
                                      Signed ? B.smin() : B.umin(), Predicate);
  return AtOneEnd == AtTheOther ? Lane::boolean(AtOneEnd)
                                : Lane::unspecified(1);
}

static Lane pickIf(Call C, CmpInst::Predicate Predicate) {
  Lane Picked = selectLane(compare(Predicate, C.Args[0], C.Args[1]), C.Args[0],
                           C.Args[1], C.Run);
  return Lane::partly(Picked.Bits, Picked.Unspecified);
}

static Lane threeWay(Call C, CmpInst::Predicate Less) {
  Lane NotLess = moveBits(compare(Less, C.Args[1], C.Args[0]),
                          [&](const APInt &V) { return V.zext(C.Width); });
  return selectLane(compare(Less, C.Args[0], C.Args[1]),
                    Lane::exactly(APInt::getAllOnes(C.Width)), NotLess, C.Run);
}

/// Shifts and divisions see to this themselves.
static bool mayMakePoison(Call C) {
  const Lane &A = C.Args.front(), &B = C.Args.back();
  switch (C.Code) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    return mayBreakWrapFlags(C);
  case Instruction::Or:
    return C.Disjoint && A.umax().intersects(B.umax());
  case Instruction::Trunc:
    return (C.NUW && !A.umax().isIntN(C.Width)) ||
           (C.NSW && !(A.smin().isSignedIntN(C.Width) &&
                       A.smax().isSignedIntN(C.Width)));
  case Instruction::ZExt:
    return C.NonNeg && A.umax().isNegative();
  case Instruction::ICmp:
    return C.SameSign &&
           (A.Unspecified | B.Unspecified | (A.Bits ^ B.Bits)).isNegative();
  case intrinsic(Intrinsic::abs):
    return B.Bits.isOne() && A.smin().isMinSignedValue();
  case intrinsic(Intrinsic::ctlz):
  case intrinsic(Intrinsic::cttz):
    return B.Bits.isOne() && A.umin().isZero();
  case intrinsic(Intrinsic::sshl_sat):
  case intrinsic(Intrinsic::ushl_sat):
    return B.umax().uge(C.Width);
  default:
    return false;
  }
}

Lane applyToUnspecified(Call C) {
  if (mayMakePoison(C))
    return C.perhapsPoison();
  using I = Instruction;
  namespace N = Intrinsic;
  const Lane &A = C.Args.front(), &B = C.Args.back();
  auto FromTo = [](const APInt &Ones, const APInt &PossibleOnes) {
    return Lane::partly(Ones, Ones ^ PossibleOnes);
  };
  // clang-format off
  switch (C.Code) {
  case I::Add: case I::Sub: case I::Mul: return wrapped(C, C.Code);
  case I::UDiv: case I::SDiv: case I::URem: case I::SRem: return divide(C);
  case I::Shl: case I::LShr: case I::AShr: return shift(C);
  case I::And: return FromTo(A.umin() & B.umin(), A.umax() & B.umax());
  case I::Or: return FromTo(A.umin() | B.umin(), A.umax() | B.umax());
  case I::Xor: return Lane::partly(A.Bits ^ B.Bits, A.Unspecified | B.Unspecified);
  case I::Trunc:
  case I::ZExt: return moveBits(A, [&](const APInt &V) { return V.zextOrTrunc(C.Width); });
  case I::SExt: return moveBits(A, [&](const APInt &V) { return V.sext(C.Width); });
  case I::ICmp: return compare(C.Predicate, A, B);

  case intrinsic(N::abs): return A.umax().isNegative() ? C.unspecified() : Lane::partly(A.Bits, A.Unspecified);
  case intrinsic(N::smin): return pickIf(C, CmpInst::ICMP_SLE);
  case intrinsic(N::smax): return pickIf(C, CmpInst::ICMP_SGE);
  case intrinsic(N::umin): return pickIf(C, CmpInst::ICMP_ULE);
  case intrinsic(N::umax): return pickIf(C, CmpInst::ICMP_UGE);
  case intrinsic(N::scmp): return threeWay(C, CmpInst::ICMP_SLT);
  case intrinsic(N::ucmp): return threeWay(C, CmpInst::ICMP_ULT);

  case intrinsic(N::ctpop): return between(C, A.umin().popcount(), A.umax().popcount());
  case intrinsic(N::ctlz): return between(C, A.umax().countl_zero(), A.umin().countl_zero());
  case intrinsic(N::cttz): return between(C, A.umax().countr_zero(), A.umin().countr_zero());
  case intrinsic(N::bswap): return moveBits(A, [](const APInt &V) { return V.byteSwap(); });
  case intrinsic(N::bitreverse): return moveBits(A, [](const APInt &V) { return V.reverseBits(); });
  case intrinsic(N::fshl): case intrinsic(N::fshr): return funnelShift(C);

  case intrinsic(N::sadd_with_overflow): return withOverflow(C, I::Add, true);
  case intrinsic(N::uadd_with_overflow): return withOverflow(C, I::Add, false);
  case intrinsic(N::ssub_with_overflow): return withOverflow(C, I::Sub, true);
  case intrinsic(N::usub_with_overflow): return withOverflow(C, I::Sub, false);
  case intrinsic(N::smul_with_overflow): return withOverflow(C, I::Mul, true);
  case intrinsic(N::umul_with_overflow): return withOverflow(C, I::Mul, false);

  case intrinsic(N::clmul): case intrinsic(N::pext): case intrinsic(N::pdep):
  case intrinsic(N::sadd_sat): case intrinsic(N::uadd_sat):
  case intrinsic(N::ssub_sat): case intrinsic(N::usub_sat):
  case intrinsic(N::sshl_sat): case intrinsic(N::ushl_sat):
  case intrinsic(N::smul_fix_sat): case intrinsic(N::umul_fix_sat):
    return C.unspecified();
  case intrinsic(N::sdiv_fix_sat): case intrinsic(N::udiv_fix_sat):
    return C.Args[1].umin().isZero() ? mayTrap(C) : C.unspecified();
  // The safe answer for an operation that has no rule here.
  default: return mayTrap(C);
  }
  // clang-format on
}

} // namespace iselfuzz::interp
