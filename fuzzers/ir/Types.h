// Which types an operation takes, and drawing them.

#pragma once

#include "fuzzers/ir/Knobs.h"
#include "support/Random.h"
#include "target/profile/TargetSpec.h"

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"

namespace iselfuzz::irgen {

/// A set of scalar and vector types.
struct TypeRule {
  enum Kind { Integer = 1, Float = 2, Pointer = 4 };
  enum class Shape { Any, Scalar, Vector };

  unsigned Kinds = Integer;
  Shape Form = Shape::Any;
  /// These three bound the width of an integer lane.
  unsigned MinWidth = 1, MaxWidth = 512, WidthMultiple = 1;
  /// A type with more bits than this in all is slow to compile, and so is rare.
  unsigned CheapBits = 1024;

  constexpr TypeRule scalars() const { return shaped(Shape::Scalar); }
  constexpr TypeRule vectors() const { return shaped(Shape::Vector); }
  constexpr TypeRule widths(unsigned Min, unsigned Max,
                            unsigned Multiple = 1) const {
    return {Kinds, Form, Min, Max, Multiple, CheapBits};
  }
  constexpr TypeRule cheapUpTo(unsigned Bits) const {
    return {Kinds, Form, MinWidth, MaxWidth, WidthMultiple, Bits};
  }

  bool admits(Type *Ty) const;

private:
  constexpr TypeRule shaped(Shape Only) const {
    return {Kinds, Only, MinWidth, MaxWidth, WidthMultiple, CheapBits};
  }
};

inline constexpr TypeRule Ints{TypeRule::Integer};
inline constexpr TypeRule Floats{TypeRule::Float};
inline constexpr TypeRule Pointers{TypeRule::Pointer};
inline constexpr TypeRule Numbers{TypeRule::Integer | TypeRule::Float};
inline constexpr TypeRule AnyType{Numbers.Kinds | TypeRule::Pointer};
/// Integers with a sign bit and another bit.
inline constexpr TypeRule MultiBit = Ints.widths(2, 512);
inline constexpr TypeRule Widenable = Ints.widths(2, 128).cheapUpTo(256);
inline constexpr TypeRule Narrowable = Ints.widths(9, 512);
inline constexpr TypeRule Multipliable = MultiBit.cheapUpTo(512);
inline constexpr TypeRule Divisible = MultiBit.cheapUpTo(128);

/// 1 for a scalar.
unsigned laneCount(Type *Ty);

/// Whether machines commonly hold \p Ty in a register, or in a few.
bool isNative(Type *Ty);

/// Whether each lane fills whole bytes, so that memory written as another type
/// may be read as \p Ty.
bool isByteSized(Type *Ty);

/// Draws the types of one program.
class TypePicker {
public:
  TypePicker(const Module &M, const TargetSemantics &Semantics,
             const IRKnobs &Knobs, Random &Rng);

  /// False if the profile plainly leaves out all that \p Rule admits.
  bool mayPick(const TypeRule &Rule) const;
  /// A type that the profile leaves out only if no other turns up.
  Type *pick(const TypeRule &Rule);
  /// A type of \p Rule with as many lanes as \p Shape.
  Type *pickLike(Type *Shape, const TypeRule &Rule);
  /// Another type that \p Ty can be bitcast to, if there is one.
  Type *pickSameSize(Type *Ty);
  unsigned pickLaneCount(unsigned LaneWidth);
  /// One of the target's address spaces.
  unsigned pickAddressSpace();

  /// Whether to use \p Ty for \p Rule this time.
  bool accepts(const TypeRule &Rule, Type *Ty);

private:
  Type *pickScalar(const TypeRule &Rule, bool IsLane);
  unsigned pickWidth(const TypeRule &Rule, bool IsLane);
  /// Null if the target has none.
  Type *floatOfWidth(unsigned Width) const;
  bool goesOdd() { return !NativeOnly && Rng.chance(Knobs.OddType); }

  const Module &M;
  const TargetSemantics &Semantics;
  const IRKnobs &Knobs;
  Random &Rng;
  const bool NativeOnly;
};

} // namespace iselfuzz::irgen
