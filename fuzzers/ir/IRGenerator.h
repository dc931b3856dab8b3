// Generates LLVM IR. See docs/internals/generators.md.

#pragma once

#include "fuzzers/Generator.h"
#include "fuzzers/ir/Knobs.h"
#include "support/Random.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace iselfuzz {

namespace irgen {
class Draft;
} // namespace irgen

/// Adds a function called "f" to \p M, followed by its callees and globals.
/// \p M must have its target's data layout. The same seed gives the same code.
/// \p Body, if any, takes the place of the operations that would be drawn.
Function *generateFunction(Module &M, const TargetSemantics &Semantics,
                           uint64_t Seed, const IRKnobs &Knobs = {},
                           function_ref<void(irgen::Draft &)> Body = nullptr);

/// One of the backend's processors, for IRKnobs::Tuning, or "".
StringRef pickTuning(const TargetSpec &Target, Random &Rng);

/// Gives all functions of \p M one tuning and one vscale_range, or none.
void describeProcessor(Module &M, const TargetSemantics &Semantics,
                       const IRKnobs &Knobs, Random &Rng);

/// Scatters at least \p Instructions new instructions through \p F. They use
/// its values and new trailing parameters, and store their results through
/// those; what \p F did before is unchanged. Returns the function that takes
/// the place of \p F, which must be defined and have no uses.
Function *buryFunction(Function &F, unsigned Instructions,
                       const TargetSemantics &Semantics, uint64_t Seed,
                       const IRKnobs &Knobs = {});

/// \p M as the text of a case. Drops the attributes of its intrinsics.
std::string printCompactly(Module &M);

/// Fills the function of a request's program number \p Index.
using BodyBuilder = function_ref<void(irgen::Draft &D, unsigned Index)>;

/// The "ir" generator. It runs in the calling thread. It gives fewer programs
/// than were asked for only if the profile leaves too little to make one of.
/// With \p Body, it lends another generator its signatures, limits and focus.
/// A program is then plain IR only if the profile rules out what that builds.
std::vector<Program> generateIRPrograms(const GeneratorRequest &Request,
                                        IRKnobs Knobs = {},
                                        BodyBuilder Body = nullptr);

} // namespace iselfuzz
