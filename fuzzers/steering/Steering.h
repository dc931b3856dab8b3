// Learns what a target fails on early, so that generators can get behind it.

#pragma once

#include "support/JSONFields.h"
#include "support/LLVM.h"

#include <string>
#include <vector>

namespace iselfuzz {

/// One thing that a program does: \p Operation on types that \p TypeWords
/// describe from the general to the particular, such as {"vector", "v128.s32"}.
/// No part may hold a space.
std::string makeTrait(StringRef FeatureSet, StringRef Operation,
                      ArrayRef<StringRef> TypeWords);
StringRef withoutFeatureSet(StringRef Trait);

/// A model of which traits make a compile fail or go wrong. A program fails if
/// any of its traits does, so a failure is charged to those that are already
/// suspect, and a success clears them all. What is learnt of a trait carries
/// over to those that share its operation or its type words, and to other
/// feature sets: keep one Steering for each profile and generator.
///
/// A plain value. The same records in the same order give the same model.
class Steering {
public:
  /// The least that weight() returns. Nothing is ever silenced.
  static constexpr double MinWeight = 0.01;

  /// An operation that the compiler's \p Complaint names takes most of the
  /// blame.
  void record(ArrayRef<std::string> Traits, bool Failed,
              StringRef Complaint = {});

  /// How likely a program that has \p Traits, each once, is to compile.
  double survivalChance(ArrayRef<std::string> Traits) const;

  /// How likely \p Trait is to fail a program that would otherwise compile.
  double failureChance(StringRef Trait) const;

  /// What to multiply the odds of choosing \p Trait by, in [MinWeight, 1].
  double weight(StringRef Trait) const;

  /// As it is stored and sent to workers, and back.
  std::string encode() const;
  static Steering decode(StringRef Encoded);

  bool operator==(const Steering &) const = default;

  friend void mapFields(JSONFields &Fields, Steering &Model);

private:
  /// A summand of the log-odds that a trait fails, shared by all the traits
  /// that have some words in common.
  struct Term {
    uint32_t Key;
    float Mean;
    /// How unsure we are of Mean, and so how far the next record moves it.
    float Variance;

    bool operator==(const Term &) const = default;
  };

  static SmallVector<Term, 12> priorTermsOf(StringRef Trait);
  size_t positionOf(uint32_t Key) const;
  void learn(StringRef Trait, double Surprise, double Information);

  /// Sorted by key.
  std::vector<Term> Terms;
};

} // namespace iselfuzz
