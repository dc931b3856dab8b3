// The helpers of SPARC's ABIs for fp128, which they take by its address.

#ifdef __sparc__

#include "Modes.h"

namespace iselfuzz::runtime {

struct Quad {
  uint32_t Words[4];
};

static Bits in(const Quad *A) { return __builtin_bit_cast(Bits, *A); }

// NOLINTBEGIN(readability-identifier-naming): the names are the ABI's.

#ifdef __arch64__
#define NAME(For32, For64) _Qp_##For64
#define MAKES_QUAD(Name, Value, ...)                                           \
  HELPER void Name(Quad *Result, __VA_ARGS__) {                                \
    *Result = __builtin_bit_cast(Quad, Value);                                 \
  }
#else
#define NAME(For32, For64) _Q_##For32
#define MAKES_QUAD(Name, Value, ...)                                           \
  HELPER Quad Name(__VA_ARGS__) { return __builtin_bit_cast(Quad, Value); }
#endif

#define BINARY(Name, Operation)                                                \
  MAKES_QUAD(NAME(Name, Name), Operation(QuadFormat, in(A), in(B)),            \
             const Quad *A, const Quad *B)

BINARY(add, add)
BINARY(sub, subtract)
BINARY(mul, multiply)
BINARY(div, divide)
MAKES_QUAD(NAME(sqrt, sqrt), squareRoot(QuadFormat, in(A)), const Quad *A)

#define INTEGER(From, To, T, Signed)                                           \
  MAKES_QUAD(From,                                                             \
             (Signed) ? fromSigned(QuadFormat, T(A))                           \
                      : fromInteger(QuadFormat, false, T(A)),                  \
             Passed<T> A)                                                      \
  HELPER T To(const Quad *A) {                                                 \
    return toInteger(QuadFormat, in(A), 8 * sizeof(T), Signed);                \
  }

INTEGER(NAME(itoq, itoq), NAME(qtoi, qtoi), int32_t, true)
INTEGER(NAME(utoq, uitoq), NAME(qtou, qtoui), uint32_t, false)
INTEGER(NAME(lltoq, xtoq), NAME(qtoll, qtox), int64_t, true)
INTEGER(NAME(ulltoq, uxtoq), NAME(qtoull, qtoux), uint64_t, false)

#define REAL(From, To, M)                                                      \
  MAKES_QUAD(NAME(From, From),                                                 \
             convert(mode::M::F, QuadFormat, mode::M::in(A)), IN(M) A)         \
  HELPER OUT(M) NAME(To, To)(const Quad *A) {                                  \
    return mode::M::out(convert(QuadFormat, mode::M::F, in(A)));               \
  }

REAL(stoq, qtos, sf)
REAL(dtoq, qtod, df)

/// 0 for equal, 1 for less, 2 for greater and 3 for unordered.
HELPER int NAME(cmp, cmp)(const Quad *A, const Quad *B) {
  if (QuadFormat.isNaN(in(A)) || QuadFormat.isNaN(in(B)))
    return 3;
  int Order = compare(QuadFormat, in(A), in(B), 0);
  return Order < 0 ? 1 : Order > 0 ? 2 : 0;
}

/// \p Outcomes has a bit for each of those.
#define RELATION(Name, Outcomes)                                               \
  HELPER int NAME(Name, Name)(const Quad *A, const Quad *B) {                  \
    return (Outcomes) >> NAME(cmp, cmp)(A, B) & 1;                             \
  }

RELATION(feq, 0b0001)
RELATION(fne, 0b1110)
RELATION(flt, 0b0010)
RELATION(fle, 0b0011)
RELATION(fgt, 0b0100)
RELATION(fge, 0b0101)

// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runtime

#endif
