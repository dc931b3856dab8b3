// Tells a fatal error that a backend raises on purpose from a crash.

#pragma once

#include "target/compile/Compiler.h"

namespace iselfuzz {

/// Whether \p Failure only says that the case asks for what \p Target does not
/// offer, such as a musttail call that cannot be a tail call.
bool isRefusal(const CompileFailure &Failure, const TargetSpec &Target,
               const Toolchain &Tools);

} // namespace iselfuzz
