// Turns a MIR case into IR: its reference, and its twin for SelectionDAG.

#pragma once

#include "support/Worker.h"
#include "target/TestCase.h"
#include "target/mir/Fitness.h"
#include "target/profile/TargetSpec.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

struct LiftOptions;

struct LiftedFunction {
  std::string Name;
  /// A whole module that defines Name. Empty if the function was not lifted.
  std::string IR;
  /// Why it was not lifted, or why it is not executable.
  std::string Reason;
  /// Whether the compiled MIR can be called as if it had the IR's signature.
  bool Executable = false;
  /// Set if a failure to compile may be the function's own fault.
  std::optional<Unfitness> Unfit = {};
};

/// One result for each machine function of \p Case. A function has the
/// signature of the IR function of its name, if its registers agree with that,
/// and else one inferred from the registers that it reads and leaves written.
/// Malformed MIR is an error.
Expected<std::vector<LiftedFunction>>
liftCase(const TestCase &Case, const TargetSpec &Spec, Worker &Lifter);

/// The same for one function, in a worker.
LiftedFunction liftInProcess(const MachineFunction &MF,
                             const LiftOptions &Options);

} // namespace iselfuzz
