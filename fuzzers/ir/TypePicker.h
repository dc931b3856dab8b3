// Which types an operation takes, and drawing them.

#pragma once

#include "fuzzers/ir/Knobs.h"
#include "support/Random.h"
#include "target/profile/TargetSpec.h"

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"

namespace iselfuzz::irgen {

/// A set of scalar and vector types.
struct TypeSet {
  enum Kind { Integer = 1, Float = 2, Pointer = 4 };
  enum class Lanes { Any, Scalar, Vector };

  unsigned Kinds = Integer;
  Lanes Form = Lanes::Any;
  /// These three bound the width of an integer lane.
  unsigned MinWidth = 1, MaxWidth = 512, WidthMultiple = 1;
  /// A type with more bits than this in all is slow to compile, and so is rare.
  unsigned CheapBits = 1024;
  bool MayScale = true;

  template <typename T>
  constexpr TypeSet with(T TypeSet::*Member, T Value) const {
    TypeSet Changed = *this;
    Changed.*Member = Value;
    return Changed;
  }
  constexpr TypeSet scalars() const {
    return with(&TypeSet::Form, Lanes::Scalar);
  }
  constexpr TypeSet vectors() const {
    return with(&TypeSet::Form, Lanes::Vector);
  }
  constexpr TypeSet widths(unsigned Min, unsigned Max,
                           unsigned Multiple = 1) const {
    return {Kinds, Form, Min, Max, Multiple, CheapBits, MayScale};
  }
  constexpr TypeSet cheapUpTo(unsigned Bits) const {
    return with(&TypeSet::CheapBits, Bits);
  }
  constexpr TypeSet fixed() const { return with(&TypeSet::MayScale, false); }

  bool admits(Type *Ty) const;
};

inline constexpr TypeSet Ints{TypeSet::Integer};
inline constexpr TypeSet Floats{TypeSet::Float};
inline constexpr TypeSet Pointers{TypeSet::Pointer};
inline constexpr TypeSet Numbers{TypeSet::Integer | TypeSet::Float};
inline constexpr TypeSet AnyType{Numbers.Kinds | TypeSet::Pointer};
/// Integers with a sign bit and another bit.
inline constexpr TypeSet MultiBit = Ints.widths(2, 512);
inline constexpr TypeSet Widenable = Ints.widths(2, 128).cheapUpTo(256);
inline constexpr TypeSet Narrowable = Ints.widths(9, 512);
inline constexpr TypeSet Multipliable = MultiBit.cheapUpTo(512);
inline constexpr TypeSet Divisible = MultiBit.cheapUpTo(128);

/// 1 for a scalar, and for a scalable vector as at a vscale of 1.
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

  /// False if the profile plainly leaves out all that \p Set admits.
  bool mayPick(const TypeSet &Set) const;
  /// A type that the profile leaves out only if no other turns up.
  Type *pick(const TypeSet &Set);
  /// A type of \p Set with as many lanes as \p Like.
  Type *pickLike(Type *Like, const TypeSet &Set);
  /// Another type that \p Ty can be bitcast to, if there is one.
  Type *pickSameSize(Type *Ty);
  unsigned pickLaneCount(unsigned LaneWidth);
  /// One of the target's address spaces.
  unsigned pickAddressSpace();

  /// Whether to use \p Ty for \p Set this time.
  bool accepts(const TypeSet &Set, Type *Ty);

private:
  Type *pickScalar(const TypeSet &Set, bool IsLane);
  Type *pickVector(Type *LaneTy, bool MayScale);
  Type *pickFavoured(const TypeSet &Set);
  unsigned pickWidth(const TypeSet &Set, bool IsLane);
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
