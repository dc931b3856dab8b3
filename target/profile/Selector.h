// LLVM's instruction selectors.

#pragma once

#include "support/JSONFields.h"

namespace iselfuzz {

/// DAG and GlobalISel each mean that selector alone, with no fallback. Fast is
/// FastISel, which by design leaves to SelectionDAG what it cannot select.
enum class Selector { DAG, GlobalISel, Fast };

inline constexpr Selector AllSelectors[] = {Selector::DAG, Selector::GlobalISel,
                                            Selector::Fast};
inline constexpr Selector DefaultSelectors[] = {Selector::DAG,
                                                Selector::GlobalISel};

inline ArrayRef<StringLiteral> namesOf(Selector) {
  static constexpr StringLiteral Names[] = {"dag", "gisel", "fast"};
  return Names;
}

/// As LLVM calls it.
inline StringRef selectorTitle(Selector Which) {
  return std::array{"SelectionDAG", "GlobalISel",
                    "FastISel"}[static_cast<int>(Which)];
}

} // namespace iselfuzz
