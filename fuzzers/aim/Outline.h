// Where the functions of a file are, told from its text alone. So it works on
// any version's syntax, and on pieces of a file.

#pragma once

#include "fuzzers/aim/UnifiedDiff.h"
#include "target/TestCase.h"

#include <set>

namespace iselfuzz {

struct FunctionSpan {
  std::string Name;
  /// Its first and last line, counted from 0.
  size_t First = 0, Last = 0;
  /// For C++: the unqualified names that it calls.
  std::set<std::string> Calls = {};
};

/// In the order of the text.
using Outline = std::vector<FunctionSpan>;

/// The functions that \p Text defines, with their classes and namespaces.
Outline outlineCpp(const Lines &Text);

/// The function whose definition starts with \p Line of C++, or "".
std::string functionStartedBy(StringRef Line);

/// The whole functions of a lit test, each with the FileCheck lines beside it.
Outline outlineTest(const Lines &Text, CaseKind Kind);

} // namespace iselfuzz
