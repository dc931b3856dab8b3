// Linux on AArch64. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers;
inline constexpr uintptr_t ThreadOffsetBias = 0;
inline constexpr unsigned VectorBytes = 16;

inline long enterKernel(const long *Words) {
  CALL_KERNEL("svc 0", "x8", "x0", "x1", "x2", "x3", "x4", "x5");
}

inline void prepareThread() {
  asm volatile("msr tpidr_el0, %0" : : "r"(ThreadStart - 256));
}

} // namespace iselfuzz::runner
