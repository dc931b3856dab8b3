// LLVM's instruction selectors.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace iselfuzz {

/// DAG and GlobalISel each mean that selector alone, with no fallback. Fast is
/// FastISel, which by design leaves to SelectionDAG what it cannot select.
enum class Selector { DAG, GlobalISel, Fast };

inline constexpr Selector AllSelectors[] = {Selector::DAG, Selector::GlobalISel,
                                            Selector::Fast};
inline constexpr Selector DefaultSelectors[] = {Selector::DAG,
                                                Selector::GlobalISel};

/// "dag", "gisel" or "fast".
StringRef selectorName(Selector Which);
std::optional<Selector> selectorNamed(StringRef Name);

/// As LLVM calls it, such as "SelectionDAG".
StringRef selectorTitle(Selector Which);

} // namespace iselfuzz
