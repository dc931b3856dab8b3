// A value as the reference sees it: the set of results that are allowed.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"

#include <string>

namespace llvm {
class DataLayout;
class Type;
} // namespace llvm

namespace iselfuzz {

/// One integer, floating-point number or pointer.
struct Lane {
  APInt Bits;
  /// The bits that may have either value.
  APInt Unspecified;
  bool Poison = false;
  /// Whatever the unspecified bits are, they make a NaN.
  bool IsNaN = false;

  static Lane exactly(APInt Bits) {
    APInt None = APInt::getZero(Bits.getBitWidth());
    return {std::move(Bits), std::move(None)};
  }

  /// Whether compiled code may give \p Actual for this lane of type \p Ty.
  bool allows(const APInt &Actual, Type *Ty) const;
};

/// A value of any type. Vectors, arrays and structs are flattened in order.
struct RefValue {
  Type *Ty = nullptr;
  SmallVector<Lane, 1> Lanes;
};

/// The scalar type of each lane of a value of type \p Ty. None for void.
SmallVector<Type *> laneTypes(Type *Ty);

/// As an LLVM constant: "i96 -77", "<2 x i8> <i8 1, i8 poison>", "void".
std::string formatValue(const RefValue &Shown);

} // namespace iselfuzz
