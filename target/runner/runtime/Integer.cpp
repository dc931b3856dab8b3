// Integer helpers. They use only addition, comparison and shifts, so that none
// calls itself on a processor that cannot multiply or divide.

#include "Helper.h"

namespace iselfuzz::runtime {

template <typename U> constexpr int WidthOf = 8 * sizeof(U);

template <typename U> static bool isNegative(U X) {
  return X >> (WidthOf<U> - 1);
}

template <typename U> static U negateIf(bool Condition, U X) {
  return Condition ? -X : X;
}

template <typename U> static U magnitude(U X) {
  return negateIf(isNegative(X), X);
}

/// Hides \p X from the optimizer, which would turn a loop that it recognizes
/// back into the operation that the loop implements.
template <typename U> static U opaque(U X) {
  volatile U Hidden = X;
  return Hidden;
}

template <typename U> static U multiply(U A, U B) {
  U Product = 0;
  for (; B; A <<= 1, B >>= 1)
    if (B & 1)
      Product += A;
  return Product;
}

template <typename U> struct Division {
  U Quotient, Remainder;
};

/// Dividing by zero does what the processor's own division does, as in libgcc.
template <typename U> static Division<U> divideByZero([[maybe_unused]] U A) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_trap();
#elif defined(__riscv)
  return {U(-1), A};
#else
  return {0, A};
#endif
}

template <typename U> static Division<U> divide(U A, U B) {
  if (B == 0)
    return divideByZero(A);
  U Bit = 1, Quotient = 0;
  for (; B < A && !isNegative(B); B <<= 1)
    Bit <<= 1;
  for (; Bit; B >>= 1, Bit >>= 1)
    if (A >= B) {
      A -= B;
      Quotient |= Bit;
    }
  return {Quotient, A};
}

template <typename U> static Division<U> divideSigned(U A, U B) {
  auto [Quotient, Remainder] = divide(magnitude(A), magnitude(B));
  return {negateIf(isNegative<U>(A ^ B), Quotient),
          negateIf(isNegative(A), Remainder)};
}

template <typename U> static bool productOverflows(U A, U B) {
  U Largest = (U(-1) >> 1) + isNegative<U>(A ^ B);
  return B != 0 && magnitude(A) > divide(Largest, magnitude(B)).Quotient;
}

/// Applies \p Step, a shift by one, \p Count times.
template <typename U, typename Stepper>
static U shift(U X, int Count, Stepper Step) {
  for (Count &= WidthOf<U> - 1; Count; --Count)
    X = opaque<U>(Step(X));
  return X;
}

template <typename U> static int countOnes(U X) {
  int Count = 0;
  for (; X; X = opaque<U>(X & (X - 1)))
    ++Count;
  return Count;
}

template <typename U> static int countLeadingZeros(U X) {
  int Count = WidthOf<U>;
  for (; X; X = opaque<U>(X >> 1))
    --Count;
  return Count;
}

// U is unsigned. Results are signed, because RISC-V extends them so either way.
#define INTEGER_HELPERS(Mode, U, S)                                            \
  HELPER S __mul##Mode##3(Passed<U> A, Passed<U> B) {                          \
    return multiply<U>(A, B);                                                  \
  }                                                                            \
  HELPER S __udiv##Mode##3(Passed<U> A, Passed<U> B) {                         \
    return divide<U>(A, B).Quotient;                                           \
  }                                                                            \
  HELPER S __umod##Mode##3(Passed<U> A, Passed<U> B) {                         \
    return divide<U>(A, B).Remainder;                                          \
  }                                                                            \
  HELPER S __div##Mode##3(Passed<U> A, Passed<U> B) {                          \
    return divideSigned<U>(A, B).Quotient;                                     \
  }                                                                            \
  HELPER S __mod##Mode##3(Passed<U> A, Passed<U> B) {                          \
    return divideSigned<U>(A, B).Remainder;                                    \
  }                                                                            \
  HELPER S __mulo##Mode##4(Passed<U> A, Passed<U> B, int *Overflow) {          \
    *Overflow = productOverflows<U>(A, B);                                     \
    return multiply<U>(A, B);                                                  \
  }                                                                            \
  HELPER S __ashl##Mode##3(Passed<U> A, Passed<int> Count) {                   \
    return shift<U>(A, Count, [](U X) { return X << 1; });                     \
  }                                                                            \
  HELPER S __lshr##Mode##3(Passed<U> A, Passed<int> Count) {                   \
    return shift<U>(A, Count, [](U X) { return X >> 1; });                     \
  }                                                                            \
  HELPER S __ashr##Mode##3(Passed<U> A, Passed<int> Count) {                   \
    return shift<U>(A, Count, [](U X) { return static_cast<S>(X) >> 1; });     \
  }                                                                            \
  HELPER int __popcount##Mode##2(Passed<U> A) { return countOnes<U>(A); }      \
  HELPER int __clz##Mode##2(Passed<U> A) { return countLeadingZeros<U>(A); }   \
  HELPER int __ctz##Mode##2(Passed<U> A) { return countOnes<U>(~A & (A - 1)); }

INTEGER_HELPERS(si, uint32_t, int32_t)
INTEGER_HELPERS(di, uint64_t, int64_t)
INTEGER_HELPERS(ti, UInt128, Int128)

} // namespace iselfuzz::runtime
