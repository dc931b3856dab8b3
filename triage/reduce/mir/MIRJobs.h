// Has a worker edit a MIR case, since parsing and editing MIR call target code.
// Each function gives nothing if the result is no valid case.

#pragma once

#include "triage/reduce/passes/Passes.h"

namespace iselfuzz {

using MIRPass = void(MIRCase &, Picker &);

/// What \p Pass, of MIRCuts or MIRRewrites, makes of \p Failing, unless that is
/// larger.
std::optional<FailingCase> editMIR(MIRPass *Pass, const FailingCase &Failing,
                                   Picker &Pick, Worker &Host);

/// \p Failing with parameters, or else with constants, in place of the opcodes
/// that are lifted to one of \p Operations, which are named as in shapeOf.
/// Nothing if it has none.
std::optional<FailingCase> cutFromMIR(const FailingCase &Failing,
                                      ArrayRef<StringRef> Operations,
                                      bool ToParameters, Worker &Host);

/// \p Failing with the MIR \p Text, as LLVM has printed it, in its own form.
std::optional<FailingCase> withMIR(const FailingCase &Failing, StringRef Text,
                                   Worker &Host);

} // namespace iselfuzz
