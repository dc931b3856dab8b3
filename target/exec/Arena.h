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

/// The areas whose place depends on the width of a pointer.
struct Map {
  uint64_t Image, ImageSize;
  uint64_t Arguments, Result, FrameSize;
  uint64_t Buffers, BuffersSize;
  uint64_t Stack, StackSize;
  /// What is left free between two buffers that are placed one after another.
  uint64_t Gap;
};

inline constexpr Map Wide{Image,   ImageSize,   Arguments, Result,    FrameSize,
                          Buffers, BuffersSize, Stack,     StackSize, 4096};

/// For 16-bit pointers. Devices have their ports below the stack, and the last
/// page is the simulator's own.
inline constexpr Map Narrow{.Image = 0x8000,
                            .ImageSize = 0x7F00,
                            .Arguments = 0x3000,
                            .Result = 0x3800,
                            .FrameSize = 0x800,
                            .Buffers = 0x4000,
                            .BuffersSize = 0x4000,
                            .Stack = 0x200,
                            .StackSize = 0x2E00,
                            .Gap = 64};

/// \p Layout is an llvm::DataLayout.
bool isNarrow(const auto &Layout) {
  return Layout.getPointerSizeInBits() <= 16;
}
const Map &of(const auto &Layout) { return isNarrow(Layout) ? Narrow : Wide; }

} // namespace iselfuzz::arena
