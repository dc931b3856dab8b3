// Records what a guided run decided that its seed alone does not: which stored
// cases it began with, and what each round cost and gained, and which compiles
// timed out. A rerun that follows the journal deals the very same programs.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/StringSet.h"

#include <map>
#include <vector>

namespace iselfuzz {

class Journal {
public:
  /// A journal of this size records no more rounds.
  static constexpr uint64_t MaxBytes = 8 << 20;

  /// An empty journal if there is no such file.
  static Expected<Journal> open(std::string Path);

  /// Whether begin() is yet to be called, by this run or an earlier one.
  bool isEmpty() const { return Lag == 0; }
  void begin(unsigned Lag, std::vector<std::string> Parents);

  /// The figures that were recorded for \p Round. If there are none, records
  /// and returns \p Measured.
  std::vector<unsigned> settle(uint64_t Round, std::vector<unsigned> Measured);

  Error flush();

  /// How many rounds pass before one is learnt from.
  unsigned Lag = 0;
  /// The stored cases that the run began with.
  std::vector<std::string> Parents;

private:
  bool readLine(StringRef Line);

  std::string Path, Unwritten;
  uint64_t WrittenBytes = 0;
  std::map<uint64_t, std::vector<unsigned>> Recorded;
};

inline constexpr size_t MaxJournals = 8;

/// The parents that the journals of \p Campaign name.
StringSet<> parentsOfJournals(StringRef Campaign);

/// Where \p Parent is kept for the journals once it has left the corpus.
std::string placeOfParent(StringRef Campaign, StringRef Parent);

/// Leaves the MaxJournals that were written last, among them \p Current, and
/// the parents that they need.
void dropOldJournals(StringRef Campaign, StringRef Current);

} // namespace iselfuzz
