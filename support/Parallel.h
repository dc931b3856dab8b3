// Shares a list of items among threads.

#pragma once

#include "support/LLVM.h"

#include <atomic>

namespace iselfuzz {

/// Calls \p Work(Item, Own) on each of \p Items, which \p Threads threads take
/// in order. Own is the thread's own \p State, made from \p Arguments. No item
/// is begun after the first error, which is the one that is returned.
template <typename State>
Error forEachInParallel(auto &Items, unsigned Threads, auto Work,
                        const auto &...Arguments) {
  Error First = Error::success();
  // A dynamic schedule would need the runtime of LLVM 19 or later.
  std::atomic<size_t> Next = 0;
#pragma omp parallel num_threads(Threads)
  {
    State Own(Arguments...);
    for (size_t Index = Next++; Index < Items.size(); Index = Next++)
      if (Error Failure = Work(Items[Index], Own)) {
        Next = Items.size();
#pragma omp critical
        if (First)
          consumeError(std::move(Failure));
        else
          First = std::move(Failure);
      }
  }
  return First;
}

} // namespace iselfuzz
