// Shows each node that SelectionDAG hands to a backend's matcher table.

#pragma once

#include "support/LLVM.h"
#include "target/explain/Hooked.h"

#include <functional>

namespace llvm {
class SDNode;
class SelectionDAGISel;
} // namespace llvm

namespace iselfuzz {

struct MatchAttempt {
  SelectionDAGISel *Selector;
  SDNode *Node;
  ArrayRef<uint8_t> Table;
};

/// Sees each attempt on this thread for as long as it lives.
class MatchWatch : public Hooked<MatchWatch> {
public:
  /// It must call \p Match, which does not return if no pattern matches.
  using Viewer =
      std::function<void(const MatchAttempt &, function_ref<void()> Match)>;

  explicit MatchWatch(Viewer View) : View(std::move(View)) {}

  /// For the hook.
  static void follow(const MatchAttempt &Attempt, function_ref<void()> Match) {
    active() ? active()->View(Attempt, Match) : Match();
  }

private:
  Viewer View;
};

} // namespace iselfuzz
