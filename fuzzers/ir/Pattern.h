// A small notation for straight-line code, so that an operation is one row of a
// table. docs/internals/generators.md has the reference. A rounding average:
//
//   trunc(w:[lshr|ashr](add(add([zext|sext](x), [zext|sext](y)), 1), 1))
//
//   name(..)  an opcode, predicate, intrinsic or shuffle, as LLVM spells it
//   x         a variable; an operand from the draft when first met
//   x=..; ..  names a value
//   w:..      says an expression's type, relative to the subject type t
//   LOW(K)    a constant, evaluated for each lane
//   {a|b}     either; [a|b] too, but all brackets make the same choice

#pragma once

#include "fuzzers/ir/Draft.h"

namespace iselfuzz::irgen {

/// Builds \p Pattern for the type \p Subject. Returns its last value. If
/// \p X is given, it is the variable x.
Value *buildPattern(Draft &D, StringRef Pattern, Type *Subject,
                    Value *X = nullptr);

/// Builds \p Pattern with \p Operands as x, y and z. The type t is that of x,
/// and r is \p Result.
Value *applyPattern(Draft &D, StringRef Pattern, ArrayRef<Value *> Operands,
                    Type *Result = nullptr);

} // namespace iselfuzz::irgen
