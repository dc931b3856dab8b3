// Making a program costs far less than judging it. So a guided campaign makes
// several for each that it judges, and takes the one that is least like those
// that went before.

#pragma once

#include "fuzzers/Generator.h"

#include <array>

namespace iselfuzz {

/// How often each trait was judged. A plain value of fixed size.
class Novelty {
public:
  static constexpr unsigned CandidatesPerProgram = 3;

  void record(ArrayRef<std::string> Traits);

  /// Counts the program with \p Text, for chooseUnseen.
  void recordText(StringRef Text);

  /// Moves out the first of each CandidatesPerProgram in a row whose text was
  /// not recorded. The mutants of a small test repeat.
  std::vector<Program> chooseUnseen(MutableArrayRef<Program> Candidates);

  /// Moves out the most promising of each CandidatesPerProgram in a row. \p
  /// Steer says which would fail before they reach anything.
  std::vector<Program> choose(MutableArrayRef<Program> Candidates,
                              const Steering &Steer);

private:
  std::array<size_t, 2> slotsOf(StringRef Trait) const;
  double rarity(ArrayRef<std::string> Traits) const;

  /// By a trait's hash.
  std::array<uint8_t, 1 << 16> Counts{};
};

} // namespace iselfuzz
