// The tables of what programs are made of.

#pragma once

#include "fuzzers/ir/Draft.h"
#include "target/ops/Operation.h"

#include <variant>

namespace iselfuzz::irgen {

/// One step of a program. It takes its operands from the draft, and the draft
/// sees to it that its results are observed.
struct Recipe {
  using Builder = void (*)(Draft &D, Type *Subject);

  StringRef Name;
  double Weight;
  /// The types that it may be built for.
  TypeSet Subject;
  /// A pattern (see Pattern.h), code for what a pattern cannot say, or an
  /// intrinsic for buildIntrinsic.
  std::variant<const char *, Builder, const Operation *> Code;
  /// The first version of LLVM that has it.
  unsigned Since = 0;
};

/// Single instructions and intrinsics.
ArrayRef<Recipe> basicOperations();
ArrayRef<Recipe> memoryOperations();
/// Only where the knobs Scalable and IsHosted allow.
ArrayRef<Recipe> scalableOperations();
ArrayRef<Recipe> hostedOperations();
/// Each intrinsic of the catalogue whose type rule is enough to call it.
ArrayRef<Recipe> catalogueIntrinsics();
void buildIntrinsic(Draft &D, const Operation &Op, Type *Subject);

/// What combiners look for.
ArrayRef<Recipe> integerIdioms();
ArrayRef<Recipe> floatIdioms();
ArrayRef<Recipe> vectorIdioms();
ArrayRef<Recipe> memoryIdioms();

} // namespace iselfuzz::irgen
