// Hexagon's names for libgcc's helpers.

#ifdef __hexagon__

#include "Helper.h"

namespace iselfuzz::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names are the ABI's.

#define BINARY(Name, T)                                                        \
  extern "C" T __##Name(T, T);                                                 \
  HELPER T __hexagon_##Name(T A, T B) { return __##Name(A, B); }

BINARY(divsi3, int32_t)
BINARY(modsi3, int32_t)
BINARY(udivsi3, uint32_t)
BINARY(umodsi3, uint32_t)
BINARY(divdi3, int64_t)
BINARY(moddi3, int64_t)
BINARY(udivdi3, uint64_t)
BINARY(umoddi3, uint64_t)
BINARY(divsf3, float)
BINARY(adddf3, double)
BINARY(subdf3, double)
BINARY(muldf3, double)
BINARY(divdf3, double)

extern "C" float sqrtf(float);
HELPER float __hexagon_sqrtf(float A) { return sqrtf(A); }

extern "C" void *memmove(void *, const void *, size_t);
HELPER void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(
    void *To, const void *From, size_t Size) {
  return memmove(To, From, Size);
}

// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runtime

#endif
