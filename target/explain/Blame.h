// What a miscompile or a failure to compile is put down to.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace iselfuzz {

/// An instruction or a node, and perhaps what the legalizer did to it. All are
/// named as LLVM prints them, since they may be those of another LLVM's llc.
struct BlamedStep {
  /// Such as "G_STORE", "ctpop" or "llvm.aarch64.crc32b".
  std::string Opcode;
  /// Such as "WidenScalar", or "Combine" for the artifact combiner's step.
  std::string Action = {};
  /// Those of its operands.
  std::vector<std::string> Types = {};

  /// Such as "G_STORE WidenScalar".
  std::string rule() const;
  auto operator<=>(const BlamedStep &) const = default;
};

/// Such as "G_CTLZ s35", or "G_ADD WidenScalar -> G_TRUNC Combine".
std::string printSteps(ArrayRef<BlamedStep> Steps);
std::vector<BlamedStep> parseSteps(StringRef Stored);

/// Stages that are no single pass of llc's.
inline constexpr StringLiteral IRPassesName = "ir-passes",
                               BuilderPassName = "dag-builder",
                               SelectorPassName = "instruction-select";

/// Steps that are no instruction: a value comes into a function or leaves it,
/// or goes from one block to another.
inline constexpr StringLiteral PassingStep = "passing",
                               CrossingStep = "crossing";

/// The action on an instruction of IR that has only constants to work on.
inline constexpr StringLiteral FoldAction = "Fold";

/// How the blame for a miscompile was established, weakest first.
enum class Grounds {
  /// The program was right up to Blame::Pass, and no more is known.
  None,
  /// A guess: the likeliest of the steps that could not be checked.
  Elimination,
  /// Without the step or the pass, the code runs right.
  Experiment,
  /// The program is right before the step, and wrong after it.
  Comparison,
};

inline ArrayRef<StringLiteral> namesOf(Grounds) {
  static constexpr StringLiteral Names[] = {"none", "elimination", "experiment",
                                            "comparison"};
  return Names;
}

/// What is not known is left empty.
struct Blame {
  enum class Stage {
    Other,
    IR,
    Translator,
    Combiner,
    Selector,
    Verifier,
    DAGBuilder,
    DAGCombiner,
    DAGLegalizer
  };

  /// The first pass that changed the meaning, as llc's flags spell it. For a
  /// failure, the one that was running, as LLVM's stack dumps do.
  std::string Pass;
  /// The one thing that it got wrong and perhaps what it made of that, or the
  /// steps that a legalizer repeats.
  std::vector<BlamedStep> Steps;
  /// Failing that, the generic opcodes that reduction could not do without:
  /// those of a MIR case, or the legal ones that the instruction selector gets
  /// wrong.
  std::vector<std::string> Core;
  /// LLVM's stack, innermost first, without the frames that report a death.
  std::vector<std::string> Frames;
  /// Whether the selectors pass the function's values differently.
  bool IsConvention = false;
  /// Whether the fault lies in code that all targets share, and in an IR pass.
  bool OnAnyTarget = false, OnAnySelector = false;

  // The rest is for a miscompile.
  Grounds Basis = Grounds::None;
  /// The function of LLVM that took the step, such as "DAGCombiner::visitFNEG".
  std::string Maker;
  /// The instructions or nodes on both sides of the step.
  std::string Before, After;
  /// The option with which stock llc gets the case right.
  std::string Workaround;

  Stage stage() const;
  /// The pass without the target or the round that a combiner is named after.
  StringRef passOnAnyTarget() const;
  /// Whether a comparison has found the step, which reduction then cannot move.
  bool isPinned() const {
    return Basis == Grounds::Comparison && !Steps.empty();
  }
};

} // namespace iselfuzz
