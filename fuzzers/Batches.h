// Spreads work over jobs so that a worker's death costs one item.

#pragma once

#include "support/Worker.h"

namespace iselfuzz {

/// Calls \p Run on \p Items in order, at most \p BatchSize at a time. Where it
/// reports a WorkerDeath, halves the batch until the item that kills the worker
/// is alone, and hands that to \p Skip.
template <typename Item>
Error runInBatches(ArrayRef<Item> Items, size_t BatchSize, auto Run,
                   auto Skip) {
  for (size_t First = 0; First < Items.size(); First += BatchSize) {
    ArrayRef<Item> Batch = Items.drop_front(First).take_front(BatchSize);
    Error Failure = handleErrors(Run(Batch), [&](const WorkerDeath &) -> Error {
      if (Batch.size() > 1)
        return runInBatches(Batch, Batch.size() / 2, Run, Skip);
      Skip(Batch.front());
      return Error::success();
    });
    if (Failure)
      return Failure;
  }
  return Error::success();
}

} // namespace iselfuzz
