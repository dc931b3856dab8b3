// One line that says what is wrong, as the title of an issue in LLVM's tracker.

#pragma once

#include "triage/signature/FailingCase.h"

namespace iselfuzz {

/// Both parts are printable, and may hold any words of a case or a compiler.
struct Title {
  /// Such as "[AArch64]" or "[X86][GlobalISel]".
  std::string Tags;
  /// Such as "fneg of fma loses the sign of zero".
  std::string Text;

  std::string str() const { return Tags + " " + Text; }
  /// For a heading or a paragraph. It has no escapes, which the tracker's title
  /// field would show: words that could be markup go in a code span.
  std::string markdown() const;
};

/// \p Failing must be a finding. A Finding has the title of its best() case.
Title titleOf(const FailingCase &Failing);

} // namespace iselfuzz
