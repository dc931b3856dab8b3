// Linux on ARM, of any profile. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers{.Read = 3,
                                           .Write = 4,
                                           .Map = 192,
                                           .Protect = 125,
                                           .SetTimer = 104,
                                           .Exit = 248};
inline constexpr uintptr_t ThreadOffsetBias = 0;
#if defined(__ARM_NEON) || defined(__ARM_FEATURE_MVE)
inline constexpr unsigned VectorBytes = 16;
#else
inline constexpr unsigned VectorBytes = 0;
#endif

inline constexpr uintptr_t ThreadPointer = ThreadStart - 256;

inline long enterKernel(const long *Words) {
  // In Thumb code, r7 may be the frame pointer.
  CALL_KERNEL("push {r7}; mov r7, r12; svc 0; pop {r7}", "r12", "r0", "r1",
              "r2", "r3", "r4", "r5");
}

inline void prepareThread() {
  constexpr long SetThreadPointer = 0xF0005;
  long Words[7] = {SetThreadPointer, ThreadPointer};
  enter(systemCall, Words);
}

// NOLINTBEGIN(readability-identifier-naming): the names are the ABI's.

/// It must keep every register but r0.
extern "C" [[gnu::naked, gnu::visibility("default")]] void __aeabi_read_tp() {
  asm("ldr r0, =%c0; bx lr" : : "i"(ThreadPointer));
}

// The tables for unwinding name these, but nothing unwinds.
extern "C" void __aeabi_unwind_cpp_pr0() {}
extern "C" void __aeabi_unwind_cpp_pr1() {}

// NOLINTEND(readability-identifier-naming)

} // namespace iselfuzz::runner
