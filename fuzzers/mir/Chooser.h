// Draws opcodes, types and routes, and turns down what steering has seen fail.

#pragma once

#include "fuzzers/mir/Routes.h"
#include "fuzzers/mir/Rules.h"
#include "fuzzers/steering/Traits.h"

namespace iselfuzz {

/// Any type at all. \p Pointers are the target's, the commonest first.
LLT drawType(Random &Rng, ArrayRef<LLT> Pointers);

enum class Direction { In, Out };

/// Serves the programs of one request. It holds no state that changes a draw.
class Chooser {
public:
  Chooser(const MIRTarget &Target, const Steering &Steer, unsigned LLVMVersion);

  std::string trait(StringRef Name, LLT Main, LLT Other = LLT()) const;
  std::string trait(const Route &Way, Direction Toward, LLT Ty) const;

  /// Whether to go ahead with something that has \p Trait.
  bool allows(Random &Rng, StringRef Trait);

  /// A type that is likely to get into a function and out of it.
  LLT type(Random &Rng);
  const Route &route(Random &Rng, Direction Toward, LLT Ty);

  /// An instruction on \p Main, unless a few tries find none.
  std::optional<TypedOpcode> instruction(Random &Rng, LLT Main);

  /// An instruction that is likely to go by \p Word of a profile, or to be
  /// built with something that does. Nothing if many tries find none.
  std::optional<TypedOpcode> instructionFor(Random &Rng, StringRef Word,
                                            LLT Preferred = LLT());

private:
  struct WeightedRoute {
    const Route *Way;
    double Weight;
  };
  struct RouteOdds {
    SmallVector<WeightedRoute, 4> Routes;
    /// The steering weight of the safest.
    double Best = 0;
  };

  const RouteOdds &routeOdds(Direction Toward, LLT Ty);
  double reachability(LLT Ty);

  const MIRTarget &Target;
  const Steering &Steer;
  /// The rows that the LLVM version has, and their running total of weight.
  std::vector<const Operation *> Rows;
  std::vector<double> WeightUpTo;
  std::array<DenseMap<LLT, RouteOdds>, 2> KnownOdds;
};

} // namespace iselfuzz
