// Ends a draft: what it returns, and how its parameters are passed.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Returns or stores every result that nothing uses, and puts a function with
/// the draft's parameters in the place of its stand-in.
Function *finishFunction(Draft &D);

/// Puts a function in the place of the draft's, which is complete, with the
/// draft's parameters after its own.
Function *appendParameters(Draft &D);

} // namespace iselfuzz::irgen
