// libgcc's floating-point helpers, and the exact functions of libm.

#include "Modes.h"

namespace iselfuzz::runtime {

// Comparisons return a whole register, whichever part of it the caller tests.
#define COMPARISON(Name, M, Unordered)                                         \
  HELPER intptr_t __##Name##M##2(IN(M) A, IN(M) B) {                           \
    return compare(mode::M::F, mode::M::in(A), mode::M::in(B), Unordered);     \
  }

/// Calls Operation(format, operands, any further arguments).
#define UNARY(Name, M, Operation, ...)                                         \
  HELPER OUT(M) Name(IN(M) A) {                                                \
    return mode::M::out(                                                       \
        Operation(mode::M::F, mode::M::in(A)__VA_OPT__(, ) __VA_ARGS__));      \
  }
#define BINARY(Name, M, Operation, ...)                                        \
  HELPER OUT(M) Name(IN(M) A, IN(M) B) {                                       \
    return mode::M::out(Operation(mode::M::F, mode::M::in(A),                  \
                                  mode::M::in(B)__VA_OPT__(, ) __VA_ARGS__));  \
  }

#define ARITHMETIC(M)                                                          \
  BINARY(__add##M##3, M, add)                                                  \
  BINARY(__sub##M##3, M, subtract)                                             \
  BINARY(__mul##M##3, M, multiply)                                             \
  BINARY(__div##M##3, M, divide)                                               \
  COMPARISON(eq, M, 1)                                                         \
  COMPARISON(ne, M, 1)                                                         \
  COMPARISON(lt, M, 1)                                                         \
  COMPARISON(le, M, 1)                                                         \
  COMPARISON(gt, M, -1)                                                        \
  COMPARISON(ge, M, -1)                                                        \
  HELPER intptr_t __unord##M##2(IN(M) A, IN(M) B) {                            \
    return mode::M::F.isNaN(mode::M::in(A)) ||                                 \
           mode::M::F.isNaN(mode::M::in(B));                                   \
  }

ARITHMETIC(sf)
ARITHMETIC(df)
EXPANDED(ARITHMETIC, QUAD)

#define CONVERSION(Name, From, To)                                             \
  HELPER OUT(To) __##Name##From##To##2(IN(From) A) {                           \
    return mode::To::out(                                                      \
        convert(mode::From::F, mode::To::F, mode::From::in(A)));               \
  }
#define CONVERSIONS(Narrow, Wide)                                              \
  CONVERSION(extend, Narrow, Wide)                                             \
  CONVERSION(trunc, Wide, Narrow)

CONVERSIONS(hf, sf)
CONVERSIONS(hf, df)
CONVERSIONS(hf, QUAD)
#ifdef __x86_64__
/// LLVM passes this an integer, as compiler-rt expects, though libgcc does not.
HELPER float __extendbfsf2(Passed<uint16_t> A) {
  return mode::sf::out(
      convert(BFloatFormat, SingleFormat, static_cast<uint16_t>(A)));
}
CONVERSION(trunc, sf, bf)
#else
CONVERSIONS(bf, sf)
#endif
CONVERSIONS(bf, df)
CONVERSIONS(bf, QUAD)
CONVERSIONS(sf, df)
CONVERSIONS(sf, QUAD)
CONVERSIONS(df, QUAD)
#if __LDBL_MANT_DIG__ == 64
CONVERSIONS(hf, xf)
CONVERSIONS(bf, xf)
CONVERSIONS(xf, tf)
#endif

// These two pass a half as an integer. Eabi.cpp has ARM's.
#ifndef __arm__
HELPER float __gnu_h2f_ieee(Passed<uint16_t> A) {
  return mode::sf::out(
      convert(HalfFormat, SingleFormat, static_cast<uint16_t>(A)));
}
HELPER uint16_t __gnu_f2h_ieee(float A) {
  return convert(SingleFormat, HalfFormat, mode::sf::in(A));
}
#endif

#define INTEGER_CONVERSION(M, I, U, S)                                         \
  HELPER S __fix##M##I(IN(M) A) {                                              \
    return toInteger(mode::M::F, mode::M::in(A), 8 * sizeof(S), true);         \
  }                                                                            \
  HELPER U __fixuns##M##I(IN(M) A) {                                           \
    return toInteger(mode::M::F, mode::M::in(A), 8 * sizeof(U), false);        \
  }                                                                            \
  HELPER OUT(M) __float##I##M(Passed<U> A) {                                   \
    return mode::M::out(fromSigned(mode::M::F, static_cast<S>(A)));            \
  }                                                                            \
  HELPER OUT(M) __floatun##I##M(Passed<U> A) {                                 \
    return mode::M::out(fromInteger(mode::M::F, false, static_cast<U>(A)));    \
  }
#define INTEGER_CONVERSIONS(M)                                                 \
  INTEGER_CONVERSION(M, si, uint32_t, int32_t)                                 \
  INTEGER_CONVERSION(M, di, uint64_t, int64_t)                                 \
  INTEGER_CONVERSION(M, ti, UInt128, Int128)

INTEGER_CONVERSIONS(hf)
INTEGER_CONVERSIONS(bf)
INTEGER_CONVERSIONS(sf)
INTEGER_CONVERSIONS(df)
INTEGER_CONVERSIONS(QUAD)
#if __LDBL_MANT_DIG__ == 64
INTEGER_CONVERSIONS(xf)
#endif

#define INTEGER_POWER(M)                                                       \
  HELPER OUT(M) __powi##M##2(IN(M) A, Passed<int> Power) {                     \
    return mode::M::out(                                                       \
        integerPower(mode::M::F, mode::M::in(A), static_cast<int>(Power)));    \
  }

INTEGER_POWER(sf)
INTEGER_POWER(df)
EXPANDED(INTEGER_POWER, QUAD)
#if __LDBL_MANT_DIG__ == 64
INTEGER_POWER(xf)
#endif

#define TO_INTEGER(Name, M, Integer, How)                                      \
  HELPER Integer Name(IN(M) A) {                                               \
    Bits Whole = roundToIntegral(mode::M::F, mode::M::in(A), Rounding::How);   \
    return toInteger(mode::M::F, Whole, 8 * sizeof(Integer), true);            \
  }

#define LIBM(M, Suffix)                                                        \
  UNARY(sqrt##Suffix, M, squareRoot)                                           \
  UNARY(floor##Suffix, M, roundToIntegral, Rounding::Down)                     \
  UNARY(ceil##Suffix, M, roundToIntegral, Rounding::Up)                        \
  UNARY(trunc##Suffix, M, roundToIntegral, Rounding::TowardZero)               \
  UNARY(round##Suffix, M, roundToIntegral, Rounding::NearestAway)              \
  UNARY(roundeven##Suffix, M, roundToIntegral, Rounding::NearestEven)          \
  UNARY(rint##Suffix, M, roundToIntegral, Rounding::NearestEven)               \
  UNARY(nearbyint##Suffix, M, roundToIntegral, Rounding::NearestEven)          \
  UNARY(fabs##Suffix, M, copySign, 0)                                          \
  BINARY(copysign##Suffix, M, copySign)                                        \
  BINARY(fmod##Suffix, M, modulo)                                              \
  BINARY(fmin##Suffix, M, extreme, false, IgnoredNaNs::Quiet)                  \
  BINARY(fmax##Suffix, M, extreme, true, IgnoredNaNs::Quiet)                   \
  BINARY(fminimum##Suffix, M, extreme, false, IgnoredNaNs::None)               \
  BINARY(fmaximum##Suffix, M, extreme, true, IgnoredNaNs::None)                \
  BINARY(fminimum_num##Suffix, M, extreme, false, IgnoredNaNs::All)            \
  BINARY(fmaximum_num##Suffix, M, extreme, true, IgnoredNaNs::All)             \
  TO_INTEGER(lround##Suffix, M, long, NearestAway)                             \
  TO_INTEGER(llround##Suffix, M, long long, NearestAway)                       \
  TO_INTEGER(lrint##Suffix, M, long, NearestEven)                              \
  TO_INTEGER(llrint##Suffix, M, long long, NearestEven)                        \
  HELPER OUT(M) fma##Suffix(IN(M) A, IN(M) B, IN(M) C) {                       \
    return mode::M::out(multiplyAdd(mode::M::F, mode::M::in(A),                \
                                    mode::M::in(B), mode::M::in(C)));          \
  }                                                                            \
  HELPER OUT(M) ldexp##Suffix(IN(M) A, Passed<int> Power) {                    \
    return mode::M::out(                                                       \
        scale(mode::M::F, mode::M::in(A), static_cast<int>(Power)));           \
  }                                                                            \
  HELPER OUT(M) frexp##Suffix(IN(M) A, int *Power) {                           \
    return mode::M::out(splitExponent(mode::M::F, mode::M::in(A), *Power));    \
  }                                                                            \
  HELPER OUT(M) modf##Suffix(IN(M) A, OUT(M) * Whole) {                        \
    *Whole = mode::M::out(                                                     \
        roundToIntegral(mode::M::F, mode::M::in(A), Rounding::TowardZero));    \
    return mode::M::out(fractionalPart(mode::M::F, mode::M::in(A)));           \
  }

// NOLINTBEGIN(readability-identifier-naming): the names are C's.
FOR_EACH_LIBM_TYPE(LIBM)
// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runtime
