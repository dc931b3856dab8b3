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

/// Where in the interpreter's memory an address leads. It means nothing outside
/// the run that made it.
struct Provenance {
  /// Zero if the address is not tracked.
  uint32_t Object = 0;
  /// The last parameter with promises, such as noalias, that it went through.
  uint32_t Via = 0;
  int64_t Offset = 0;
  /// Whether the hardware picked its high bits, in an address space cast.
  bool InAperture = false;

  explicit operator bool() const { return Object != 0; }
  bool operator==(const Provenance &) const = default;
};

/// One integer, floating-point number or pointer.
struct Lane {
  APInt Bits;
  /// The bits that may have either value.
  APInt Unspecified;
  bool Poison = false;
  /// Whatever the unspecified bits are, they make a NaN.
  bool IsNaN = false;
  Provenance Origin = {};
  /// These two mean nothing outside the run that made them. See LinearForms.h,
  /// and exactInAnyOrder in FloatOps.cpp.
  uint32_t Form = 0;
  float Reach = 0;

  static Lane exactly(APInt Bits) {
    APInt None = APInt::getZero(Bits.getBitWidth());
    return {std::move(Bits), std::move(None)};
  }

  static Lane boolean(bool Truth) { return exactly(APInt(1, Truth)); }
  /// \p Bits, except where \p Free has a one.
  static Lane partly(const APInt &Bits, const APInt &Free) {
    return {Bits & ~Free, Free};
  }
  static Lane unspecified(unsigned Width) {
    return {APInt::getZero(Width), APInt::getAllOnes(Width)};
  }
  static Lane poison(unsigned Width) {
    return {APInt::getZero(Width), APInt::getAllOnes(Width), true};
  }

  unsigned width() const { return Bits.getBitWidth(); }
  /// Whether Bits is the only value that is allowed.
  bool isExact() const { return !Poison && Unspecified.isZero(); }

  /// The least and greatest values that the specified bits allow.
  APInt umin() const { return Bits & ~Unspecified; }
  APInt umax() const { return Bits | Unspecified; }
  APInt smin() const;
  APInt smax() const;
  /// Whether the specified bits agree with \p Value.
  bool mayBe(const APInt &Value) const {
    return (Bits ^ Value).isSubsetOf(Unspecified);
  }

  /// Whether compiled code may give \p Actual for this lane of type \p Ty.
  bool allows(const APInt &Actual, Type *Ty) const;
};

/// A value of any type that is not scalable. Vectors, arrays and structs are
/// flattened in order.
struct RefValue {
  Type *Ty = nullptr;
  SmallVector<Lane, 1> Lanes;
};

/// What \p Ty is while vscale is \p VScale: a scalable vector is a fixed one,
/// and a tuple of RISC-V's is an array of those. \p Ty itself if that is 0.
Type *atVScale(Type *Ty, unsigned VScale);

/// Whether \p Ty is one of RISC-V's tuples of vectors.
bool isVectorTuple(const Type *Ty);

/// The scalar type of each lane of a value of type \p Ty. None for void.
SmallVector<Type *> laneTypes(Type *Ty);

/// As an LLVM constant: "i96 -77", "<2 x i8> <i8 1, i8 poison>", "void". A lane
/// with no specified bit is "undef", and one with some has a /* comment */.
std::string formatValue(const RefValue &Shown);

} // namespace iselfuzz
