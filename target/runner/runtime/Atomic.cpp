// The helpers for atomic operations, for a program with a single thread. They
// leave out the last parameters, which give a memory order.

#include "Helper.h"

namespace iselfuzz::runtime {

/// Defines a helper whose name Clang reserves for a builtin.
#define ATOMIC(Result, Name, ...)                                              \
  HELPER Result helper##Name(__VA_ARGS__) asm(#Name);                          \
  HELPER Result helper##Name(__VA_ARGS__)

ATOMIC(void, __sync_synchronize) {}

ATOMIC(void, __atomic_load, size_t Size, const void *Place, void *Old) {
  __builtin_memmove(Old, Place, Size);
}

ATOMIC(void, __atomic_store, size_t Size, void *Place, const void *New) {
  __builtin_memmove(Place, New, Size);
}

ATOMIC(void, __atomic_exchange, size_t Size, uint8_t *Place, const uint8_t *New,
       uint8_t *Old) {
  for (size_t I = 0; I < Size; ++I) {
    uint8_t Byte = Place[I];
    Place[I] = New[I];
    Old[I] = Byte;
  }
}

ATOMIC(bool, __atomic_compare_exchange, size_t Size, void *Place,
       void *Expected, const void *New) {
  bool Matches = __builtin_memcmp(Place, Expected, Size) == 0;
  __builtin_memmove(Matches ? Place : Expected, Matches ? New : Place, Size);
  return Matches;
}

template <typename U> using Pointer = U *;

/// The body of a helper that stores Value, given Old and X, and returns Old.
#define UPDATE(U, Value)                                                       \
  {                                                                            \
    U Old = *Place, X = static_cast<U>(Operand);                               \
    *Place = (Value);                                                          \
    return Old;                                                                \
  }

#define SYNC(Name, N, U, Value)                                                \
  ATOMIC(U, __sync_##Name##_##N, Pointer<U> Place, Passed<U> Operand)          \
  UPDATE(U, Value)

#define FETCH(Name, N, U, Value)                                               \
  SYNC(fetch_and_##Name, N, U, Value)                                          \
  ATOMIC(U, __atomic_fetch_##Name##_##N, Pointer<U> Place, Passed<U> Operand)  \
  UPDATE(U, Value)

#define SIZED_ATOMICS(N, U, S)                                                 \
  FETCH(add, N, U, Old + X)                                                    \
  FETCH(sub, N, U, Old - X)                                                    \
  FETCH(and, N, U, (Old & X))                                                  \
  FETCH(or, N, U, Old | X)                                                     \
  FETCH(xor, N, U, Old ^ X)                                                    \
  FETCH(nand, N, U, ~(Old & X))                                                \
  SYNC(fetch_and_max, N, U, S(Old) > S(X) ? Old : X)                           \
  SYNC(fetch_and_min, N, U, S(Old) < S(X) ? Old : X)                           \
  SYNC(fetch_and_umax, N, U, Old > X ? Old : X)                                \
  SYNC(fetch_and_umin, N, U, Old < X ? Old : X)                                \
  SYNC(lock_test_and_set, N, U, X)                                             \
  ATOMIC(U, __sync_val_compare_and_swap_##N, Pointer<U> Place,                 \
         Passed<U> Expected, Passed<U> Operand)                                \
  UPDATE(U, Old == static_cast<U>(Expected) ? X : Old)                         \
  ATOMIC(U, __atomic_exchange_##N, Pointer<U> Place, Passed<U> Operand)        \
  UPDATE(U, X) ATOMIC(U, __atomic_load_##N, Pointer<U> Place) {                \
    return *Place;                                                             \
  }                                                                            \
  ATOMIC(void, __atomic_store_##N, Pointer<U> Place, Passed<U> New) {          \
    *Place = New;                                                              \
  }                                                                            \
  ATOMIC(bool, __atomic_compare_exchange_##N, Pointer<U> Place,                \
         Pointer<U> Expected, Passed<U> Operand) {                             \
    U New = static_cast<U>(Operand);                                           \
    return helper__atomic_compare_exchange(N, Place, Expected, &New);          \
  }

SIZED_ATOMICS(1, uint8_t, int8_t)
SIZED_ATOMICS(2, uint16_t, int16_t)
SIZED_ATOMICS(4, uint32_t, int32_t)
SIZED_ATOMICS(8, uint64_t, int64_t)
SIZED_ATOMICS(16, UInt128, Int128)

#ifdef __aarch64__
// The feature outline-atomics calls these. The real ones end with a load, so
// their results fill the register.
#define OUTLINE(Name, U, Value, ...)                                           \
  HELPER Passed<U> __aarch64_##Name##_relax(__VA_ARGS__) UPDATE(U, Value)      \
      HELPER Passed<U>                                                         \
          __aarch64_##Name##_acq(__VA_ARGS__) UPDATE(U, Value)                 \
              HELPER Passed<U>                                                 \
                  __aarch64_##Name##_rel(__VA_ARGS__) UPDATE(U, Value)         \
                      HELPER Passed<U>                                         \
                          __aarch64_##Name##_acq_rel(__VA_ARGS__)              \
                              UPDATE(U, Value)

#define OUTLINE_SWAP_IF(N, U)                                                  \
  OUTLINE(cas##N, U, Old == Expected ? X : Old, U Expected, U Operand,         \
          Pointer<U> Place)

#define OUTLINE_ATOMICS(N, U)                                                  \
  OUTLINE_SWAP_IF(N, U)                                                        \
  OUTLINE(swp##N, U, X, U Operand, Pointer<U> Place)                           \
  OUTLINE(ldadd##N, U, Old + X, U Operand, Pointer<U> Place)                   \
  OUTLINE(ldclr##N, U, Old & ~X, U Operand, Pointer<U> Place)                  \
  OUTLINE(ldeor##N, U, Old ^ X, U Operand, Pointer<U> Place)                   \
  OUTLINE(ldset##N, U, Old | X, U Operand, Pointer<U> Place)

OUTLINE_ATOMICS(1, uint8_t)
OUTLINE_ATOMICS(2, uint16_t)
OUTLINE_ATOMICS(4, uint32_t)
OUTLINE_ATOMICS(8, uint64_t)
OUTLINE_SWAP_IF(16, UInt128)
#endif

} // namespace iselfuzz::runtime
