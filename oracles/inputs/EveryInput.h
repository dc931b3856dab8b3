// All inputs of a function whose arguments have few bits.

#pragma once

#include "oracles/interp/Interpreter.h"

namespace iselfuzz {

/// How many inputs \p F has. 0 if that is over 65,536, or if an input is more
/// than numbers for its arguments.
unsigned countInputs(const Function &F);

/// The arguments of input number \p Index. Any run of them is spread over all.
std::vector<RefValue> numberedArguments(const Function &F, unsigned Index);

/// The attempt at which a search turns to all \p Count inputs. The likeliest
/// ones come before, for a search that ends early.
unsigned firstNumbered(unsigned Count);

/// How many trials to look for where \p Asked were asked for. It is enough for
/// every input, if there are no more than eight times as many.
unsigned enoughTrials(const Function &F, unsigned Asked);

} // namespace iselfuzz
