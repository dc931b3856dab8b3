// Finds the moment of a compile at which a function turns wrong.

#pragma once

#include "oracles/stages/StageJudge.h"

namespace iselfuzz {

/// It lasts as long as the call that shows it.
struct Moment {
  function_ref<StageState()> Judge;
  function_ref<Listing()> List;
  /// The stack of the step that led here.
  const RawStack &Taking;
};

/// Compiles, and shows the same moments each time. Only if it \p Explains do
/// they have stacks.
using MomentReplay =
    function_ref<void(bool Explains, function_ref<void(const Moment &)> View)>;

/// Two moments, counted from 0, between which nothing could be told.
struct Turn {
  /// -1 if the function was never seen right.
  int64_t LastRight = -1;
  /// It is wrong then, if it was ever seen wrong.
  int64_t FirstWrong = 0;
  bool WasWrong = false;
};

/// Gives the first moment in [First, Limit) that is not unclear, and its state.
using MomentProbe = function_ref<std::optional<std::pair<int64_t, StageState>>(
    int64_t First, int64_t Limit)>;

/// Narrows \p Known down by bisection.
Turn findTurn(Turn Known, MomentProbe Probe);
Turn findTurnByReplay(Turn Known, MomentReplay Replay);

/// The turn among all the moments of \p Replay, from a right first one to a
/// wrong last one.
Turn findTurnInPass(MomentReplay Replay);

Change changeBetween(int64_t First, int64_t Last, MomentReplay Replay);

} // namespace iselfuzz
