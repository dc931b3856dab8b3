// What the host and a runner say to one another. The runners include this file
// too, so it includes next to nothing.
//
// A word is 32 bits, little-endian. A blob is a word that counts bytes, then
// the bytes, which start at a multiple of BlobAlignment in the request.
//
//   request: size of the request, tag, CPU milliseconds per call, entry,
//            code (a blob; empty to keep the last), size of the data,
//            start of the data (a blob; zeros follow), count, calls
//   call:    1 for the large stack or else 0, count, (address, blob) to write,
//            count, (address, size) to read
//   reply:   for each call: tag, signal and, if that is 0, the bytes read;
//            then, if all returned, the tag once more
//
// A runner exits once it has reported a signal. One with the portable entry
// code reports none: it dies of the signal, or exits with RegisterChanged.

#pragma once

#include "target/exec/Arena.h"

namespace iselfuzz::wire {

inline constexpr uint32_t MaxMessageSize = 128 << 20;
inline constexpr uint32_t BlobAlignment = 8;
/// In place of a signal: the callee did not keep a register that it must.
inline constexpr uint32_t RegisterChanged = 63;

struct Area {
  uint64_t Start, Size;

  constexpr bool holds(uint64_t Address, uint64_t Bytes) const {
    return Address >= Start && Bytes <= Size && Address - Start <= Size - Bytes;
  }
};

/// The image's halves. Constants lie with the code, where no store reaches.
inline constexpr Area Code{arena::Image, arena::ImageSize / 2};
inline constexpr Area Data{Code.Start + Code.Size, arena::ImageSize / 2};

/// Thread-local variables. The bytes on either side are the thread's control
/// block, as one ABI or another has it, and hold a stack protector's canary.
inline constexpr uint64_t ControlBlockSize = 256;
inline constexpr Area Thread{Data.Start + ControlBlockSize, 0x1F00};

inline constexpr Area WritableAreas[] = {Data,
                                         {arena::Arguments, arena::FrameSize},
                                         {arena::Result, arena::FrameSize},
                                         {arena::Buffers, arena::BuffersSize},
                                         {arena::Stack, arena::StackSize},
                                         {arena::Island, arena::IslandSize}};

constexpr bool isWritable(uint64_t Address, uint64_t Size) {
  for (const Area &Writable : WritableAreas)
    if (Writable.holds(Address, Size))
      return true;
  return false;
}

constexpr bool isReadable(uint64_t Address, uint64_t Size, uint64_t CodeSize) {
  return isWritable(Address, Size) ||
         Area{Code.Start, CodeSize}.holds(Address, Size);
}

} // namespace iselfuzz::wire
