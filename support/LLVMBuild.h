// How an LLVM was built, and what that costs.

#pragma once

#include "support/LLVM.h"

namespace iselfuzz {

struct LLVMBuild {
  static LLVMBuild linked();
  /// From what a tool such as llc prints for --version.
  static LLVMBuild fromBanner(StringRef Banner);

  /// What to multiply a budget of CPU time by that suits a release build.
  double slowdown() const;

  bool Optimized = true;
  bool Assertions = false;
  bool ExpensiveChecks = false;
};

} // namespace iselfuzz
