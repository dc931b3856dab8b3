// What differs for scalable vectors, and the operations that only they have.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// How many lanes \p Vector has at run time, as a \p Counter.
Value *countLanes(Draft &D, Type *Vector, Type *Counter);

/// The nearest thing to the shuffle \p Name of Shuffles.h. If that one halves
/// or doubles the lanes, so does this.
Value *shuffleScalable(Draft &D, StringRef Name, Value *First, Value *Second);

/// Whether backends compile \p I lane by lane, which they cannot do for its
/// scalable vectors. No vectoriser makes such an instruction.
bool needsUnrolling(const Instruction &I);

} // namespace iselfuzz::irgen
