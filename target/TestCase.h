// A test case: the text of a file that stock llc accepts.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace iselfuzz {

enum class CaseKind { IR, MIR };

struct TestCase {
  CaseKind Kind = CaseKind::IR;
  std::string Text;

  StringRef extension() const { return Kind == CaseKind::IR ? ".ll" : ".mir"; }
};

} // namespace iselfuzz
