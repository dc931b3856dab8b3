// Lets a worker outlive LLVM's fatal errors. A few programs in a hundred end in
// one, and a new worker must make all its tables and pipelines again.

#pragma once

#include "support/Process.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace iselfuzz {

/// Runs \p Body. If that ends in report_fatal_error, gives what the death of
/// this process would have shown. No destructor has then run, so nothing that
/// \p Body was changing may be used again, or destroyed.
///
/// That leaks, so only the first few dozen errors are outlived. A signal never
/// is, since it may have left the heap in any state.
std::optional<ProcessEnd> untilFatalError(function_ref<void()> Body);

} // namespace iselfuzz
