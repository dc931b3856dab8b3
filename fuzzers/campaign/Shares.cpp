#include "fuzzers/campaign/Shares.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace iselfuzz {

/// What a rival is taken to gain for each program, until it has been played.
static constexpr double HopedYield = 100;

/// Sums to 1, and is 0 for those that have no appeal.
template <typename T>
static std::vector<double> sharesOf(const std::vector<T> &Rivals,
                                    double ByYield) {
  double Appeal = 0, Promise = 0;
  for (const T &Rival : Rivals)
    if (Rival.appeal() > 0) {
      Appeal += Rival.appeal();
      Promise += Rival.promise();
    }
  std::vector<double> Parts(Rivals.size());
  for (auto [Rival, Part] : zip(Rivals, Parts))
    if (Rival.appeal() > 0)
      Part = (1 - ByYield) * Rival.promise() / Promise +
             ByYield * Rival.appeal() / Appeal;
  return Parts;
}

double Shares::Rival::appeal() const {
  // The 1 keeps those that have all run dry alike.
  double Yield = Worth * (Gain + 1) / Work;
  return Open ? Yield * Yield : 0;
}

void Shares::Rival::record(double NewWork, double NewGain) {
  constexpr double Memory = 0.7;
  Gain = Memory * Gain + NewGain;
  Work = Memory * Work + NewWork;
}

void Shares::addStream(ArrayRef<Prior> Arms, double Promise) {
  auto Unplayed = [&](Prior Own) {
    return Rival{.Promise = Own.Promise * Own.Worth,
                 .Worth = Own.Worth,
                 .Gain = Promise * HopedYield};
  };
  double Best = 0;
  for (Prior Own : Arms)
    Best = std::max(Best, Own.Worth);
  Stream &Added = Streams.emplace_back(Stream{Unplayed({Promise, Best}), {}});
  for (Prior Own : Arms)
    Added.Arms.push_back({Unplayed(Own)});
}

void Shares::open(Choice Which) {
  Stream &Whole = Streams[Which.Stream];
  Whole.Open = Whole.Arms[Which.Arm].Open = true;
}

Shares::Choice Shares::choose(uint64_t Turn, Random &Rng) const {
  constexpr double Rounding = 1e-6;
  const Stream *Best = nullptr;
  for (size_t Step = 0; Step < Streams.size(); ++Step) {
    const Stream &Next = Streams[(Turn + Step) % Streams.size()];
    if (Next.appeal() > 0 && (!Best || Next.Due > Best->Due + Rounding))
      Best = &Next;
  }
  size_t Which = Best - Streams.data();
  struct Option {
    size_t Arm;
    double Weight;
  };
  SmallVector<Option> Options;
  for (auto [Index, Share] : enumerate(sharesOf(Streams[Which].Arms, ByYield)))
    if (Share > 0)
      Options.push_back({Index, Share});
  return {Which, Rng.pickWeighted(Options).Arm};
}

void Shares::charge(Choice Made, double Work) {
  for (auto [Each, Share] : zip(Streams, sharesOf(Streams, ByYield)))
    Each.Due += Share * Work;
  Streams[Made.Stream].Due -= Work;
}

void Shares::credit(Choice Made, double Charged, double Work, double Gain) {
  charge(Made, Work - Charged);
  Streams[Made.Stream].record(Work, Gain);
  Arm &Played = Streams[Made.Stream].Arms[Made.Arm];
  Played.record(Work, Gain);
  // Part of the way, since one compile that hangs may be all of the excess.
  constexpr double Cheapest = 0.5, Dearest = 16;
  Played.Cost =
      std::clamp(Played.Cost * std::sqrt(Work / Charged), Cheapest, Dearest);
}

} // namespace iselfuzz
