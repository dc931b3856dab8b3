// How values are laid out in bytes.

#pragma once

#include "oracles/interp/RunState.h"

#include "llvm/IR/DataLayout.h"

namespace iselfuzz::interp {

/// One byte, and what it remembers of the lane that it was stored from.
struct Cell {
  enum Source : uint8_t {
    /// Never written: the object's background shows through.
    Untouched,
    /// From a buffer or a zeroinitializer, which have no types.
    Initial,
    Plain,
    /// Tag is the type of a lane that is some NaN.
    NaN,
    /// Tag and Via are the lane width and count of a type that has padding.
    OddSized,
    /// Tag, Via and Offset are the lane's provenance.
    Address,
    ApertureAddress,
  };
  uint8_t Bits = 0, Unspecified = 0, Poison = 0;
  Source From = Untouched;
  /// Which of the lane's bytes it is.
  uint32_t Part = 0;
  uint32_t Tag = 0, Via = 0;
  int32_t Offset = 0;

  static Cell undef() { return {.Unspecified = 0xff, .From = Plain}; }
  static Cell initial(uint8_t Bits) { return {.Bits = Bits, .From = Initial}; }
};

using Cells = SmallVector<Cell, 16>;

/// What fills up the last byte of an integer such as i20.
enum class IntegerPadding : uint8_t { Unspecified, Zeros };

/// The bytes that a store of \p Value writes.
Cells encode(const RefValue &Value, const DataLayout &Layout,
             IntegerPadding Padding = IntegerPadding::Unspecified);

struct Decoded {
  RefValue Value;
  /// Whether a lane is poison because its type is odd-sized, and the bytes were
  /// not stored as that type.
  bool HasStrayPadding = false;
};
/// What a load of type \p Ty makes of \p Bytes.
Decoded decode(Type *Ty, ArrayRef<Cell> Bytes, const DataLayout &Layout,
               IntegerPadding Padding);

/// The bitcast of \p Value to \p Ty.
RefValue reinterpret(const RefValue &Value, Type *Ty, const DataLayout &Layout);

/// The width of the lanes of \p Ty, a scalar or a vector.
unsigned laneWidth(Type *Ty, const DataLayout &Layout);
/// How many lanes a value of type \p Ty has.
unsigned laneCount(Type *Ty);

} // namespace iselfuzz::interp
