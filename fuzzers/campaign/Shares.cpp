#include "fuzzers/campaign/Shares.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace iselfuzz {

/// What an arm is taken to gain for each program, until it has been played.
static constexpr double HopedYield = 100;

/// Bugs lie in code that is covered too, so some work is shared out evenly.
/// That part grows, since what still yields late is little but rare opcodes.
double Shares::evenPart() const {
  constexpr double First = 0.25, Last = 0.75, HalfwayWork = 15'000;
  double Age = StaysGreedy ? 0 : std::pow(TotalWork / HalfwayWork, 2);
  return std::lerp(First, Last, Age / (1 + Age));
}

/// Sums to 1, and is 0 for those that have no appeal.
template <typename T>
static std::vector<double> sharesOf(const std::vector<T> &Rivals,
                                    double EvenPart) {
  double Appeal = 0, Promise = 0;
  for (const T &Rival : Rivals)
    if (Rival.appeal() > 0) {
      Appeal += Rival.appeal();
      Promise += Rival.Promise;
    }
  std::vector<double> Parts(Rivals.size());
  for (auto [Rival, Part] : zip(Rivals, Parts))
    if (Rival.appeal() > 0)
      Part = EvenPart * Rival.Promise / Promise +
             (1 - EvenPart) * Rival.appeal() / Appeal;
  return Parts;
}

double Shares::Arm::appeal() const {
  // The 1 keeps arms that have all run dry alike.
  double Yield = Worth * (Gain + 1) / Work;
  return Open ? Yield * Yield : 0;
}

double Shares::Stream::appeal() const {
  double Best = 0;
  for (const Arm &Each : Arms)
    Best = std::max(Best, Each.appeal());
  return Best;
}

void Shares::addStream(ArrayRef<Prior> Arms, double Promise) {
  Stream &Added = Streams.emplace_back(Stream{.Promise = Promise});
  for (Prior Own : Arms)
    Added.Arms.push_back({.Promise = Own.Promise * Own.Worth,
                          .Worth = Own.Worth,
                          .Gain = Promise * HopedYield});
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
  for (auto [Index, Share] :
       enumerate(sharesOf(Streams[Which].Arms, evenPart())))
    if (Share > 0)
      Options.push_back({Index, Share});
  return {Which, Rng.pickWeighted(Options).Arm};
}

void Shares::charge(Choice Made, double Work) {
  for (auto [Each, Share] : zip(Streams, sharesOf(Streams, evenPart())))
    Each.Due += Share * Work;
  Streams[Made.Stream].Due -= Work;
  TotalWork += Work;
}

void Shares::credit(Choice Made, double Charged, double Work, double Gain) {
  charge(Made, Work - Charged);
  constexpr double Memory = 0.7;
  Arm &Played = Streams[Made.Stream].Arms[Made.Arm];
  Played.Gain = Memory * Played.Gain + Gain;
  Played.Work = Memory * Played.Work + Work;
  // Part of the way, since one compile that hangs may be all of the excess.
  constexpr double Cheapest = 0.5, Dearest = 16;
  Played.Cost =
      std::clamp(Played.Cost * std::sqrt(Work / Charged), Cheapest, Dearest);
}

} // namespace iselfuzz
