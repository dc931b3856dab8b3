// Turns operations on vectors into the intrinsics llvm.vp.*.

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// The lanes that an operation acts on.
struct Predicate {
  Value *Mask, *Length;

  /// \p Result in those lanes, and \p Rest in the others.
  void merge(Draft &D, Value *Result, Value *Rest) const;
};

Predicate drawPredicate(Draft &D, Type *Vector);

/// Predicates each recent instruction that has such a form.
void predicateRecent(Draft &D);

} // namespace iselfuzz::irgen
