// Lets the processor that a function names for itself count as it does in llc.

#pragma once

#include "oracles/judge/CaseFile.h"

namespace iselfuzz {

/// Whether the processors that a file for \p FileTriple names mean anything to
/// \p Target.
bool sharesProcessors(StringRef FileTriple, const TargetSpec &Target);

/// The target on which to judge \p Name of \p M, given \p Base from the command
/// line. If all functions of \p M agree on a processor, it moves from their
/// attributes into the target, so that the caller is compiled for it too and
/// its features can be reduced.
TargetSpec adoptOwnProcessor(Module &M, StringRef Name, const TargetSpec &Base);

/// The same for a MIR case, whose attributes are in its embedded IR.
void adoptOwnProcessor(FunctionCase &MIR);

} // namespace iselfuzz
