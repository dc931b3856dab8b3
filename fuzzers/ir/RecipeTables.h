// The tables of what programs are made of.

#pragma once

#include "fuzzers/ir/Draft.h"

#include <variant>

namespace iselfuzz::irgen {

/// One step of a program. It takes its operands from the draft, and the draft
/// sees to it that its results are observed.
struct Recipe {
  using Builder = void (*)(Draft &D, Type *Subject);

  const char *Name;
  double Weight;
  /// The types that it may be built for.
  TypeSet Subject;
  /// A pattern (see Pattern.h), or code for what a pattern cannot say.
  std::variant<const char *, Builder> Code;
  /// The first version of LLVM that has it.
  unsigned Since = 0;
};

/// Single instructions and intrinsics.
ArrayRef<Recipe> basicOperations();
ArrayRef<Recipe> memoryOperations();

/// What combiners look for.
ArrayRef<Recipe> integerIdioms();
ArrayRef<Recipe> floatIdioms();
ArrayRef<Recipe> vectorIdioms();
ArrayRef<Recipe> memoryIdioms();

} // namespace iselfuzz::irgen
