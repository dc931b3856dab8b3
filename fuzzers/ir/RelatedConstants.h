// Constants that follow from one another, as the conditions of combines do.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

enum class ConstantClass : uint8_t {
  /// 0, 1, -1 or 2.
  Small,
  /// At the edge of a type or of an instruction's immediate.
  Boundary,
  /// Made from the earlier constants: C + 1, ~C, or a shift amount's mask.
  Related,
  /// The shift amounts 1, half of the width, and all but 1 of it.
  EdgeAmount,
  AnyAmount,
  /// Such as the width less an earlier amount, or the length of a mask.
  RelatedAmount,
};

/// The constants of one expression. Where the lanes of its vectors differ, the
/// relations hold in each lane.
class RelatedConstants {
public:
  explicit RelatedConstants(Draft &D);

  Constant *next(Type *Ty, ConstantClass Class);

  /// What one lane has had so far.
  struct History {
    SmallVector<APInt, 4> Numbers;
    SmallVector<unsigned, 4> Amounts;
    SmallVector<APFloat, 2> Floats;
  };

private:
  Draft &D;
  /// The lanes take turns with these.
  SmallVector<History, 1> Lanes;
};

} // namespace iselfuzz::irgen
