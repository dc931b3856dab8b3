// The helpers of ARM's run-time ABI. They pass floating-point values in integer
// registers, whatever the program's ABI is.

#ifdef __arm__

#include "SoftFloat.h"

namespace iselfuzz::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names are the ABI's.

/// What is returned as \p First, and \p Second in the registers after it.
template <typename Pair, typename U> static Pair inOrder(U First, U Second) {
#ifdef __ARM_BIG_ENDIAN
  return Pair(First) << 8 * sizeof(U) | Second;
#else
  return Pair(Second) << 8 * sizeof(U) | First;
#endif
}

#define DIVISION(Name, T, U, Pair, Quotient, Remainder)                        \
  extern "C" T Quotient(T, T), Remainder(T, T);                                \
  HELPER Pair __aeabi_##Name##divmod(T A, T B) {                               \
    return inOrder<Pair, U>(Quotient(A, B), Remainder(A, B));                  \
  }

DIVISION(i, int32_t, uint32_t, uint64_t, __divsi3, __modsi3)
DIVISION(ui, uint32_t, uint32_t, uint64_t, __udivsi3, __umodsi3)
DIVISION(l, int64_t, uint64_t, UInt128, __divdi3, __moddi3)
DIVISION(ul, uint64_t, uint64_t, UInt128, __udivdi3, __umoddi3)

#define SYNONYM(Name, Original, T, Second)                                     \
  extern "C" T Original(T, Second);                                            \
  HELPER T __aeabi_##Name(T A, Second B) { return Original(A, B); }

SYNONYM(idiv, __divsi3, int32_t, int32_t)
SYNONYM(uidiv, __udivsi3, uint32_t, uint32_t)
SYNONYM(lmul, __muldi3, int64_t, int64_t)
SYNONYM(llsl, __ashldi3, int64_t, int)
SYNONYM(llsr, __lshrdi3, int64_t, int)
SYNONYM(lasr, __ashrdi3, int64_t, int)

#define OPERATION(Name, Encoded, Format, Operation)                            \
  HELPER Encoded __aeabi_##Name(Encoded A, Encoded B) {                        \
    return Operation(Format, A, B);                                            \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): Test is an operator.
/// \p Unordered is what compare gives for a NaN, which must fail \p Test.
#define RELATION(Name, Encoded, Format, Test, Unordered)                       \
  HELPER int __aeabi_##Name(Encoded A, Encoded B) {                            \
    return compare(Format, A, B, Unordered) Test 0;                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define ARITHMETIC(Letter, Encoded, Format)                                    \
  OPERATION(Letter##add, Encoded, Format, add)                                 \
  OPERATION(Letter##sub, Encoded, Format, subtract)                            \
  OPERATION(Letter##mul, Encoded, Format, multiply)                            \
  OPERATION(Letter##div, Encoded, Format, divide)                              \
  RELATION(Letter##cmpeq, Encoded, Format, ==, 1)                              \
  RELATION(Letter##cmplt, Encoded, Format, <, 1)                               \
  RELATION(Letter##cmple, Encoded, Format, <=, 1)                              \
  RELATION(Letter##cmpgt, Encoded, Format, >, -1)                              \
  RELATION(Letter##cmpge, Encoded, Format, >=, -1)                             \
  HELPER int __aeabi_##Letter##cmpun(Encoded A, Encoded B) {                   \
    return (Format).isNaN(A) || (Format).isNaN(B);                             \
  }

ARITHMETIC(f, uint32_t, SingleFormat)
ARITHMETIC(d, uint64_t, DoubleFormat)

#define CONVERSIONS(Letter, Encoded, Format)                                   \
  HELPER int32_t __aeabi_##Letter##2iz(Encoded A) {                            \
    return toInteger(Format, A, 32, true);                                     \
  }                                                                            \
  HELPER uint32_t __aeabi_##Letter##2uiz(Encoded A) {                          \
    return toInteger(Format, A, 32, false);                                    \
  }                                                                            \
  HELPER Encoded __aeabi_i2##Letter(int32_t A) {                               \
    return fromSigned(Format, A);                                              \
  }                                                                            \
  HELPER Encoded __aeabi_ui2##Letter(uint32_t A) {                             \
    return fromInteger(Format, false, A);                                      \
  }                                                                            \
  HELPER int64_t __aeabi_##Letter##2lz(Encoded A) {                            \
    return toInteger(Format, A, 64, true);                                     \
  }                                                                            \
  HELPER uint64_t __aeabi_##Letter##2ulz(Encoded A) {                          \
    return toInteger(Format, A, 64, false);                                    \
  }                                                                            \
  HELPER Encoded __aeabi_l2##Letter(int64_t A) {                               \
    return fromSigned(Format, A);                                              \
  }                                                                            \
  HELPER Encoded __aeabi_ul2##Letter(uint64_t A) {                             \
    return fromInteger(Format, false, A);                                      \
  }                                                                            \
  HELPER uint16_t __aeabi_##Letter##2h(Encoded A) {                            \
    return convert(Format, HalfFormat, A);                                     \
  }

CONVERSIONS(f, uint32_t, SingleFormat)
CONVERSIONS(d, uint64_t, DoubleFormat)

HELPER uint64_t __aeabi_f2d(uint32_t A) {
  return convert(SingleFormat, DoubleFormat, A);
}
HELPER uint32_t __aeabi_d2f(uint64_t A) {
  return convert(DoubleFormat, SingleFormat, A);
}
HELPER uint32_t __aeabi_h2f(Passed<uint16_t> A) {
  return convert(HalfFormat, SingleFormat, static_cast<uint16_t>(A));
}
HELPER uint32_t __gnu_h2f_ieee(Passed<uint16_t> A) { return __aeabi_h2f(A); }
HELPER uint16_t __gnu_f2h_ieee(uint32_t A) { return __aeabi_f2h(A); }

// By these names, the compiler does not turn a call back into one of the below.
void *moveBytes(void *To, const void *From, size_t Size) asm("memmove");
void *setBytes(void *To, int Value, size_t Size) asm("memset");

#define MEMORY(Alignment)                                                      \
  HELPER void __aeabi_memcpy##Alignment(void *To, const void *From,            \
                                        size_t Size) {                         \
    moveBytes(To, From, Size);                                                 \
  }                                                                            \
  HELPER void __aeabi_memmove##Alignment(void *To, const void *From,           \
                                         size_t Size) {                        \
    moveBytes(To, From, Size);                                                 \
  }                                                                            \
  HELPER void __aeabi_memset##Alignment(void *To, size_t Size, int Value) {    \
    setBytes(To, Value, Size);                                                 \
  }                                                                            \
  HELPER void __aeabi_memclr##Alignment(void *To, size_t Size) {               \
    setBytes(To, 0, Size);                                                     \
  }

MEMORY()
MEMORY(4)
MEMORY(8)

// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runtime

#endif
