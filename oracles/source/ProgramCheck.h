// Whether a program is itself at fault. Clang's optimiser may have made use of
// its undefined behaviour, so this interprets the IR from before.

#pragma once

#include "target/profile/TargetSpec.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

struct ProgramReport {
  /// What and where, or "".
  std::string UndefinedBehavior;
  /// Why the program could not be followed to its end, or how the optimised IR
  /// behaves differently. May be empty.
  std::string Note;
  /// What it took, if it came to an end. Else 0.
  uint64_t Steps = 0;
};

/// Runs main with no arguments, and with this machine's libm. Both modules are
/// hosted, and \p Unoptimized has line numbers. No backend takes part.
ProgramReport checkProgram(const Module &Unoptimized, const Module &Optimized,
                           const TargetSemantics &Semantics);

} // namespace iselfuzz
