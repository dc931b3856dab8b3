// libgcc's floating-point helpers, and the exact functions of libm.

#include "SoftFloat.h"

namespace iselfuzz::runtime {

// Each mode, under libgcc's name, says how its values are encoded and passed.
namespace mode {

template <typename Value, typename Integer, const Format &Encoding>
struct Mode {
  using Parameter = Value;
  using Result = Value;
  static constexpr Format F = Encoding;

  static Bits in(Value X) { return __builtin_bit_cast(Integer, X); }
  static Value out(Bits X) {
    return __builtin_bit_cast(Value, static_cast<Integer>(X));
  }
};

/// A format that travels as an integer of its width does.
template <typename Integer, const Format &Encoding> struct IntegerMode {
  using Parameter = Passed<Integer>;
  using Result = Integer;
  static constexpr Format F = Encoding;

  static Bits in(Parameter X) { return static_cast<Integer>(X); }
  static Result out(Bits X) { return X; }
};

#if defined(__riscv) && !defined(__riscv_float_abi_soft)
/// LLVM 16 expects a 16-bit result in a0, LLVM 22 in fa0, and LLVM 19 in one or
/// the other, by the operand's type. Such a structure is returned in both.
struct ShortResult {
  float Boxed;
  uintptr_t Plain;
};

template <typename Value, const Format &Encoding>
struct ShortMode : Mode<Value, uint16_t, Encoding> {
  using Result = ShortResult;

  static Result out(Bits X) {
    auto Plain = static_cast<uint16_t>(X);
    return {__builtin_bit_cast(float, 0xFFFF'0000 | Plain), Plain};
  }
};
#else
template <typename Value, const Format &Encoding>
using ShortMode = Mode<Value, uint16_t, Encoding>;
#endif

#ifdef __powerpc__
using hf = IntegerMode<uint16_t, HalfFormat>;
using bf = IntegerMode<uint16_t, BFloatFormat>;
#else
using hf = ShortMode<_Float16, HalfFormat>;
using bf = ShortMode<__bf16, BFloatFormat>;
#endif
using sf = Mode<float, uint32_t, SingleFormat>;
using df = Mode<double, uint64_t, DoubleFormat>;
#if __LDBL_MANT_DIG__ == 113
using tf = Mode<long double, UInt128, QuadFormat>;
#elif defined(__arm__)
using tf = IntegerMode<UInt128, QuadFormat>;
#else
using tf = Mode<__float128, UInt128, QuadFormat>;
#endif

} // namespace mode

// On PowerPC, tf names a pair of doubles, and fp128 is kf.
#ifdef __powerpc__
#define QUAD kf
namespace mode {
using kf = tf;
} // namespace mode
#else
#define QUAD tf
#endif

/// Lets \p Macro paste what QUAD stands for.
#define EXPANDED(Macro, ...) Macro(__VA_ARGS__)

#define IN(M) mode::M::Parameter
#define OUT(M) mode::M::Result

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
CONVERSIONS(bf, sf)
CONVERSIONS(bf, df)
CONVERSIONS(bf, QUAD)
CONVERSIONS(sf, df)
CONVERSIONS(sf, QUAD)
CONVERSIONS(df, QUAD)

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
LIBM(sf, f)
LIBM(df, )
LIBM(tf, f128)
#if __LDBL_MANT_DIG__ == 113
LIBM(tf, l)
#endif
// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runtime
