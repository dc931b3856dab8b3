// Shows each node that SelectionDAG hands to a backend's matcher table.

#pragma once

#include "support/LLVM.h"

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
class MatchWatch {
public:
  /// It must call \p Match, which does not return if no pattern matches.
  using Viewer =
      std::function<void(const MatchAttempt &, function_ref<void()> Match)>;

  explicit MatchWatch(Viewer View) : View(std::move(View)) { Active = this; }
  MatchWatch(const MatchWatch &) = delete;
  MatchWatch &operator=(const MatchWatch &) = delete;
  ~MatchWatch() { Active = nullptr; }

  /// For the hook.
  static void follow(const MatchAttempt &Attempt, function_ref<void()> Match) {
    Active ? Active->View(Attempt, Match) : Match();
  }

private:
  static inline thread_local MatchWatch *Active = nullptr;
  Viewer View;
};

} // namespace iselfuzz
