// What the portable entry code needs to know of an architecture. Its Machine.h
// defines these in the namespace iselfuzz::runner:
//
//   constexpr SystemCallNumbers Numbers
//   long enterKernel(const long *Words)
//     As systemCall in target/arch/common.s.
//   void prepareThread()
//     Sets the thread pointer, and whatever else a C library would.
//   constexpr uintptr_t ThreadOffsetBias
//     What __tls_get_addr must add to a variable's offset.
//   constexpr unsigned VectorBytes
//     The size of a vector register under the runner's flags, or 0.

#pragma once

#include "Entry.h"

namespace iselfuzz::runner {

/// Where thread-local variables start and end, as in target/exec/Wire.h.
inline constexpr uintptr_t ThreadStart = 0x0500'0100, ThreadEnd = 0x0500'2000;

// NOLINTBEGIN(bugprone-macro-parentheses): assembly must be a plain string.
/// The body of an enterKernel whose result is in its first argument's register.
/// As that function is not inlined, it may change any register that C's can.
#define CALL_KERNEL(Instruction, NumberIn, R0, R1, R2, R3, R4, R5)             \
  register long Number asm(NumberIn) = Words[0], A0 asm(R0) = Words[1],        \
                       A1 asm(R1) = Words[2], A2 asm(R2) = Words[3],           \
                       A3 asm(R3) = Words[4], A4 asm(R4) = Words[5],           \
                       A5 asm(R5) = Words[6];                                  \
  asm volatile(Instruction                                                     \
               : "+r"(A0)                                                      \
               : "r"(Number), "r"(A1), "r"(A2), "r"(A3), "r"(A4), "r"(A5)      \
               : "memory");                                                    \
  return A0
// NOLINTEND(bugprone-macro-parentheses)

} // namespace iselfuzz::runner

#ifdef PROFILE_SYSTEM_CALL
#define EXPANDED(Macro, ...) Macro(__VA_ARGS__)

namespace iselfuzz::runner {
inline constexpr SystemCallNumbers Numbers;
inline constexpr unsigned VectorBytes = 0;
inline long enterKernel(const long *Words) {
  EXPANDED(CALL_KERNEL, PROFILE_SYSTEM_CALL);
}
inline void prepareThread() {}
} // namespace iselfuzz::runner
#else
#include "Machine.h"
#endif
