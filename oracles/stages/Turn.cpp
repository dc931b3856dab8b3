#include "oracles/stages/Turn.h"

namespace iselfuzz {

Turn findTurn(Turn Known, MomentProbe Probe) {
  // A step may leave what has no meaning, for the next few to make right.
  constexpr int64_t MaxSkipped = 16;
  for (int64_t Limit = Known.FirstWrong; Known.LastRight + 1 < Limit;) {
    int64_t Middle = (Known.LastRight + 1 + Limit) / 2;
    auto Seen = Probe(Middle, std::min(Limit, Middle + MaxSkipped));
    if (Seen && Seen->second == StageState::Right) {
      Known.LastRight = Seen->first;
      continue;
    }
    if (Seen)
      Known = {Known.LastRight, Seen->first, true};
    Limit = Middle;
  }
  return Known;
}

/// A compile costs less than a run after each of hundreds of steps.
Turn findTurnByReplay(Turn Known, MomentReplay Replay) {
  return findTurn(Known, [&](int64_t First, int64_t Limit) {
    std::optional<std::pair<int64_t, StageState>> Seen;
    int64_t Next = 0;
    Replay(/*Explains=*/false, [&](const Moment &Now) {
      if (!Seen && Next >= First && Next < Limit)
        if (StageState State = Now.Judge(); State != StageState::Unclear)
          Seen = {Next, State};
      ++Next;
    });
    return Seen;
  });
}

Turn findTurnInPass(MomentReplay Replay) {
  int64_t Count = 0;
  Replay(/*Explains=*/false, [&](const Moment &) { ++Count; });
  return findTurnByReplay({0, Count - 1, true}, Replay);
}

Change changeBetween(int64_t First, int64_t Last, MomentReplay Replay) {
  Listing Before, After;
  RawStack Taking;
  int64_t Next = 0;
  Replay(/*Explains=*/true, [&](const Moment &Now) {
    if (Next == First)
      Before = Now.List();
    if (Next == First + 1)
      Taking = Now.Taking;
    if (Next++ == Last)
      After = Now.List();
  });
  return findChange(Before, After, Taking);
}

} // namespace iselfuzz
