// Shares out a campaign's work by what it yields. The unit of work is what an
// average program takes.

#pragma once

#include "support/Random.h"

#include <vector>

namespace iselfuzz {

/// A stream is a source of programs on one target. It has an arm for each of
/// the target's feature sets in each of the source's styles.
class Shares {
public:
  struct Choice {
    size_t Stream = 0, Arm = 0;
  };

  /// What is known of an arm before it is played.
  struct Prior {
    /// Scales what it gets even if it yields nothing.
    double Promise = 1;
    /// Scales that, and whatever it yields.
    double Worth = 1;
  };

  /// \p ByYield is the part of the work that goes to what has lately yielded
  /// most. The rest is shared out by promise.
  explicit Shares(double ByYield) : ByYield(ByYield) {}

  /// \p Promise scales what it is expected to yield at first, and what it gets
  /// even if it yields nothing. It is worth as much as its best arm.
  void addStream(ArrayRef<Prior> Arms, double Promise = 1);
  /// Only an open arm is chosen.
  void open(Choice Which);
  /// From now on \p Stream counts as having \p Times its promise.
  void urge(size_t Stream, double Times) { Streams[Stream].Urge = Times; }

  /// The stream that is furthest behind its share, and one of its arms. Among
  /// equals it is the first from \p Turn on.
  Choice choose(uint64_t Turn, Random &Rng) const;
  /// Call after each choice.
  void charge(Choice Made, double Work);
  /// Without this all streams of one promise get the same.
  /// \p Charged is what charge() was told, and \p Work what it took. The
  /// difference is charged too.
  void credit(Choice Made, double Charged, double Work, double Gain);
  /// How many times its usual cost a program of \p Which has lately taken.
  double costOf(Choice Which) const {
    return Streams[Which.Stream].Arms[Which.Arm].Cost;
  }

private:
  /// A stream or an arm.
  struct Rival {
    double Promise = 1, Worth = 1, Urge = 1;
    /// Recent sums.
    double Gain = 0, Work = 1;
    bool Open = false;
    double promise() const { return Urge * Promise; }
    double appeal() const;
    void record(double NewWork, double NewGain);
  };
  struct Arm : Rival {
    double Cost = 1;
  };
  struct Stream : Rival {
    std::vector<Arm> Arms;
    /// The work that it is owed.
    double Due = 0;
  };

  const double ByYield;
  std::vector<Stream> Streams;
};

} // namespace iselfuzz
