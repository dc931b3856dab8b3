// Turns the DAGs of a function into an IR function with the same meaning.

#pragma once

#include "oracles/lift/LiftFunction.h"
#include "oracles/lift/dag/Conventions.h"

namespace iselfuzz {

struct DAGProgram {
  /// The IR that the DAGs were built from.
  const Function &Source;
  const DAGFunction &Selected;
  /// In the order in which they were built, each at any moment.
  ArrayRef<const DAGSnapshot *> DAGs;
  Conventions &Models;
  unsigned VScale = 0;
  /// How many of the DAGs follow only ones that are as they were selected.
  size_t Settled = 0;
  /// If set, is given each value of DAGSnapshot::Built, as an instruction.
  function_ref<void(BuiltValue, Value *)> OnBuilt = {};
};

/// Adds the function to \p Into, a copy of its source's module. Its scalable
/// vectors are fixed ones. The result may have both a function and an obstacle:
/// the first node that it does not know, and so stops at or has open bits for.
LiftResult liftDAGs(const DAGProgram &Program, Module &Into,
                    const LiftOptions &Options);

} // namespace iselfuzz
