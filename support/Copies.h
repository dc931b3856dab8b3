// Asks many questions, any of which may crash, in as few copies of this process
// as will do.

#pragma once

#include "support/Codec.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace iselfuzz {

/// What \p Ask returns for each index below \p Count, or nothing where it dies
/// or takes over \p CpuSeconds. This process must have one thread, as a worker
/// has, and stays as it is.
std::vector<std::optional<std::string>>
askCopiesForBytes(size_t Count, function_ref<std::string(size_t)> Ask,
                  double CpuSeconds);

/// The same for any answer that Codec.h carries.
template <typename Callable>
auto askCopies(size_t Count, Callable Ask, double CpuSeconds) {
  using Answer = decltype(Ask(0));
  std::vector<std::optional<Answer>> Answers;
  for (const std::optional<std::string> &Bytes : askCopiesForBytes(
           Count, [&](size_t Index) { return toBytes(Ask(Index)); },
           CpuSeconds))
    Answers.push_back(Bytes ? std::optional(fromBytes<Answer>(*Bytes))
                            : std::nullopt);
  return Answers;
}

} // namespace iselfuzz
