// The basic blocks of the linked LLVM's selectors, combiners and legalizers.
// They are found on first use, and all threads and workers share them.

#pragma once

#include "support/Worker.h"
#include "target/coverage/Coverage.h"
#include "target/coverage/ProgramCode.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

struct SelectorBlocks {
  std::vector<CodeFunction> Functions;
  std::unique_ptr<BlockTable> Table;
  std::vector<int64_t> Constants;
};

/// FastISel's blocks are left out, unless this is called before all else here.
void probeFastISelToo();

/// Those that all backends share, and those of \p Target's own.
Expected<std::array<const SelectorBlocks *, 2>>
selectorBlocks(const TargetSpec &Target);

/// The paths of their tables, for armBlockProbes.
Expected<std::vector<std::string>>
selectorBlockTables(const TargetSpec &Target);

/// The numbers that their code compares with, as far as they may be a program's
/// constants. Empty if the code cannot be read.
std::vector<int64_t> comparedConstants(const TargetSpec &Target);

/// Says why Probing::Blocks cannot work here, if so.
Error checkBlockProbes(const TargetSpec &Target, Worker &Host);

/// No later compile reports the blocks among \p Reached, or pays for them,
/// unless they are watched (Watch.h).
/// Retire all that is reported for one-shot coverage that is next to free, and
/// nothing for repeatable coverage. Retiring just what a few warm-up compiles
/// reach is repeatable too, and spares most of the cost.
void retireBlocks(const Coverage &Reached);

/// Undoes retireBlocks, for the workers that start from now on.
void reviveBlocks();

} // namespace iselfuzz
