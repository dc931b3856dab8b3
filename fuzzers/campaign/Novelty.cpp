#include "fuzzers/campaign/Novelty.h"

#include "fuzzers/steering/Steering.h"

#include "llvm/Support/xxhash.h"

namespace iselfuzz {

/// Feature sets share most of a selector, so what none has judged is newest.
std::array<size_t, 2> Novelty::slotsOf(StringRef Trait) const {
  return {xxh3_64bits(Trait) % Counts.size(),
          xxh3_64bits(withoutFeatureSet(Trait)) % Counts.size()};
}

void Novelty::record(ArrayRef<std::string> Traits) {
  for (StringRef Trait : Traits)
    for (size_t Slot : slotsOf(Trait))
      Counts[Slot] = SaturatingAdd<uint8_t>(Counts[Slot], 1);
}

double Novelty::rarity(ArrayRef<std::string> Traits) const {
  double Sum = 0;
  for (StringRef Trait : Traits)
    for (size_t Slot : slotsOf(Trait))
      Sum += 1.0 / (1 + Counts[Slot]);
  // By the cost of judging it, most of which even an empty program has.
  constexpr double FixedCost = 4;
  return Sum / (FixedCost + Traits.size());
}

static std::vector<Program> chooseBy(MutableArrayRef<Program> Candidates,
                                     auto Promise, auto Record) {
  std::vector<Program> Chosen;
  for (MutableArrayRef Rest(Candidates); !Rest.empty();) {
    MutableArrayRef Rivals = Rest.take_front(Novelty::CandidatesPerProgram);
    Rest = Rest.drop_front(Rivals.size());
    Chosen.push_back(std::move(*std::ranges::max_element(Rivals, {}, Promise)));
    Record(Chosen.back());
  }
  return Chosen;
}

void Novelty::recordText(StringRef Text) {
  uint8_t &Count = Counts[xxh3_64bits(Text) % Counts.size()];
  Count = SaturatingAdd<uint8_t>(Count, 1);
}

std::vector<Program>
Novelty::chooseUnseen(MutableArrayRef<Program> Candidates) {
  return chooseBy(
      Candidates,
      [&](const Program &Each) {
        return -Counts[xxh3_64bits(Each.Case.Text) % Counts.size()];
      },
      [&](const Program &Chosen) { recordText(Chosen.Case.Text); });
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
  return chooseBy(Candidates, Promise,
                  [&](const Program &Chosen) { record(Chosen.Traits); });
}

} // namespace iselfuzz
