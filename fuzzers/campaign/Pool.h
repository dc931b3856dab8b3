// The cases that a campaign mutates, for one feature set and one kind of case.

#pragma once

#include "support/Random.h"
#include "target/TestCase.h"

#include <memory>
#include <vector>

namespace iselfuzz {

using SharedCase = std::shared_ptr<const TestCase>;

class Pool {
public:
  /// Bounds the memory that a campaign needs, however long it runs.
  static constexpr size_t Capacity = 256, MaxCaseBytes = 12 << 10;

  Pool() = default;
  explicit Pool(size_t Room) : Room(Room) {}

  /// A case that is too long is left out. A full pool drops its dullest.
  void add(SharedCase Case, unsigned Gain);

  /// Favours the cases that gained much and were drawn little.
  SharedCase drawParent(Random &Rng);
  SharedCase drawDonor(Random &Rng) const { return Rng.pick(Entries).Case; }

  bool empty() const { return Entries.empty(); }

private:
  struct Entry {
    SharedCase Case;
    double Weight;
  };
  size_t Room = Capacity;
  std::vector<Entry> Entries;
};

} // namespace iselfuzz
