// The floating-point types as helpers take and give them.

#pragma once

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

#if !defined(__FLT16_MANT_DIG__) || defined(__powerpc__) || defined(__hexagon__)
using hf = IntegerMode<uint16_t, HalfFormat>;
using bf = IntegerMode<uint16_t, BFloatFormat>;
#elif defined(__s390x__)
using hf = ShortMode<_Float16, HalfFormat>;
using bf = IntegerMode<uint16_t, BFloatFormat>;
#else
using hf = ShortMode<_Float16, HalfFormat>;
// It travels as a half does, also where clang lacks __bf16.
using bf = ShortMode<_Float16, BFloatFormat>;
#endif
using sf = Mode<float, uint32_t, SingleFormat>;
using df = Mode<double, uint64_t, DoubleFormat>;
#if __LDBL_MANT_DIG__ == 113
using tf = Mode<long double, UInt128, QuadFormat>;
#elif defined(__SIZEOF_FLOAT128__) || defined(__FLOAT128__)
using tf = Mode<__float128, UInt128, QuadFormat>;
#else
using tf = IntegerMode<UInt128, QuadFormat>;
#endif

#if __LDBL_MANT_DIG__ == 64
/// The x87's format, which spells out the leading bit that others imply.
struct ExtendedMode {
  using Parameter = long double;
  using Result = long double;
  static constexpr Format F{15, 63};

  static Bits in(long double X) {
    Bits Raw = 0;
    __builtin_memcpy(&Raw, &X, 10);
    return Raw >> 64 << 63 | (Raw & lowBits(63));
  }
  static long double out(Bits X) {
    Bits Raw =
        X >> 63 << 64 | Bits((X & F.infinity()) != 0) << 63 | (X & lowBits(63));
    long double Value = 0;
    __builtin_memcpy(&Value, &Raw, 10);
    return Value;
  }
};
using xf = ExtendedMode;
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

/// Expands \p Macro for each type of libm, with the suffix of its names.
#if __LDBL_MANT_DIG__ == 113
#define FOR_LONG_DOUBLE(Macro) Macro(tf, l)
#elif __LDBL_MANT_DIG__ == 64
#define FOR_LONG_DOUBLE(Macro) Macro(xf, l)
#else
#define FOR_LONG_DOUBLE(Macro)
#endif
#define FOR_EACH_LIBM_TYPE(Macro)                                              \
  Macro(sf, f) Macro(df, ) Macro(tf, f128) FOR_LONG_DOUBLE(Macro)

} // namespace iselfuzz::runtime
