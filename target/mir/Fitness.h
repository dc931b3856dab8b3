// What GlobalISel's pipeline takes for granted of a machine function, and the
// machine verifier does not check.

#pragma once

#include "support/LLVM.h"

#include <optional>
#include <string>

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

struct CompileFailure;

/// A way in which a function is unlike any that LLVM makes itself. The code for
/// such a function proves nothing, and some failures to compile it do not.
struct Unfitness {
  /// Each stage takes in those after it.
  enum class Stage {
    /// Even a failure to select is the function's fault.
    All,
    GenericPasses,
    Selector,
    MachinePasses,
  };
  /// Where it may first do harm.
  Stage From = Stage::All;
  /// What is wrong and what to change, such as "it lacks ...".
  std::string Reason;

  /// Whether \p Failure may be the function's fault and not the compiler's.
  bool mayCause(const CompileFailure &Failure) const;
};

/// The one that does harm first.
std::optional<Unfitness> findUnfitness(const MachineFunction &MF);

} // namespace iselfuzz
