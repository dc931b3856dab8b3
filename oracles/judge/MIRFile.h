// What is particular to a .mir file that anybody wrote.

#pragma once

#include "oracles/judge/CaseFile.h"

namespace iselfuzz {

/// The module's triple, or else that of a RUN line in LLVM's style, or "".
std::string tripleOfMIR(StringRef Text);

/// One case for each machine function of \p File.
Expected<std::vector<FunctionCase>>
splitMIR(const CaseFile &File, const TargetSpec &Target, Worker &Reader);

} // namespace iselfuzz
