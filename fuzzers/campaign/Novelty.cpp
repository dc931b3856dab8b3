#include "fuzzers/campaign/Novelty.h"

#include "fuzzers/steering/Steering.h"

#include "llvm/Support/xxhash.h"

namespace iselfuzz {

void Novelty::record(ArrayRef<std::string> Traits) {
  for (StringRef Trait : Traits) {
    uint8_t &Count = Counts[xxh3_64bits(Trait) % Counts.size()];
    Count = SaturatingAdd<uint8_t>(Count, 1);
  }
}

double Novelty::rarity(ArrayRef<std::string> Traits) const {
  double Sum = 0;
  for (StringRef Trait : Traits)
    Sum += 1.0 / (1 + Counts[xxh3_64bits(Trait) % Counts.size()]);
  // By the cost of judging it, most of which even an empty program has.
  constexpr double FixedCost = 4;
  return Sum / (FixedCost + Traits.size());
}

std::vector<Program> Novelty::choose(MutableArrayRef<Program> Candidates,
                                     const Steering &Steer) {
  // A rare trait is often one that steering has turned down. SelectionDAG gains
  // from it anyway, but GlobalISel has more bugs to hide behind a failure.
  constexpr double WorthIfItFails = 0.05;
  auto Promise = [&](const Program &Each) {
    return rarity(Each.Traits) *
           (WorthIfItFails +
            (Each.IsSteered ? Steer.survivalChance(Each.Traits) : 1));
  };
  std::vector<Program> Chosen;
  for (MutableArrayRef Rest(Candidates); !Rest.empty();) {
    MutableArrayRef Rivals = Rest.take_front(CandidatesPerProgram);
    Rest = Rest.drop_front(Rivals.size());
    Chosen.push_back(std::move(*std::ranges::max_element(Rivals, {}, Promise)));
    record(Chosen.back().Traits);
  }
  return Chosen;
}

} // namespace iselfuzz
