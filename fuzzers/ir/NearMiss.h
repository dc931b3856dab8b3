// Near misses: code that a careless combiner takes for an idiom.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Changes one constant, operand, predicate, opcode, extension, flag or shuffle
/// lane among the draft's recent instructions. The code stays valid. Returns
/// whether anything changed.
bool makeNearMiss(Draft &D);

// The changes one by one. Target is recent, has operands and is no terminator.

bool changeConstant(Draft &D, Instruction &Target);
/// Takes another value of the idiom, or one that has nothing to do with it.
bool changeOperand(Draft &D, Instruction &Target);
bool swapOperands(Draft &D, Instruction &Target);
bool changePredicate(Draft &D, Instruction &Target);
/// Puts a new instruction in the place of \p Target.
bool changeOpcode(Draft &D, Instruction &Target);
bool changeIntrinsic(Draft &D, Instruction &Target);
bool changeShuffleLane(Draft &D, Instruction &Target);
/// Squeezes an operand through a type that is a little too narrow for it.
bool loseHighBits(Draft &D, Instruction &Target);

} // namespace iselfuzz::irgen
