// The addresses that the reference interpreter and the runners agree on. All
// but the large stack lie below 2 GiB, so that a 32-bit pointer reaches them
// however it is widened. The runners include this file too, so it includes next
// to nothing.

#pragma once

#include <stdint.h>

namespace iselfuzz::arena {

/// The linked case and its caller: code, constants and defined globals.
inline constexpr uint64_t Image = 0x0400'0000;
inline constexpr uint64_t ImageSize = 32 << 20;

/// Where the caller finds the arguments, and where it leaves the result.
inline constexpr uint64_t Arguments = 0x0700'0000;
inline constexpr uint64_t Result = 0x0708'0000;
inline constexpr uint64_t FrameSize = 0x8'0000;

/// What pointer arguments and external globals point to.
inline constexpr uint64_t Buffers = 0x0800'0000;
inline constexpr uint64_t BuffersSize = 64 << 20;

inline constexpr uint64_t Stack = 0x0D00'0000;
inline constexpr uint64_t StackSize = 16 << 20;

/// The memory of a lone call. Nothing else is mapped for far around it.
inline constexpr uint64_t Island = 0x2000'0000;
inline constexpr uint64_t IslandSize = 8 << 10;

/// Takes the place of the stack for a huge frame, on 64-bit targets.
inline constexpr uint64_t LargeStack = 0x10'0000'0000;
inline constexpr uint64_t LargeStackSize = 0x1'8000'0000;

} // namespace iselfuzz::arena
