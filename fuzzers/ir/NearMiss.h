// Near misses: code that a careless combiner takes for an idiom.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Changes one constant, operand, predicate, opcode, extension, flag or shuffle
/// lane among the draft's recent instructions. The code stays valid. Returns
/// whether anything changed.
bool makeNearMiss(Draft &D);

} // namespace iselfuzz::irgen
