// The text of each file that is written from a finding's facts.

#pragma once

#include "triage/evidence/Facts.h"

namespace iselfuzz {

/// These two fail only if the installation lacks their templates.
Expected<std::string> reproduceScript(const Facts &Known);
Expected<std::string> bisectScript(const Facts &Known);

/// The lines that reproduce.sh looks for, where the code is not run.
std::string wrongMIR(const PassFault &Fault);

/// A test for llvm/test/CodeGen that fails as long as the bug is there.
std::string litTest(const Facts &Known);

/// Markdown for LLVM's issue tracker, with its title on the first line.
std::string issueDraft(const Facts &Known);

/// The main facts as plain text.
std::string summary(const Facts &Known);

/// An extended regular expression for a line of assembly, without its
/// indentation, that makes code or data. AVR's `__SREG__ = 63` makes neither.
inline constexpr StringLiteral TellingLine =
    "^([^._]|_[^=]*$|\\.L(BB|CPI|JTI)|\\.(cfi_|byte|short|long|quad|[hx]?word|"
    "half|zero|space))";

/// The lines of \p Assembly that make code or data, with an empty one in place
/// of each other line.
SmallVector<StringRef> tellingLines(StringRef Assembly);

} // namespace iselfuzz
