#include "fuzzers/campaign/Shares.h"

#include "llvm/ADT/STLExtras.h"

namespace iselfuzz {

/// Bugs lie in code that is covered too, so this much is shared out evenly.
static constexpr double EvenPart = 0.25;

/// Sums to 1, and is 0 where \p Appeals is.
static std::vector<double> sharesOf(std::vector<double> Appeals) {
  double Total = 0, Open = 0;
  for (double Appeal : Appeals) {
    Total += Appeal;
    Open += Appeal > 0;
  }
  for (double &Appeal : Appeals)
    if (Appeal > 0)
      Appeal = EvenPart / Open + (1 - EvenPart) * Appeal / Total;
  return Appeals;
}

template <typename T>
static std::vector<double> sharesOf(const std::vector<T> &Rivals) {
  std::vector<double> Appeals;
  Appeals.reserve(Rivals.size());
  for (const T &Rival : Rivals)
    Appeals.push_back(Rival.appeal());
  return sharesOf(std::move(Appeals));
}

double Shares::Arm::appeal() const {
  // The 1 keeps arms that have all run dry alike.
  double Yield = (Gain + 1) / Work;
  return Open ? Yield * Yield : 0;
}

double Shares::Stream::appeal() const {
  double Best = 0;
  for (const Arm &Each : Arms)
    Best = std::max(Best, Each.appeal());
  return Best;
}

void Shares::addStream(size_t Arms) {
  Streams.push_back({std::vector<Arm>(Arms)});
}

Shares::Choice Shares::choose(uint64_t Turn, Random &Rng) const {
  constexpr double Rounding = 1e-6;
  const Stream *Best = nullptr;
  for (size_t Step = 0; Step < Streams.size(); ++Step) {
    const Stream &Next = Streams[(Turn + Step) % Streams.size()];
    if (Next.appeal() > 0 && (!Best || Next.Due > Best->Due + Rounding))
      Best = &Next;
  }
  struct Option {
    size_t Arm;
    double Weight;
  };
  SmallVector<Option> Options;
  for (auto [Index, Share] : enumerate(sharesOf(Best->Arms)))
    if (Share > 0)
      Options.push_back({Index, Share});
  return {static_cast<size_t>(Best - Streams.data()),
          Rng.pickWeighted(Options).Arm};
}

void Shares::charge(Choice Made, double Work) {
  for (auto [Each, Share] : zip(Streams, sharesOf(Streams)))
    Each.Due += Share * Work;
  Streams[Made.Stream].Due -= Work;
}

void Shares::credit(Choice Made, double Work, double Gain) {
  constexpr double Memory = 0.7;
  Arm &Played = Streams[Made.Stream].Arms[Made.Arm];
  Played.Gain = Memory * Played.Gain + Gain;
  Played.Work = Memory * Played.Work + Work;
}

} // namespace iselfuzz
