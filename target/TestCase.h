// A test case: the text of a file that stock llc accepts.

#pragma once

#include "support/JSONFields.h"

namespace iselfuzz {

enum class CaseKind { IR, MIR };

inline ArrayRef<StringLiteral> namesOf(CaseKind) {
  static constexpr StringLiteral Names[] = {"ll", "mir"};
  return Names;
}

struct TestCase {
  CaseKind Kind = CaseKind::IR;
  std::string Text;

  StringRef extension() const { return Kind == CaseKind::IR ? ".ll" : ".mir"; }
};

} // namespace iselfuzz
