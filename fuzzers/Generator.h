// Where cases come from. A generator is one file that defines a Generator, and
// an entry in fuzzers/registry/Generators.cpp.

#pragma once

#include "fuzzers/focus/FocusWord.h"
#include "target/TestCase.h"
#include "target/profile/TargetSpec.h"

#include <memory>
#include <numeric>

namespace iselfuzz {

struct PatternAims;
class Steering;
class Worker;

struct Program {
  /// Its function under test is called "f".
  TestCase Case;
  /// The operation and type pairs in it, for steering. See makeTrait.
  std::vector<std::string> Traits;
  /// Whether it holds a type such as s24 or <3 x s32>. Set for MIR only.
  bool HasOddType = false;
  /// Whether it is worth less if GlobalISel will fail on it.
  bool IsSteered = true;
};

/// For a generator that enumerates: which of its programs are wanted.
struct Walk {
  /// Picks the order. All rounds and shards of a campaign have the same.
  uint64_t Key = 0;
  uint64_t First = 0, Stride = 1;
};

struct GeneratorRequest {
  const TargetSpec &Target;
  uint64_t Seed = 0;
  unsigned Count = 1;
  /// What to turn down. Null to turn down nothing.
  const Steering *Steer = nullptr;
  /// The oldest LLVM that must be able to read the programs.
  unsigned LLVMVersion = ~0U;
  /// One of the generator's styles. If unset, each program draws its own.
  std::optional<size_t> Style;
  /// Each program holds one of these, live. There are fewer programs than were
  /// asked for if the generator cannot make them.
  Focus Holds = {};
  /// For a generator that AimsAtPatterns. Null if nothing has fired yet.
  PatternAims *Aims = nullptr;
  /// If unset, they are the first ones in the order that Seed picks.
  std::optional<Walk> Along = {};
};

/// The same request gives the same programs, and a larger count only adds to
/// them. Work that calls target code goes to \p Host.
struct Generator {
  StringLiteral Name;
  Expected<std::vector<Program>> (*Generate)(const GeneratorRequest &Request,
                                             Worker &Host);
  /// About how many times as long as a usual program one of its own takes to
  /// make and judge. A campaign asks for that many fewer.
  unsigned Cost = 1;
  /// So many programs share the work of getting ready, so no fewer are asked
  /// for.
  unsigned Batch = 1;
  /// The kind of case whose mutants it brings into a campaign, and steers.
  std::optional<CaseKind> Mutates;
  /// The usual share of each style of program that it can be asked for, among
  /// all styles and feature sets of a target. Below 1, its programs are worth
  /// that much less; 0 if it cannot make any.
  std::vector<double> (*StyleWeights)(const TargetSpec &Target,
                                      unsigned LLVMVersion) =
      [](const TargetSpec &, unsigned) { return std::vector{1.0}; };
  /// Its usual share of a campaign's work, beside the others.
  double Share = 1;
  /// What a target must have for any weight not to be 0, for users.
  StringLiteral Needs = "";
  /// Whether it can make the one word that \p Request holds. Null if it takes
  /// no focus.
  Expected<bool> (*Makes)(const GeneratorRequest &Request,
                          Worker &Host) = nullptr;
  /// Whether it goes for the patterns that have not fired. A campaign then lets
  /// the others, which cost less, fire the common ones first.
  bool AimsAtPatterns = false;

  double weightOn(const TargetSpec &Target, unsigned LLVMVersion) const {
    std::vector<double> Each = StyleWeights(Target, LLVMVersion);
    return std::reduce(Each.begin(), Each.end());
  }
};

/// A Generator::Makes that sees whether a few programs come about.
template <auto Generate>
Expected<bool> makesAFew(const GeneratorRequest &Request, Worker &Host) {
  GeneratorRequest Trial = Request;
  Trial.Count = 3;
  Expected<std::vector<Program>> Made = Generate(Trial, Host);
  if (!Made)
    return Made.takeError();
  return Made->size() == Trial.Count;
}

} // namespace iselfuzz
