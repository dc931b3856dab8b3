// A sweep for people to read.

#pragma once

#include "fuzzers/sweep/SweepResult.h"

namespace iselfuzz {

inline constexpr StringLiteral HeatMapFileName = "sweep.html";

/// A table for scalars, one for vectors, the totals, and the cells of wrong
/// code.
void printSweep(raw_ostream &OS, const SweepResult &Result);

void printDiff(raw_ostream &OS, const SweepDiff &Diff);

/// A page that needs no other file but the cases that it links to.
std::string renderHeatMap(const SweepResult &Result);

} // namespace iselfuzz
