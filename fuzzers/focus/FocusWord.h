// A word of --focus, with what the generators need to know to put it in a
// program. See docs/internals/generators.md.

#pragma once

#include <string>
#include <vector>

namespace iselfuzz {

/// One of the IR generator's recipes, or one of its control structures.
struct FocusStep {
  /// Its place among them all. See fuzzers/ir/Focusing.cpp.
  unsigned Index = 0;
  double Weight = 0;
};

/// It suits one target, and travels to workers.
struct FocusWord {
  std::string Word;
  /// The steps that were seen to make it. None if the IR generator cannot.
  std::vector<FocusStep> Steps;
};

/// Each program is to hold one of the words, if there are any.
using Focus = std::vector<FocusWord>;

inline std::vector<std::string> wordsOf(const Focus &Wanted) {
  std::vector<std::string> Words;
  Words.reserve(Wanted.size());
  for (const FocusWord &Each : Wanted)
    Words.push_back(Each.Word);
  return Words;
}

} // namespace iselfuzz
