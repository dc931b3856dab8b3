// The floating-point operations, and the freedom that NaNs, fast-math flags and
// denormal modes give them.

#include "oracles/interp/scalar/Scalar.h"
#include "support/compat/IR.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

#include <cmath>

namespace iselfuzz::interp {

using Call = const ScalarCall &;
constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

static unsigned precisionOf(const fltSemantics &Format) {
  return APFloat::semanticsPrecision(Format);
}

static APInt fractionMask(const fltSemantics &Format) {
  return APInt::getLowBitsSet(APFloat::getSizeInBits(Format),
                              precisionOf(Format) - 1);
}

static bool isX87(const fltSemantics &Format) {
  return &Format == &APFloat::x87DoubleExtended();
}

/// The x87's format spells out the leading bit, which may then be wrong.
static bool isMalformed(const APInt &Bits, const fltSemantics &Format) {
  return isX87(Format) &&
         Bits[63] != (Bits.extractBitsAsZExtValue(15, 64) != 0);
}

static unsigned quietBitOf(const fltSemantics &Format) {
  return precisionOf(Format) - 2;
}

static Lane bitsOf(const APFloat &Value) {
  return Lane::exactly(Value.bitcastToAPInt());
}

Lane anyNaN(const fltSemantics &Format) {
  APInt Free = fractionMask(Format);
  Free.setSignBit();
  return {APFloat::getQNaN(Format).bitcastToAPInt(), Free, false, true};
}

/// The result of arithmetic, which may give any NaN for a NaN.
static Lane is(const APFloat &Result) {
  return Result.isNaN() ? anyNaN(Result.getSemantics()) : bitsOf(Result);
}

FPClassTest possibleClasses(const Lane &Value, const fltSemantics &Format) {
  if (Value.isExact() && !isMalformed(Value.Bits, Format))
    return APFloat(Format, Value.Bits).classify();
  if (Value.IsNaN)
    return Value.umin()[quietBitOf(Format)] ? fcQNan : fcNan;
  if (isX87(Format) || &Format == &APFloat::PPCDoubleDouble())
    return fcAllFlags;
  APInt Fraction = fractionMask(Format);
  APInt Exponent = APFloat::getInf(Format).bitcastToAPInt();
  bool MayBeWhole = !Value.umin().intersects(Fraction);
  bool MayHaveFraction = Value.umax().intersects(Fraction);
  FPClassTest Classes = fcNone;
  if (Exponent.isSubsetOf(Value.umax()))
    Classes |=
        (MayBeWhole ? fcInf : fcNone) | (MayHaveFraction ? fcNan : fcNone);
  if (!Value.umin().intersects(Exponent))
    Classes |= (MayBeWhole ? fcZero : fcNone) |
               (MayHaveFraction ? fcSubnormal : fcNone);
  if (Value.umax().intersects(Exponent) && !Exponent.isSubsetOf(Value.umin()))
    Classes |= fcNormal;
  if (!Value.Unspecified.isSignBitSet())
    Classes &= fcNan | (Value.Bits.isNegative() ? fcNegative : fcPositive);
  return Classes;
}

Lane excludeClasses(Lane Value, const fltSemantics &Format,
                    FPClassTest Excluded, RunState &Run) {
  if (Value.Poison || Excluded == fcNone)
    return Value;
  FPClassTest Possible = possibleClasses(Value, Format);
  if (!(Possible & Excluded))
    return Value;
  return Possible & ~Excluded ? Run.perhapsPoison(Value.width())
                              : Lane::poison(Value.width());
}

Lane applyFastMath(Lane Value, const fltSemantics &Format, FastMathFlags Flags,
                   RunState &Run) {
  if (Flags.noSignedZeros() && (possibleClasses(Value, Format) & fcZero))
    Value.Unspecified.setSignBit();
  return excludeClasses(std::move(Value), Format,
                        (Flags.noNaNs() ? fcNan : fcNone) |
                            (Flags.noInfs() ? fcInf : fcNone),
                        Run);
}

namespace {
/// The magnitude of a finite number other than zero: Digits * 2^Exponent.
struct Scaled {
  APInt Digits;
  int Exponent;

  explicit Scaled(const APFloat &Value) {
    const fltSemantics &Format = Value.getSemantics();
    unsigned Point = precisionOf(Format) - 1;
    APInt Bits = abs(Value).bitcastToAPInt();
    int Biased = Bits.lshr(Point + isX87(Format)).getZExtValue();
    Digits = Bits & fractionMask(Format);
    Digits.setBitVal(Point, Biased != 0);
    Exponent = std::max(Biased, 1) - APFloat::semanticsMaxExponent(Format) -
               static_cast<int>(Point);
  }

  /// The same number, with \p Count more digits.
  void refine(unsigned Count) {
    Digits = Digits.zext(Digits.getBitWidth() + Count).shl(Count);
    Exponent -= static_cast<int>(Count);
  }
};
} // namespace

static APFloat scale(const fltSemantics &Format, const APInt &Digits,
                     int Exponent, RoundingMode Mode = Nearest) {
  APFloat Result(Format);
  Result.convertFromAPInt(Digits, /*IsSigned=*/false, Mode);
  return scalbn(Result, Exponent, Nearest);
}

/// On integers: APFloat::mod takes a step for each bit of the quotient.
static Lane remainder(Call C) {
  APFloat X = C.number(0), Y = C.number(1);
  if (!X.isFinite() || Y.isNaN() || Y.isZero())
    return anyNaN(*C.To);
  if (abs(X) < abs(Y))
    return is(X);
  Scaled Top(X), Bottom(Y);
  Top.refine(Top.Exponent - Bottom.Exponent);
  APInt Rest = Top.Digits.urem(Bottom.Digits.zext(Top.Digits.getBitWidth()));
  return is(APFloat::copySign(scale(*C.To, Rest, Top.Exponent), X));
}

static Lane squareRoot(Call C) {
  APFloat X = C.number(0);
  if (X.isZero() || X.isNaN() || X.isPosInfinity())
    return is(X);
  if (X.isNegative())
    return anyNaN(*C.To);
  // Find one digit more than fits, then append one that tells if any follow.
  unsigned RootDigits = precisionOf(*C.To) + 1;
  Scaled Square(X);
  Square.refine(2 * RootDigits - 1 - Square.Digits.getActiveBits());
  Square.refine(Square.Exponent & 1);
  APInt Rest = Square.Digits.zextOrTrunc(2 * RootDigits + 2);
  APInt Root = APInt::getZero(Rest.getBitWidth());
  for (unsigned Digit = RootDigits; Digit-- > 0;) {
    APInt Growth = Root.shl(Digit + 1);
    Growth.setBit(2 * Digit);
    if (Rest.uge(Growth)) {
      Rest -= Growth;
      Root.setBit(Digit);
    }
  }
  return is(scale(*C.To, Root.shl(1) + !Rest.isZero(), Square.Exponent / 2 - 1,
                  C.Rounding));
}

using Arithmetic = APFloat::opStatus (APFloat::*)(const APFloat &,
                                                  RoundingMode);

static APFloat compute(Call C, APFloat X, Arithmetic Operation,
                       const APFloat &Y) {
  (X.*Operation)(Y, C.Rounding);
  return X;
}

template <Arithmetic Operation> static Lane arithmetic(Call C) {
  return is(compute(C, C.number(0), Operation, C.number(1)));
}

static Lane fusedMultiplyAdd(Call C) {
  APFloat Result = C.number(0);
  Result.fusedMultiplyAdd(C.number(1), C.number(2), C.Rounding);
  return is(Result);
}

/// Hardware may flush a result that only rounding would make normal.
static bool mayBeFlushed(const APFloat &Result) {
  return Result.isDenormal() || Result.isSmallestNormalized();
}

static Lane multiplyAdd(Call C) {
  APFloat Product = compute(C, C.number(0), &APFloat::multiply, C.number(1));
  if (C.MayFlushDenormals && mayBeFlushed(Product))
    return C.unspecified();
  return either(fusedMultiplyAdd(C),
                is(compute(C, Product, &APFloat::add, C.number(2))), C.Run);
}

enum class OnNaN { Propagate, Ignore, IgnoreIfQuiet };

template <bool Greater, OnNaN Rule> static Lane extreme(Call C) {
  APFloat X = C.number(0), Y = C.number(1);
  if (X.isNaN() || Y.isNaN()) {
    if (Rule == OnNaN::Propagate || (X.isNaN() && Y.isNaN()))
      return anyNaN(*C.To);
    // A NaN or the number; in a reduction, any of the numbers.
    if (Rule == OnNaN::IgnoreIfQuiet && (X.isSignaling() || Y.isSignaling()))
      return C.unspecified();
    return is(X.isNaN() ? Y : X);
  }
  if (X != Y)
    return is((X > Y) == Greater ? X : Y);
  // The LangRef orders minnum's zeros in one place, and not in another.
  if (Rule == OnNaN::IgnoreIfQuiet)
    return either(is(X), is(Y), C.Run);
  return is(X.isNegative() == Greater ? Y : X);
}

static APFloat rounded(APFloat Value, RoundingMode Mode) {
  Value.roundToIntegral(Mode);
  return Value;
}

/// Dynamic stands for the operation's own mode.
static RoundingMode modeOf(Call C, RoundingMode Mode) {
  return Mode == RoundingMode::Dynamic ? C.Rounding : Mode;
}

template <RoundingMode Mode> static Lane roundTo(Call C) {
  return is(rounded(C.number(0), modeOf(C, Mode)));
}

/// Nothing if the rounded operand does not fit.
static std::optional<Lane> toInteger(Call C, bool Signed, RoundingMode Mode) {
  APSInt Wide(C.Width + 2, /*isUnsigned=*/false);
  bool IsExact = false;
  if (C.number(0).convertToInteger(Wide, Mode, &IsExact) ==
          APFloat::opInvalidOp ||
      !(Signed ? Wide.isSignedIntN(C.Width) : Wide.isIntN(C.Width)))
    return std::nullopt;
  return Lane::exactly(Wide.trunc(C.Width));
}

template <bool Signed> static Lane toIntegerOrPoison(Call C) {
  return toInteger(C, Signed, RoundingMode::TowardZero).value_or(C.poison());
}

template <RoundingMode Mode> static Lane toLong(Call C) {
  if (C.Width > 64)
    C.Run.inconclusive("the LangRef is unclear on lround and its kin with a "
                       "result wider than libm's");
  return toInteger(C, /*Signed=*/true, modeOf(C, Mode))
      .value_or(C.unspecified());
}

template <bool Signed> static Lane toSaturated(Call C) {
  if (C.number(0).isNaN())
    return Lane::exactly(APInt::getZero(C.Width));
  APInt Least =
      Signed ? APInt::getSignedMinValue(C.Width) : APInt::getZero(C.Width);
  return toInteger(C, Signed, RoundingMode::TowardZero)
      .value_or(Lane::exactly(C[0].isNegative() ? Least : ~Least));
}

template <bool Signed> static Lane fromInteger(Call C) {
  if (C.NonNeg && C[0].isNegative())
    return C.poison();
  APFloat Result(*C.To);
  Result.convertFromAPInt(C[0], Signed, C.Rounding);
  return is(Result);
}

static Lane convert(Call C) {
  APFloat Result = C.number(0);
  bool LosesInfo = false;
  Result.convert(*C.To, C.Rounding, &LosesInfo);
  return is(Result);
}

static Lane loadExponent(Call C) {
  constexpr int Enough = 1 << 17;
  int Exponent = C[1].isSignedIntN(18) ? static_cast<int>(C[1].getSExtValue())
                 : C[1].isNegative()   ? -Enough
                                       : Enough;
  return is(scalbn(C.number(0), Exponent, C.Rounding));
}

/// The order of its multiplications is open, so only an exact power is known.
static Lane integerPower(Call C) {
  APFloat Base = C.number(0), Power = APFloat::getOne(*C.To);
  constexpr unsigned MaxExponent = 64;
  if (C[1].isNegative() || C[1].ugt(MaxExponent) || !Base.isNormal())
    return C.unspecified();
  for (uint64_t Left = C[1].getZExtValue(); Left; --Left)
    if (Power.multiply(Base, Nearest) != APFloat::opOK || !Power.isNormal())
      return C.unspecified();
  return is(Power);
}

static Lane splitExponent(Call C) {
  APFloat X = C.number(0);
  int Exponent = X.isFiniteNonZero() ? ilogb(X) + 1 : 0;
  if (C.Member == 0)
    return is(scalbn(X, -Exponent, Nearest));
  if (!X.isFinite() || !isIntN(C.Width, Exponent))
    return C.unspecified();
  return Lane::exactly(APInt(C.Width, Exponent, /*isSigned=*/true));
}

static Lane splitFraction(Call C) {
  APFloat X = C.number(0), Whole = rounded(X, RoundingMode::TowardZero);
  if (C.Member == 1)
    return is(Whole);
  return is(APFloat::copySign(
      X.isInfinity() ? APFloat::getZero(*C.To) : X - Whole, X));
}

static Lane withSign(Lane Value, bool Negative, bool Unspecified) {
  Value.Bits.setBitVal(Value.width() - 1, Negative);
  Value.Unspecified.setBitVal(Value.width() - 1, Unspecified);
  Value.Origin = {};
  return Value;
}

namespace {
struct FloatRule {
  enum Manner {
    /// Needs exact operands, and fast-math rewrites may change its result.
    Computes,
    /// Needs exact operands.
    Tests,
    /// Changes the sign bit alone, and takes operands as they are.
    SetsSign,
  };
  /// How many of the operands, from the first, are floating-point.
  unsigned Numbers = 0;
  Lane (*Meaning)(Call) = nullptr;
  Manner How = Computes;
};
} // namespace

static FloatRule ruleOf(unsigned Code) {
  using I = Instruction;
  using R = RoundingMode;
  namespace N = Intrinsic;
  // clang-format off
  static const DenseMap<unsigned, FloatRule> Rules = {
    {I::FNeg, {1, [](Call C) { return withSign(C.Args[0], !C[0].isNegative(), C.Args[0].Unspecified.isNegative()); }, FloatRule::SetsSign}},
    {intrinsic(N::fabs), {1, [](Call C) { return withSign(C.Args[0], false, false); }, FloatRule::SetsSign}},
    {intrinsic(N::copysign), {2, [](Call C) { return withSign(C.Args[0], C[1].isNegative(), C.Args[1].Unspecified.isNegative()); }, FloatRule::SetsSign}},

    {I::FCmp, {2, [](Call C) { return Lane::boolean(FCmpInst::compare(C.number(0), C.number(1), C.Predicate)); }, FloatRule::Tests}},
    {intrinsic(N::is_fpclass), {1, [](Call C) { return Lane::boolean(C.number(0).classify() & C[1].getZExtValue()); }, FloatRule::Tests}},

    {I::FAdd, {2, arithmetic<&APFloat::add>}},
    {I::FSub, {2, arithmetic<&APFloat::subtract>}},
    {I::FMul, {2, arithmetic<&APFloat::multiply>}},
    {I::FDiv, {2, arithmetic<&APFloat::divide>}},
    {I::FRem, {2, remainder}},
    {intrinsic(N::fma), {3, fusedMultiplyAdd}},
    {intrinsic(N::fmuladd), {3, multiplyAdd}},
    {intrinsic(N::sqrt), {1, squareRoot}},
    {intrinsic(N::canonicalize), {1, [](Call C) { return is(C.number(0)); }}},
    {intrinsic(N::ldexp), {1, loadExponent}},
    {intrinsic(N::powi), {1, integerPower}},
    {intrinsic(N::frexp), {1, splitExponent}},
    {intrinsic(N::modf), {1, splitFraction}},

    {intrinsic(N::minnum), {2, extreme<false, OnNaN::IgnoreIfQuiet>}},
    {intrinsic(N::maxnum), {2, extreme<true, OnNaN::IgnoreIfQuiet>}},
    {intrinsic(N::minimum), {2, extreme<false, OnNaN::Propagate>}},
    {intrinsic(N::maximum), {2, extreme<true, OnNaN::Propagate>}},
    {intrinsic(N::minimumnum), {2, extreme<false, OnNaN::Ignore>}},
    {intrinsic(N::maximumnum), {2, extreme<true, OnNaN::Ignore>}},

    {intrinsic(N::floor), {1, roundTo<R::TowardNegative>}},
    {intrinsic(N::ceil), {1, roundTo<R::TowardPositive>}},
    {intrinsic(N::trunc), {1, roundTo<R::TowardZero>}},
    {intrinsic(N::round), {1, roundTo<R::NearestTiesToAway>}},
    {intrinsic(N::roundeven), {1, roundTo<Nearest>}},
    {intrinsic(N::rint), {1, roundTo<R::Dynamic>}},
    {intrinsic(N::nearbyint), {1, roundTo<R::Dynamic>}},

    {I::FPTrunc, {1, convert}},
    {I::FPExt, {1, convert}},
    {I::UIToFP, {0, fromInteger<false>}},
    {I::SIToFP, {0, fromInteger<true>}},
    {I::FPToUI, {1, toIntegerOrPoison<false>}},
    {I::FPToSI, {1, toIntegerOrPoison<true>}},
    {intrinsic(N::fptoui_sat), {1, toSaturated<false>}},
    {intrinsic(N::fptosi_sat), {1, toSaturated<true>}},
    {intrinsic(N::lround), {1, toLong<R::NearestTiesToAway>}},
    {intrinsic(N::llround), {1, toLong<R::NearestTiesToAway>}},
    {intrinsic(N::lrint), {1, toLong<R::Dynamic>}},
    {intrinsic(N::llrint), {1, toLong<R::Dynamic>}},
  };
  // clang-format on
  return Rules.lookup(Code);
}

bool isFloatOp(unsigned Code) { return ruleOf(Code).Meaning != nullptr; }

static Choices numberChoices(Call C, const Lane &Operand) {
  if (Operand.IsNaN) {
    Choices NaNs{bitsOf(APFloat::getQNaN(*C.From))};
    if (possibleClasses(Operand, *C.From) & fcSNan)
      NaNs.push_back(bitsOf(APFloat::getSNaN(*C.From)));
    return NaNs;
  }
  Choices All = choicesOf(Operand);
  if (!All.empty() && C.MayFlushDenormals &&
      (possibleClasses(Operand, *C.From) & fcSubnormal))
    for (bool Negative : {false, true})
      All.push_back(bitsOf(APFloat::getZero(*C.From, Negative)));
  return All;
}

static Lane anyResult(Call C) {
  bool MayMakePoison = C.Code == Instruction::FPToUI ||
                       C.Code == Instruction::FPToSI ||
                       (C.NonNeg && C.Args[0].umax().isNegative());
  return MayMakePoison ? C.perhapsPoison() : C.unspecified();
}

static Lane allowFlushing(Call C, Lane Result) {
  if (!C.To || Result.Poison || Result.IsNaN)
    return Result;
  APInt LeastMagnitude = Result.umin();
  LeastMagnitude.clearSignBit();
  APFloat Least(*C.To, LeastMagnitude);
  // Zero itself is never flushed, so -0.0 keeps its sign.
  if (mayBeFlushed(Least) || (Least.isZero() && !Result.isExact()))
    Result.Unspecified |= Result.Bits;
  return Result;
}

static bool choosesOperand(unsigned Code) {
  namespace N = Intrinsic;
  return is_contained({intrinsic(N::minnum), intrinsic(N::maxnum),
                       intrinsic(N::minimum), intrinsic(N::maximum),
                       intrinsic(N::minimumnum), intrinsic(N::maximumnum)},
                      Code);
}

/// For an operation whose rounding is not known: a result that needs none.
static Lane ifExact(Call C, Lane (*Meaning)(Call)) {
  ScalarCall Up = C, Down = C;
  Up.Rounding = RoundingMode::TowardPositive;
  Down.Rounding = RoundingMode::TowardNegative;
  Lane Most = Meaning(Up), Least = Meaning(Down);
  if (Most.Poison || Most.IsNaN ||
      (Most.isExact() && Least.isExact() && Most.Bits == Least.Bits))
    return Most;
  // The sign of a sum that is zero follows the mode too.
  bool AreZero = C.To && APFloat(*C.To, Most.Bits).isZero() &&
                 APFloat(*C.To, Least.Bits).isZero();
  return AreZero ? either(Most, Least, C.Run) : C.unspecified();
}

static Lane applyMeaning(Call C, const FloatRule &Rule) {
  for (const Lane &Number : C.Args.take_front(Rule.Numbers))
    if (isMalformed(Number.Bits, *C.From))
      return anyResult(C);
  return C.Rounding == RoundingMode::Dynamic ? ifExact(C, Rule.Meaning)
                                             : Rule.Meaning(C);
}

/// Sums and products of small integers are exact however they are regrouped or
/// fused. A lane's Reach bounds all that any such order computes on its way.
static Lane exactInAnyOrder(Call C, const FloatRule &Rule) {
  SmallVector<Lane, 3> Numbers;
  SmallVector<float, 3> Reaches;
  for (const Lane &Arg : C.Args) {
    APFloat Number(*C.From, Arg.Bits);
    bool IsZero = Number.isZero() && Arg.Unspecified.isSignMask();
    if (!(Arg.isExact() || IsZero) || !Number.isInteger())
      return C.unspecified();
    Numbers.push_back(Lane::exactly(Arg.Bits));
    bool LosesInfo = false;
    Number.convert(APFloat::IEEEsingle(), Nearest, &LosesInfo);
    Reaches.push_back(
        std::max({std::abs(Number.convertToFloat()), Arg.Reach, 1.0F}));
  }
  bool Adds = C.Code == Instruction::FAdd || C.Code == Instruction::FSub;
  float Reach =
      Adds ? Reaches[0] + Reaches[1]
           : Reaches[0] * Reaches[1] + (Reaches.size() > 2 ? Reaches[2] : 0);
  // One bit is spare, for what a pass through memory makes a lane forget.
  if (Reach > std::ldexp(1.0F, std::min(precisionOf(*C.To), 24U) - 1))
    return C.unspecified();
  Lane Result = applyMeaning({C, Numbers, C.Run}, Rule);
  if (possibleClasses(Result, *C.To) & fcZero)
    Result.Unspecified.setSignBit();
  Result.Reach = Reach;
  return Result;
}

static Lane applyRule(Call C, const FloatRule &Rule) {
  if (Rule.How == FloatRule::SetsSign)
    return Rule.Meaning(C);
  FastMathFlags Flags = C.FastMath;
  if (Rule.How == FloatRule::Computes &&
      (Flags.allowReassoc() || Flags.allowReciprocal() ||
       Flags.allowContract() || Flags.approxFunc()))
    return is_contained<unsigned>({Instruction::FAdd, Instruction::FSub,
                                   Instruction::FMul, intrinsic(Intrinsic::fma),
                                   intrinsic(Intrinsic::fmuladd)},
                                  C.Code)
               ? exactInAnyOrder(C, Rule)
               : anyResult(C);
  if (!C.MayFlushDenormals && all_of(C.Args, std::mem_fn(&Lane::isExact)))
    return applyMeaning(C, Rule);

  SmallVector<Choices, 3> Operands;
  for (auto [Index, Arg] : enumerate(C.Args)) {
    Operands.push_back(Index < Rule.Numbers ? numberChoices(C, Arg)
                                            : choicesOf(Arg));
    if (Operands.back().empty())
      return anyResult(C);
  }
  return tryEach(C, Operands, C.Run, [&](Call Picked) {
    Lane Result = applyMeaning(Picked, Rule);
    if (!C.MayFlushDenormals)
      return Result;
    // An operand may be compared as zero, and then be passed on as it is.
    if (choosesOperand(C.Code) && (possibleClasses(Result, *C.To) & fcZero))
      for (const Lane &Operand : C.Args)
        if (possibleClasses(Operand, *C.From) & fcSubnormal)
          Result = either(Result, Operand, C.Run);
    return allowFlushing(C, Result);
  });
}

/// Arithmetic may pass a signalling NaN on, but makes none of its own.
static bool makesOnlyQuietNaNs(Call C, const FloatRule &Rule) {
  return Rule.How == FloatRule::Computes && !C.MayInvertQuietBit &&
         (C.Code == intrinsic(Intrinsic::canonicalize) ||
          none_of(C.Args.take_front(Rule.Numbers), [&](const Lane &Number) {
            return possibleClasses(Number, *C.From) & fcSNan;
          }));
}

Lane applyFloat(const ScalarOp &Op, ArrayRef<Lane> Args, RunState &Run) {
  if (is_contained({Op.From, Op.To}, &APFloat::PPCDoubleDouble())) {
    Run.unsupported("arithmetic on ppc_fp128");
    return Lane::poison(Op.Width);
  }
  FloatRule Rule = ruleOf(Op.Code);
  SmallVector<Lane, 3> Operands(Args);
  for (Lane &Operand : MutableArrayRef(Operands).take_front(Rule.Numbers))
    Operand = applyFastMath(Operand, *Op.From, Op.FastMath, Run);
  if (any_of(Operands, std::mem_fn(&Lane::Poison)))
    return Lane::poison(Op.Width);
  Lane Result = applyRule({Op, Operands, Run}, Rule);
  if (Result.IsNaN && makesOnlyQuietNaNs({Op, Operands, Run}, Rule)) {
    Result.Bits.setBit(quietBitOf(*Op.To));
    Result.Unspecified.clearBit(quietBitOf(*Op.To));
  }
  return Op.To ? applyFastMath(Result, *Op.To, Op.FastMath, Run) : Result;
}

} // namespace iselfuzz::interp
