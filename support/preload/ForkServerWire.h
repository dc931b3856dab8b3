// What ForkServer and the library that it preloads say to each other.

#pragma once

#include <cstdint>

namespace iselfuzz::forkwire {

/// The server's first bytes.
inline constexpr uint64_t Greeting = 0x6b726f666c657369;

inline constexpr uint32_t MaxArguments = 256, MaxArgumentBytes = 1 << 16;

/// The arguments follow, each with a zero byte, and then standard input.
struct Request {
  uint32_t CpuSeconds, ArgumentBytes;
  uint64_t InputBytes;
};

/// Standard output follows.
struct Reply {
  /// As waitpid gives it.
  int64_t Status;
  uint64_t OutputBytes;
};

} // namespace iselfuzz::forkwire
