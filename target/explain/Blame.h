// What a miscompile or a failure to compile is put down to.

#pragma once

#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

/// An instruction or a node, and perhaps what the legalizer did to it. All are
/// named as LLVM prints them, since they may be those of another LLVM's llc.
struct BlamedStep {
  /// Such as "G_STORE", "ctpop" or "llvm.aarch64.crc32b".
  std::string Opcode;
  /// Such as "WidenScalar", or "Combine" for the artifact combiner's step.
  std::string Action;
  /// Those of its operands.
  std::vector<std::string> Types;

  /// Such as "G_STORE WidenScalar".
  std::string rule() const;
  auto operator<=>(const BlamedStep &) const = default;
};

/// Such as "G_CTLZ s35", or "G_ADD WidenScalar -> G_TRUNC Combine".
std::string printSteps(ArrayRef<BlamedStep> Steps);
std::vector<BlamedStep> parseSteps(StringRef Stored);

/// Two passes that the oracles blame without watching them.
inline constexpr StringLiteral IRPassesName = "ir-passes",
                               SelectorPassName = "instruction-select";

/// What is not known is left empty.
struct Blame {
  enum class Stage { Other, IR, Translator, Combiner, Selector, Verifier };

  /// The first pass that changed the meaning, as llc's flags spell it. For a
  /// failure, the one that was running, as LLVM's stack dumps do.
  std::string Pass;
  /// The one thing that it got wrong, or the steps that a legalizer repeats.
  std::vector<BlamedStep> Steps;
  /// Failing that, the generic opcodes that reduction could not do without:
  /// those of a MIR case, or the legal ones that the instruction selector gets
  /// wrong.
  std::vector<std::string> Core;
  /// LLVM's stack, innermost first, without the frames that report a death.
  std::vector<std::string> Frames;
  /// Whether the selectors pass the function's values differently.
  bool IsConvention = false;
  /// Whether reduction found that another target, or the other selector, gets
  /// the same case wrong for the same reason.
  bool OnAnyTarget = false, OnAnySelector = false;

  Stage stage() const;
  /// The pass without the target that a combiner is named after.
  StringRef passOnAnyTarget() const;
  /// The generic instruction that was miscompiled, if that can be relied on.
  const BlamedStep *reliableStep() const;
};

} // namespace iselfuzz
