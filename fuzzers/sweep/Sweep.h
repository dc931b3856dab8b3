// Compiles and runs every opcode over a grid of types. See
// docs/reference/sweep.md.

#pragma once

#include "fuzzers/sweep/SweepResult.h"
#include "target/compile/Compiler.h"

namespace iselfuzz {

struct SweepOptions {
  TargetSpec Target;
  /// Empty for all.
  std::vector<std::string> Opcodes;
  unsigned Jobs = 1;
  /// The compiler before a patch.
  std::optional<Toolchain> Baseline;
  /// Gets the case files, the JSON and the heat map.
  std::string Folder;
  /// Told how many cells are done, by one thread at a time.
  function_ref<void(size_t Done, size_t Total)> OnProgress;
};

Expected<SweepResult> runSweep(const SweepOptions &Options);

} // namespace iselfuzz
