// A case as the instruction selector meets it. One bug there spoils every
// operation that is legalized to the same instruction.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

/// The legalizer's output for \p Failing, as a MIR case with the same input.
/// It is yet to be judged. Nothing if there is none.
std::optional<FailingCase> legalTwinOf(const FailingCase &Failing,
                                       Worker &Host);

/// The telling opcodes of the MIR in \p Failing, sorted. Memory accesses count
/// only if nothing computes, and what only moves bits is called "artifacts".
std::vector<std::string> tellingOpcodes(const FailingCase &Failing,
                                        Worker &Host);

} // namespace iselfuzz
