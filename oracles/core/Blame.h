// What a miscompile is put down to.

#pragma once

#include "support/LLVM.h"

#include <string>

namespace iselfuzz {

/// The culprit if the selectors pass a function's values differently.
inline constexpr StringLiteral ConventionCulprit = "calling convention";

struct Blame {
  /// The first pass that changed the meaning, where that is known.
  std::string Pass;
  /// What that pass got wrong, such as "G_CTLZ s35", where that is known.
  std::string Culprit;
  /// Failing that, the generic opcodes that reduction could not do without:
  /// those of a MIR case, or the legal ones that the instruction selector gets
  /// wrong.
  std::string Core;
  /// Whether reduction found that another target, or the other selector, gets
  /// the same case wrong for the same reason.
  bool OnAnyTarget = false, OnAnySelector = false;
};

} // namespace iselfuzz
