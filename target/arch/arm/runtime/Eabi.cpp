// The helpers of ARM's run-time ABI that a processor with VFP calls. They pass
// floating-point values in integer registers, whatever the program's ABI is.

#ifdef __arm__

#include "SoftFloat.h"

namespace iselfuzz::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names are the ABI's.

/// A remainder goes in the registers after its quotient's.
#define DIVISION(Name, T, U, Pair, Quotient, Remainder)                        \
  extern "C" T Quotient(T, T), Remainder(T, T);                                \
  HELPER Pair __aeabi_##Name##divmod(T A, T B) {                               \
    return Pair(U(Remainder(A, B))) << 8 * sizeof(T) | U(Quotient(A, B));      \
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

#define CONVERSIONS(Letter, Encoded, Format)                                   \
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

HELPER uint32_t __aeabi_h2f(Passed<uint16_t> A) {
  return convert(HalfFormat, SingleFormat, static_cast<uint16_t>(A));
}
HELPER uint32_t __gnu_h2f_ieee(Passed<uint16_t> A) { return __aeabi_h2f(A); }
HELPER uint16_t __gnu_f2h_ieee(uint32_t A) { return __aeabi_f2h(A); }

// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runtime

#endif
