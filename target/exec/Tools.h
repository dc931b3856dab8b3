// The programs that build and run a target's code. None is needed before its
// target is asked for.

#pragma once

#include "target/profile/TargetSpec.h"

namespace iselfuzz {

/// The path of \p Name, which \p Spec needs. For clang and lld, that is the
/// version which built iselfuzz, if it is there. The error names the package.
Expected<std::string> findTool(StringRef Name, const TargetSpec &Spec);

/// Runs \p Command, whose first word is for findTool, within bounds that suit a
/// compiler. It is an error if it fails, with the start of what it said.
Error runTool(std::vector<std::string> Command, const TargetSpec &Spec);

} // namespace iselfuzz
