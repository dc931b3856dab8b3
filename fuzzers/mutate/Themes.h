// Finds the themes of a test's functions, and tells whether a mutant keeps one.

#pragma once

#include "fuzzers/focus/Computations.h"
#include "fuzzers/mutate/Theme.h"

namespace iselfuzz {

struct TestFunction {
  std::string Name;
  std::vector<Computation> Computed;
};

/// One for each of \p Functions, which are those of the file at \p Path.
std::vector<Theme> themesOf(ArrayRef<TestFunction> Functions, StringRef Path);

/// How well a program keeps the motif that it keeps least.
enum class Fidelity { Lost, Folded, Sibling, Kept };
Fidelity fidelityTo(const Theme &Wanted, ArrayRef<Computation> Computed);

} // namespace iselfuzz
