// Decides whether and how a target's code is run.

#pragma once

#include "target/profile/Profile.h"

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace iselfuzz {

bool hasFeature(const MCSubtargetInfo &Processor, StringRef Name);

/// Gives \p Spec its ABI, and a runner and an emulator from \p Source, or else
/// the reason why it has none.
void chooseExecution(TargetSpec &Spec, const Profile &Source,
                     const MCSubtargetInfo &Processor);

} // namespace iselfuzz
