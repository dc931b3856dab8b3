// Linux on SystemZ. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers{.Read = 3,
                                           .Write = 4,
                                           .Map = 90,
                                           .Protect = 125,
                                           .SetTimer = 104,
                                           .Exit = 248};
inline constexpr uintptr_t ThreadOffsetBias = 0;
#ifdef __VX__
inline constexpr unsigned VectorBytes = 16;
#else
inline constexpr unsigned VectorBytes = 0;
#endif

inline long enterKernel(const long *Given) {
  // mmap takes the address of its arguments.
  const long Indirect[7] = {Numbers.Map, reinterpret_cast<long>(Given + 1)};
  const long *Words = Given[0] == Numbers.Map ? Indirect : Given;
  CALL_KERNEL("svc 0", "r1", "r2", "r3", "r4", "r5", "r6", "r7");
}

inline void prepareThread() {
  asm volatile("sar %%a0, %0; sar %%a1, %1" : : "r"(0), "r"(ThreadEnd));
}

} // namespace iselfuzz::runner
