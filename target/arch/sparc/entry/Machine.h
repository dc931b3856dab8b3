// Linux on SPARC, of 32 or 64 bits. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers{.Read = 3,
                                           .Write = 4,
                                           .Map = 71,
                                           .Protect = 74,
                                           .SetTimer = 83,
                                           .Exit = 188};
inline constexpr uintptr_t ThreadOffsetBias = 0;
inline constexpr unsigned VectorBytes = 0;

inline long enterKernel(const long *Given) {
  long Words[7];
  __builtin_memcpy(Words, Given, sizeof(Words));
  // MAP_NORESERVE has another bit.
  if (Words[0] == Numbers.Map)
    Words[4] ^= 0x4000 | 0x40;
#ifdef __arch64__
  // Microseconds are an int, in the first half of their word.
  if (Words[0] == Numbers.SetTimer)
    reinterpret_cast<long *>(Words[2])[3] <<= 32;
#define SYSCALL "ta 0x6d; bcs,a %%xcc, 1f"
#else
#define SYSCALL "ta 0x10; bcs,a 1f"
#endif
  CALL_KERNEL(SYSCALL "; sub %%g0, %%o0, %%o0; 1:", "g1", "o0", "o1", "o2",
              "o3", "o4", "o5");
}

inline void prepareThread() { asm volatile("mov %0, %%g7" : : "r"(ThreadEnd)); }

} // namespace iselfuzz::runner
