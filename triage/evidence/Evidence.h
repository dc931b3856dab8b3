// Writes all that a finding's folder holds beside its cases and its record.

#pragma once

#include "triage/store/Finding.h"

namespace iselfuzz {

/// Fills \p Folder with what it takes to report and to reproduce the best case
/// of \p Found, in place of what an earlier call wrote. What a user has edited
/// since is kept.
Error writeEvidence(const Finding &Found, StringRef Folder, Judge &TheJudge);

/// Whether writeEvidence has finished in \p Folder for the best case of \p
/// Found.
bool hasCurrentEvidence(const Finding &Found, StringRef Folder);

} // namespace iselfuzz
