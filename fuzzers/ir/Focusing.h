// Builds a word of --focus into a program, with a step that is known to make
// it.

#pragma once

#include "fuzzers/focus/FocusWord.h"
#include "fuzzers/ir/Knobs.h"
#include "support/Random.h"

namespace iselfuzz::irgen {

class Draft;

/// Tries each recipe and control structure, and keeps those that make \p Word.
/// Targets that are alike share the search.
FocusWord findSteps(StringRef Word, const TargetSpec &Target,
                    unsigned LLVMVersion);

/// \p Wanted with only those steps that suit the body of a scalar loop, or else
/// the middle of a block, and only those words that have any left.
Focus forScalarLoops(Focus Wanted);
Focus forOneBlock(Focus Wanted);

/// Draws one of the steps of \p Wanted, which must have some, and turns \p
/// Knobs toward it. The step makes the word only by chance, though a fair one.
void focusOn(IRKnobs &Knobs, const FocusWord &Wanted, Random &Rng);

/// Builds the step \p Index of a FocusStep, on a type that \p Word names if it
/// is a word for types.
void emitFocusStep(Draft &D, unsigned Index, StringRef Word);

} // namespace iselfuzz::irgen
