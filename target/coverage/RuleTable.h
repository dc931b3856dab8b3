// Reads and writes the byte code of GlobalISel's match tables, which its
// instruction selectors and its combiners share.

#pragma once

#include "support/compat/RuleSteps.h"

#include <array>

namespace iselfuzz {

struct RuleStep {
  unsigned Kind = 0;
  /// Its bytes in the table. A case of a switch has none, and is given as the
  /// check that it stands for.
  uint32_t Begin = 0, End = 0;
  /// The first few, in the order of GIMatchTableExecutor.h.
  std::array<uint64_t, 5> Operands = {};
};

/// The steps that lead from the table's start to a rule's end.
using RuleSteps = ArrayRef<RuleStep>;

/// Shows \p Visit each rule of \p Table, and returns the table's size. Nothing
/// if it has a step that is not known.
std::optional<size_t> forEachRule(const uint8_t *Table,
                                  function_ref<void(RuleSteps)> Visit);

/// The number of the set of features that \p Rule needs, if any.
std::optional<unsigned> featuresOf(RuleSteps Rule);

/// What a combiner's -disable-rule option calls \p Rule. Several may share it.
/// Nothing for a rule of an instruction selector.
std::optional<unsigned> combinerNumberOf(RuleSteps Rule);

/// Appends a step. It must have no list among its operands.
void writeStep(std::vector<uint8_t> &Code, unsigned Kind,
               ArrayRef<uint64_t> Operands = {});

} // namespace iselfuzz
