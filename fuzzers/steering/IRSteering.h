// Steers a generator of IR from outside: it draws, and we ask for another.

#pragma once

#include "fuzzers/steering/Steering.h"
#include "support/Random.h"

namespace llvm {
class Module;
} // namespace llvm

namespace iselfuzz {

/// The distinct operation and type pairs of \p M, sorted.
std::vector<std::string> traitsOf(const Module &M, StringRef FeatureSet);

/// Whether to keep a program that has \p Traits, after \p Rejected others.
bool keepsDraw(const Steering &Steer, ArrayRef<std::string> Traits,
               unsigned Rejected, Random &Rng);

} // namespace iselfuzz
