// The patterns that one feature set allows, in a form to build programs from.

#pragma once

#include "support/Worker.h"
#include "target/patterns/DAGTree.h"
#include "target/profile/TargetSpec.h"

namespace iselfuzz {

struct PatternTree {
  /// As in TablePattern.
  uint32_t Offset = 0;
  /// Whether only a function that is optimized for size may use it.
  bool NeedsMinSize = false;
  DAGTree Nodes;
};

/// How a load extends, and how wide the lanes of an access are in memory.
struct AccessForm {
  /// Both are small.
  unsigned Extension = 0, LaneBits = 0;

  int64_t asChoice() const { return Extension << 16 | LaneBits; }
  static AccessForm ofChoice(int64_t Choice) {
    return {static_cast<unsigned>(Choice >> 16),
            static_cast<unsigned>(Choice & 0xffff)};
  }
};

struct PatternTrees {
  std::vector<PatternTree> Patterns;
  /// Each row has the candidates that some predicates accepted: integers, the
  /// bits of doubles, or AccessForms. The first is empty.
  std::vector<std::vector<int64_t>> Choices = {{}};
  std::vector<MVT::SimpleValueType> LegalTypes;
};

/// Empty if the backend has no table that can be read.
Expected<PatternTrees> patternTrees(const TargetSpec &Target, Worker &Host);

} // namespace iselfuzz
