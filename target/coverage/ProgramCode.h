// This program's own functions, and where their basic blocks can be probed.

#pragma once

#include "target/coverage/BlockTable.h"

#include <vector>

namespace iselfuzz {

struct CodeFunction {
  std::string Symbol;
  /// As in the program's file.
  uint64_t Address = 0, Size = 0;
  /// Whether it is local to a source file, and that file's name. The name is
  /// another file's if its library is stripped of them, as Debian's are.
  bool IsLocal = false;
  std::string File = {};
};

/// All that could be probed, sorted by address.
Expected<std::vector<CodeFunction>> programFunctions();

/// Both are sorted by address. Each function has a site.
struct ProbedCode {
  std::vector<CodeFunction> Functions;
  std::vector<BlockSite> Sites;
  /// See DecodedFunction.
  std::vector<int64_t> Constants;
};

using FunctionFilter = function_ref<bool(const CodeFunction &)>;

/// Takes a function's SanitizerCoverage if it has any, and else breakpoints.
Expected<ProbedCode> findProbedCode(FunctionFilter Wanted);

} // namespace iselfuzz
