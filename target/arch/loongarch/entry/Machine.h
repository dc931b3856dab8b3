// Linux on LoongArch. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers;
inline constexpr uintptr_t ThreadOffsetBias = 0;
#if defined(__loongarch_asx)
inline constexpr unsigned VectorBytes = 32;
#elif defined(__loongarch_sx)
inline constexpr unsigned VectorBytes = 16;
#else
inline constexpr unsigned VectorBytes = 0;
#endif

inline long enterKernel(const long *Given) {
  long Words[7];
  __builtin_memcpy(Words, Given, sizeof(Words));
  // The kernel has 64 bits even if the program has 32.
  int64_t Timer[4];
  if (Words[0] == Numbers.SetTimer) {
    for (int I = 0; I < 4; ++I)
      Timer[I] = reinterpret_cast<const long *>(Given[2])[I];
    Words[2] = reinterpret_cast<long>(Timer);
  }
  CALL_KERNEL("syscall 0", "$a7", "$a0", "$a1", "$a2", "$a3", "$a4", "$a5");
}

inline void prepareThread() {
  asm volatile("move $tp, %0" : : "r"(ThreadStart));
}

} // namespace iselfuzz::runner
