// Tries something that may crash, far more cheaply than a new worker starts.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace iselfuzz {

/// Whether \p Attempt returns true within \p CpuSeconds, in a copy of this
/// process. That must have one thread, as a worker has.
bool succeedsInCopy(function_ref<bool()> Attempt, double CpuSeconds);

/// Within such an attempt, starts its time anew.
void limitCopy(double CpuSeconds);

} // namespace iselfuzz
