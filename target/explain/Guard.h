// Lets an explanation ask a backend what the backend never expected.

#pragma once

#include "support/LLVM.h"

#include "llvm/Support/CrashRecoveryContext.h"

#include <optional>

namespace iselfuzz {

/// What \p Question returns, or nothing if it crashes. A crash may leave
/// anything behind, so this is only for a compile that has already failed.
template <typename Callable> auto guarded(Callable Question) {
  bool IsOutermost = !CrashRecoveryContext::GetCurrent();
  CrashRecoveryContext::Enable();
  std::optional<decltype(Question())> Answer;
  CrashRecoveryContext().RunSafely([&] { Answer = Question(); });
  // Its signal handlers would change the stack of a later crash.
  if (IsOutermost)
    CrashRecoveryContext::Disable();
  return Answer;
}

} // namespace iselfuzz
