// One name for the things that LLVM handles in one place, so that a bug there
// has one signature. What is in no family keeps its own name.

#pragma once

#include "oracles/core/Judgement.h"

namespace iselfuzz {

/// Which operations are alike depends on the \p Kind of the finding.
std::string familyOfOpcode(StringRef Opcode, Verdict Kind);
std::string familyOfShape(StringRef Shape, Verdict Kind);
/// For a miscompile's sorted opcodes. A chain of carries is one operation.
std::string familyOfCore(ArrayRef<std::string> Opcodes);
/// For the functions that a crash's \p Cause names, in its words or its stack.
std::string withFunctionFamilies(std::string Cause);

} // namespace iselfuzz
