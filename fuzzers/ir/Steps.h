// Fills a draft: picks operations, and the control flow around them.

#pragma once

#include "fuzzers/ir/RecipeTables.h"

namespace iselfuzz::irgen {

/// Builds \p Chosen for \p Subject, then its near miss if asked, flags and
/// guards. Returns false if it built nothing.
bool emitOperation(Draft &D, const Recipe &Chosen, Type *Subject,
                   bool NearMiss);

/// Now and then merges the latest recent result under a mask, or probes it.
void followUp(Draft &D);

/// A call like one of the knobs' TargetCalls.
void emitTargetCall(Draft &D);

/// One operation or idiom, which usually continues from the latest result.
void emitAnyOperation(Draft &D);

/// One of the branches, loops and calls, around \p Count operations.
inline constexpr unsigned StructureCount = 6;
void emitStructure(Draft &D, unsigned Index, unsigned Count);

/// Adds a callee of \p Count operations to the module, and calls it.
void emitCall(Draft &D, unsigned Count);

/// Adds a function of \p Count operations to \p M. \p Body, if any, takes the
/// place of all but the focus.
Function *emitFunction(Module &M, const Twine &Name,
                       const TargetSemantics &Semantics, const IRKnobs &Knobs,
                       Random &Rng, unsigned Count,
                       function_ref<void(Draft &)> Body = nullptr);

} // namespace iselfuzz::irgen
