// Which selectors a target has. LLVM does not say: asked for one that a backend
// lacks, it crashes or silently takes another.

#pragma once

#include "support/Worker.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// Whether \p Target may have \p Which, going by its list of selectors alone.
/// That is the whole truth after keepTestable.
bool listsSelector(const TargetSpec &Target, Selector Which);

/// Whether programs for \p Target may be generic MIR, going likewise by its
/// lists alone.
bool takesMIR(const TargetSpec &Target);

/// Why \p Target cannot be compiled with \p Which, or "" if it can. The backend
/// is asked once.
Expected<std::string> whyNoSelector(const TargetSpec &Target, Selector Which,
                                    Worker &Host);

/// Drops the \p Targets that have none of the \p Wanted selectors, and makes
/// the others list no more of them than they have. GlobalISel is always looked
/// for, since generating MIR needs it. Gives a line for each thing that is
/// lacking.
Expected<std::vector<std::string>>
keepTestable(std::vector<TargetSpec> &Targets, ArrayRef<Selector> Wanted,
             Worker &Host);

} // namespace iselfuzz
