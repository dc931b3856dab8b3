// Linux on Hexagon. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers;
inline constexpr uintptr_t ThreadOffsetBias = 0;
#ifdef __HVX__
inline constexpr unsigned VectorBytes = __HVX_LENGTH__;
#else
inline constexpr unsigned VectorBytes = 0;
#endif

inline long enterKernel(const long *Words) {
  CALL_KERNEL("trap0(#1)", "r6", "r0", "r1", "r2", "r3", "r4", "r5");
}

inline void prepareThread() { asm volatile("ugp = %0" : : "r"(ThreadEnd)); }

} // namespace iselfuzz::runner
