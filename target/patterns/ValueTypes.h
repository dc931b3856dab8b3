// The value types of a target description, and sets of them.

#pragma once

#include "target/patterns/Records.h"

#include "llvm/ADT/StringSet.h"

#include <array>
#include <bitset>

namespace iselfuzz {

using TypeSet = std::bitset<512>;

/// What a type profile can ask of two types.
enum class Relation : uint8_t {
  Same,
  Narrower,
  ElementOf,
  PartOf,
  SameLanes,
  SameSize,
};

/// Where the description leaves a choice, such as by hardware mode or pointer
/// size, a set has every type that could be meant.
class ValueTypes {
public:
  explicit ValueTypes(const Records &All);

  /// Of a value type, or of a register class or operand. Any for the rest.
  TypeSet of(Record Described);
  TypeSet vectorsOf(const TypeSet &Elements) const;

  /// Keeps only the types of each set that some type of the other goes with.
  void relate(Relation How, TypeSet &First, TypeSet &Second) const;

  /// Such as "i16", "v4i8 or v2i16" or "an integer type".
  std::string text(const TypeSet &Set) const;

  TypeSet Any, Integers, Floats, Vectors, Pointers;
  /// Those that some register class holds, and those that are no data.
  TypeSet Held;

private:
  struct Type {
    StringRef Name, Element;
    int64_t Bits, Lanes;
    bool IsInteger, IsFloat, IsVector, IsScalable;
  };
  static bool holds(Relation How, const Type &First, const Type &Second);
  TypeSet resolve(Record Described);
  TypeSet unionOf(Term List);

  const Records &All;
  std::vector<Type> Types;
  StringMap<unsigned> IndexOfKey;
  StringSet<> Resolving;
  /// For each relation and first type, the second types.
  std::array<std::vector<TypeSet>, 6> Partners;
};

} // namespace iselfuzz
