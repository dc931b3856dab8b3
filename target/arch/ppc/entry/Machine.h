// Linux on PowerPC, of 32 or 64 bits. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers{.Read = 3,
                                           .Write = 4,
                                           .Map = 90,
                                           .Protect = 125,
                                           .SetTimer = 104,
                                           .Exit = 234};
inline constexpr uintptr_t ThreadOffsetBias = 0x8000;
#ifdef __ALTIVEC__
inline constexpr unsigned VectorBytes = 16;
#else
inline constexpr unsigned VectorBytes = 0;
#endif

inline long enterKernel(const long *Words) {
  CALL_KERNEL("sc; bns 1f; neg 3, 3; 1:", "r0", "r3", "r4", "r5", "r6", "r7",
              "r8");
}

inline void prepareThread() {
  constexpr int Register = sizeof(long) == 8 ? 13 : 2;
  asm volatile("mr %0, %1" : : "i"(Register), "r"(ThreadStart + 0x7000));
#ifdef __ALTIVEC__
  // Linux starts AltiVec in non-Java mode, which flushes denormals.
  asm volatile("vxor 0, 0, 0; mtvscr 0" : : : "v0");
#endif
}

} // namespace iselfuzz::runner
