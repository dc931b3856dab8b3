// How arguments and results lie in memory on their way to and from a call.

#pragma once

#include "oracles/interp/RefValue.h"

#include "llvm/IR/DataLayout.h"

namespace iselfuzz {

/// One scalar or vector of a value. Each of its lanes lies in a whole number of
/// bytes, so that no odd load or store stands between us and the call.
struct Slot {
  /// Which value it belongs to, and its place in that struct or array.
  unsigned Value = 0;
  SmallVector<unsigned, 2> Path;
  /// Its place in the tuple of vectors that Path leads to, if it is in one.
  std::optional<unsigned> Field;
  Type *Ty = nullptr;
  unsigned Lanes = 1;
  /// What a lane lies in: its own type if that is floating point, and else an
  /// integer that is at least as wide.
  Type *Carrier = nullptr;
  /// Lanes, or more: those that a register would have to spare.
  unsigned CarrierLanes = 1;
  uint64_t Offset = 0;

  unsigned laneBytes() const;
  uint64_t laneOffset(unsigned Index) const {
    return Offset + Index * laneBytes();
  }
};

class Frame {
public:
  /// Lays out values of \p Types, after \p Reserved bytes. Only the number
  /// of lanes depends on \p VScale, so one piece of glue serves all lengths.
  Frame(ArrayRef<Type *> Types, const DataLayout &Layout, unsigned VScale,
        uint64_t Reserved = 0);

  /// The bytes of \p Values, with garbage in every bit that is not theirs.
  std::vector<uint8_t> pack(ArrayRef<RefValue> Values) const;

  /// Each lane of \p Bytes in order, at its carrier's width.
  SmallVector<APInt> unpack(ArrayRef<uint8_t> Bytes) const;

  /// Writes \p Bits at \p Offset in the target's byte order.
  void write(MutableArrayRef<uint8_t> Bytes, uint64_t Offset,
             const APInt &Bits) const;

  std::vector<Slot> Slots;
  uint64_t Size;

private:
  void addSlots(Type *Ty, Slot Place, const DataLayout &Layout);

  unsigned VScale;
  bool BigEndian;
};

} // namespace iselfuzz
