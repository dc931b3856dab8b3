// The shuffles that machines have instructions for, by name.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

bool isShuffleName(StringRef Name);

/// The shuffle called \p Name of \p First and \p Second, which may be null.
Value *buildShuffle(Draft &D, StringRef Name, Value *First, Value *Second);

} // namespace iselfuzz::irgen
