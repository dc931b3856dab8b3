// Seeded randomness that is the same on every machine, which the standard
// library's distributions are not.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace iselfuzz {

/// SplitMix64. Draw at most once per statement, or within braces: C++ leaves
/// the order of a call's arguments open.
class Random {
public:
  explicit Random(uint64_t Seed) : State(Seed) {}

  /// A seed for part \p Index of the work that \p Seed stands for.
  static uint64_t deriveSeed(uint64_t Seed, uint64_t Index) {
    return Random(Random(Seed).next() ^ Index).next();
  }

  uint64_t next() {
    uint64_t Mixed = State += 0x9e3779b97f4a7c15;
    Mixed = (Mixed ^ (Mixed >> 30)) * 0xbf58476d1ce4e5b9;
    Mixed = (Mixed ^ (Mixed >> 27)) * 0x94d049bb133111eb;
    return Mixed ^ (Mixed >> 31);
  }

  /// In [0, Bound).
  uint64_t below(uint64_t Bound) { return next() % Bound; }
  /// In [Low, High].
  int64_t between(int64_t Low, int64_t High) {
    return Low + static_cast<int64_t>(below(High - Low + 1));
  }
  /// In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  bool chance(double Probability) { return fraction() < Probability; }

  APInt bits(unsigned Width) {
    SmallVector<uint64_t, 8> Words(APInt::getNumWords(Width));
    for (uint64_t &Word : Words)
      Word = next();
    return APInt(Width, Words);
  }

  template <typename Range> const auto &pick(const Range &Choices) {
    return *std::next(std::begin(Choices), below(std::size(Choices)));
  }
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

  /// One of \p Choices, each as likely as its `Weight` member says.
  template <typename Range> const auto &pickWeighted(const Range &Choices) {
    double Total = 0;
    for (const auto &Choice : Choices)
      Total += Choice.Weight;
    double Left = fraction() * Total;
    for (const auto &Choice : Choices) {
      Left -= Choice.Weight;
      if (Left < 0)
        return Choice;
    }
    return *std::begin(Choices);
  }

private:
  uint64_t State;
};

} // namespace iselfuzz
