// One name for the operations that LLVM handles in one place, so that a bug
// there has one signature.

#pragma once

#include "oracles/core/Judgement.h"

namespace iselfuzz {

/// \p Cause, of a finding with verdict \p Kind, with the names of families in
/// place of their members.
std::string withFamilyNames(std::string Cause, Verdict Kind);

} // namespace iselfuzz
