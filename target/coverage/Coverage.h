// What a compile reached in the selectors. Ask for it with a Probing, in
// CompileOptions or Judge::judge. See docs/internals/coverage.md.

#pragma once

#include "support/LLVM.h"

#include <cstdint>
#include <vector>

namespace iselfuzz {

enum class Probing {
  None,
  /// All but blocks. A rerun gives exactly the same.
  Selection,
  /// Those, and each basic block that retireBlocks has not retired. A rerun
  /// gives the same but for a few blocks of hash tables and caches. Each block
  /// that is reported costs a trap, unless LLVM has SanitizerCoverage.
  Blocks,
};

enum class FeatureKind : uint8_t {
  /// A machine opcode that was selected. The detail is its number.
  Opcode,
  /// A legalizer's opcode, types and action. The detail is a hash.
  Decision,
  /// A source operation and what was selected for it. The detail is a hash.
  Pair,
  /// An entry of SelectionDAG's matcher table that fired. The detail is its
  /// TablePattern::Offset.
  Pattern,
  /// A rule of GlobalISel's selector, or of one of its combiners, that fired.
  /// See MarkedTable::featureOf.
  SelectionRule,
  CombinerRule,
  /// A step of SelectionDAG's combiner: what it took, and what it made. The
  /// detail is a hash.
  Rewrite,
  /// A basic block of LLVM. The detail is its address in this program's file.
  Block,
};
inline constexpr StringLiteral FeatureKindNames[] = {
    "opcodes",        "decisions",      "pairs",    "patterns",
    "gisel_patterns", "combiner_rules", "rewrites", "blocks"};

/// Those of which a table says how many there are.
inline constexpr FeatureKind TabledKinds[] = {FeatureKind::Pattern,
                                              FeatureKind::SelectionRule,
                                              FeatureKind::CombinerRule};

inline StringRef nameOf(FeatureKind Kind) {
  return FeatureKindNames[static_cast<size_t>(Kind)];
}

/// One thing that was reached. But for a block, it means something else for
/// each backend.
using Feature = uint64_t;

inline constexpr unsigned FeatureDetailBits = 56;
inline uint64_t detailOf(Feature Reached) {
  return Reached & ((1ULL << FeatureDetailBits) - 1);
}
inline FeatureKind kindOf(Feature Reached) {
  return static_cast<FeatureKind>(Reached >> FeatureDetailBits);
}
inline Feature makeFeature(FeatureKind Kind, uint64_t Detail) {
  return static_cast<uint64_t>(Kind) << FeatureDetailBits | detailOf(Detail);
}

/// Sorted, and free of repeats. Empty if the compiler died or is an llc.
using Coverage = std::vector<Feature>;

/// Adds \p More, which may be in any order, to \p Reached.
void addCoverage(Coverage &Reached, ArrayRef<Feature> More);

} // namespace iselfuzz
