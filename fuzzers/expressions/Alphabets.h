// What expressions are made of. See docs/internals/generators.md.

#pragma once

#include "fuzzers/ir/RelatedConstants.h"

namespace iselfuzz::irgen {

/// A type, relative to the integer or vector of integers that a program is on.
enum class Sort : char {
  Integer = 't',
  /// These four have as many lanes.
  Wide = 'w',
  Boolean = 'b',
  Float = 'f',
  WideFloat = 'g',
  /// A vector's lane, its half, and its bits in other lanes.
  Lane = 'e',
  Half = 'h',
  Recut = 'v',
};

/// An operation, with a choice of which of its operands are constants.
struct Form {
  struct Operand {
    Sort Of;
    std::optional<ConstantClass> Class;
  };

  /// For applyPattern.
  StringRef Pattern;
  Sort Result;
  SmallVector<Operand, 3> Operands;
  bool Commutes = false;
};

/// Operations that combines join with one another. All of them at once would
/// make too many expressions, of which few mean anything to a compiler.
struct Alphabet {
  StringRef Name;
  unsigned Groups;
  StringRef Sorts;
  /// The share of expressions that have two, three and four operations.
  std::array<unsigned, 3> Turns;

  bool has(Sort Wanted) const { return Sorts.contains(char(Wanted)); }
  std::vector<Form> forms() const;
};

ArrayRef<Alphabet> alphabets();

} // namespace iselfuzz::irgen
