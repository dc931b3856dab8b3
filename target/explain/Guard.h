// Lets an explanation ask a backend what the backend never expected.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace iselfuzz {

void runGuarded(function_ref<void()> Body);

/// What \p Question returns, or nothing if it crashes. A crash may leave
/// anything behind, so this is only for a compile that has already failed.
template <typename Callable> auto guarded(Callable Question) {
  std::optional<decltype(Question())> Answer;
  runGuarded([&] { Answer = Question(); });
  return Answer;
}

} // namespace iselfuzz
