// Ways to get a value of any type into a function and out again. Most odd types
// cannot be loaded or stored whole, so they travel as legal pieces.

#pragma once

#include "fuzzers/mir/Body.h"

namespace iselfuzz {

struct Route {
  StringLiteral Name;
  double Weight;
  bool (*Fits)(const MIRTarget &Target, LLT Ty);
  /// Makes a value out of operands of simpler types, or out of the input.
  Register (*Build)(Body &Out, LLT Ty);
  /// Stores \p Value to the output, or hands its simpler parts to \p Observe.
  void (*TakeApart)(Body &Out, Register Value,
                    function_ref<void(Register)> Observe);
};

/// The plainest first. At least one fits each type.
ArrayRef<Route> routes();

/// Whether every target loads and stores \p Ty as it is.
bool isPlainType(const MIRTarget &Target, LLT Ty);

} // namespace iselfuzz
