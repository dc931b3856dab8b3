// Linux on MIPS, in each of its three ABIs. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

#if _MIPS_SIM == _ABIO32
inline constexpr SystemCallNumbers Numbers{.Read = 4003,
                                           .Write = 4004,
                                           .Map = 4090,
                                           .Protect = 4125,
                                           .SetTimer = 4104,
                                           .Exit = 4246};
inline constexpr long SetThreadPointer = 4283;
// The last two arguments go on the stack.
#define SYSCALL                                                                \
  "addiu $sp, -24; sw $8, 16($sp); sw $9, 20($sp); syscall; addiu $sp, 24"
#else
inline constexpr long First = sizeof(long) == 8 ? 5000 : 6000;
inline constexpr SystemCallNumbers Numbers{.Read = First,
                                           .Write = First + 1,
                                           .Map = First + 9,
                                           .Protect = First + 10,
                                           .SetTimer = First + 36,
                                           .Exit = First + 205};
inline constexpr long SetThreadPointer = sizeof(long) == 8 ? 5242 : 6246;
#define SYSCALL "syscall"
#endif

inline constexpr uintptr_t ThreadOffsetBias = 0x8000;
#ifdef __mips_msa
inline constexpr unsigned VectorBytes = 16;
#else
inline constexpr unsigned VectorBytes = 0;
#endif

inline long enterKernel(const long *Given) {
  long Words[7];
  __builtin_memcpy(Words, Given, sizeof(Words));
  // MAP_ANONYMOUS and MAP_NORESERVE have other bits.
  if (Words[0] == Numbers.Map)
    Words[4] ^= 0x4020 | 0xC00;
  CALL_KERNEL(SYSCALL "; move $4, $2; beqz $7, 1f; negu $4, $2; 1:", "$2", "$4",
              "$5", "$6", "$7", "$8", "$9");
}

inline void prepareThread() {
  long Words[7] = {SetThreadPointer, ThreadStart + 0x7000};
  enter(systemCall, Words);
}

} // namespace iselfuzz::runner
