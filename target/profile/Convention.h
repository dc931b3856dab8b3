// Which runner's helpers a target's code can call.

#pragma once

#include "target/profile/Profile.h"

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace iselfuzz {

/// Whether code for \p TripleName, compiled with llc's \p Options, can be
/// linked with a runner of \p Source.
bool sharesRuntime(StringRef TripleName, ArrayRef<std::string> Options,
                   const Profile &Source);

/// If \p Own names an emulator but no conventions, gives it those of the
/// installed profile for its triple, and what else that knows of running code.
Error inheritConventions(Profile &Own);

/// The convention of \p Source that \p Spec follows, or why none can run it.
Expected<Profile::Convention>
chooseConvention(const TargetSpec &Spec, const Profile &Source,
                 const MCSubtargetInfo &Processor);

/// Sets the runner of \p Spec, and adds the features and options that it needs.
void adoptRunner(TargetSpec &Spec, const Profile &Source,
                 const Profile::Convention &Chosen);

} // namespace iselfuzz
