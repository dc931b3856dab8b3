// How to compile a case, and the llc command that says the same.

#pragma once

#include "target/TestCase.h"
#include "target/coverage/Coverage.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

enum class CompileMode {
  /// Reuses pass pipelines, and verifies at a few milestones only.
  Quick,
  /// Exactly what llc -verify-machineinstrs does, and explains failures.
  Thorough,
};

struct CompileOptions {
  TargetSpec Target;
  unsigned OptLevel = 2;
  Selector Which = Selector::DAG;
  CompileMode Mode = CompileMode::Thorough;
  /// Emit assembly text instead of an object file.
  bool Assembly = false;
  Probing Probes = Probing::None;
  /// For blame: a pass that the linked LLVM leaves out, as llc's flags spell
  /// it.
  std::string SkippedPass = {};
};

/// The flag that says where llc starts on \p Case, or "" for IR. MIR starts
/// after the IRTranslator, unless it is marked as legalized or has the comment
/// "# iselfuzz: start-before=legalizer".
std::string startFlag(const TestCase &Case);

/// llc's flags for the target, the level and the selector, and startFlag.
std::vector<std::string> llcFlags(const TestCase &Case,
                                  const CompileOptions &Options);

} // namespace iselfuzz
