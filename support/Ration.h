// A share of the time, for work that would otherwise take all of it.

#pragma once

#include "support/Process.h"

namespace iselfuzz {

struct Ration {
  double Share = 1, SecondsSpent = 0;

  bool isLeft(Clock::time_point Start) const {
    return SecondsSpent < Share * secondsSince(Start);
  }
  auto spendOn(auto Work) {
    Clock::time_point Before = Clock::now();
    auto Result = Work();
    SecondsSpent += secondsSince(Before);
    return Result;
  }
};

} // namespace iselfuzz
