// What steering knows of a program: its operations and the classes of their
// types.

#pragma once

#include "fuzzers/steering/Steering.h"
#include "support/Random.h"
#include "target/mir/LowLevelTypes.h"

namespace llvm {
class MachineFunction;
class Module;
} // namespace llvm

namespace iselfuzz {

/// The steering trait of \p Operation on these types. It names their classes,
/// such as "odd-scalar s33-63", and not each width. \p Other may be invalid.
std::string traitOf(StringRef FeatureSet, StringRef Operation, LLT Main,
                    LLT Other = LLT());

/// The distinct operation and type pairs of \p M, sorted.
std::vector<std::string> traitsOf(const Module &M, StringRef FeatureSet);
std::vector<std::string> traitsOf(const MachineFunction &MF,
                                  StringRef FeatureSet);

/// Whether to keep a program that has \p Traits, after \p Rejected others.
bool keepsDraw(const Steering &Steer, ArrayRef<std::string> Traits,
               unsigned Rejected, Random &Rng);

} // namespace iselfuzz
