// llc's -global-isel, which a process has only one of.

#pragma once

#include "support/LLVM.h"

#include "llvm/Support/CommandLine.h"

namespace iselfuzz {

/// Call before each use of a selector: from LLVM 23 on, AArch64's call lowering
/// declines every function unless the option is on at that moment.
inline void askForGlobalISel(bool On) {
  constexpr StringLiteral Name = "global-isel";
  cl::getRegisteredOptions()[Name]->addOccurrence(0, Name, On ? "1" : "0");
}

} // namespace iselfuzz
