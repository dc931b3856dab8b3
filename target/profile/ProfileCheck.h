// Mistakes in a profile, each told as "FILE:LINE: KEY: CAUSE".

#pragma once

#include "target/profile/Profile.h"

namespace llvm {
class SMDiagnostic;
} // namespace llvm

namespace iselfuzz {

/// Rewords what the YAML reader says of \p Text, the contents of \p Path.
Error explainMisreading(StringRef Path, StringRef Text,
                        const SMDiagnostic &Complaint);

/// Finds the first value that makes no sense, by itself or to the linked LLVM.
Error checkProfile(const Profile &Read);

} // namespace iselfuzz
