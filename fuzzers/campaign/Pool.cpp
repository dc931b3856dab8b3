#include "fuzzers/campaign/Pool.h"

#include <algorithm>

namespace iselfuzz {

void Pool::add(SharedCase Case, unsigned Gain) {
  if (Case->Text.size() > MaxCaseBytes)
    return;
  Entry New{std::move(Case), static_cast<double>(Gain)};
  if (Entries.size() < Room)
    Entries.push_back(std::move(New));
  else
    *std::ranges::min_element(Entries, {}, &Entry::Weight) = std::move(New);
}

SharedCase Pool::drawParent(Random &Rng) {
  constexpr double Wear = 0.75, LeastWeight = 0.01;
  Entry &Drawn = Entries[&Rng.pickWeighted(Entries) - Entries.data()];
  Drawn.Weight = std::max(Drawn.Weight * Wear, LeastWeight);
  return Drawn.Case;
}

} // namespace iselfuzz
