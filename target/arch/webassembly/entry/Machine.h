// WebAssembly has no kernel. Of the portable entry code, it uses the garbage
// and iselfuzz_clobber. See target/runner/entry/Kernel.h.

#pragma once

namespace iselfuzz::runner {

inline constexpr SystemCallNumbers Numbers;
inline constexpr uintptr_t ThreadOffsetBias = 0;
inline constexpr unsigned VectorBytes = 0;

inline long enterKernel(const long *) { __builtin_trap(); }
inline void prepareThread() {}

} // namespace iselfuzz::runner
