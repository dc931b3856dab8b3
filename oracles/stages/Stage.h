// Runs a function as it stands between two passes, and compares the outcome.

#pragma once

#include "oracles/lift/Boundary.h"
#include "oracles/stages/PassCheck.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

/// Lifts the stages of one function, into a copy of its module.
class StageLifter {
public:
  StageLifter(const MachineFunction &MF, const PassQuestion &Question);

  /// The result lives until the next call.
  LiftResult lift(const MachineFunction &MF, const LiftOptions &Options);
  Module &module() { return *Copy; }

private:
  std::unique_ptr<Module> Copy;
  std::unique_ptr<Convention> Rules;
  Function *Previous = nullptr;
};

/// \p Original with bytes after each buffer, which a widened load may read and
/// nothing may change.
Trial withPadding(Trial Original);

/// Gives the arguments of \p Run the types of \p F, and interprets it.
RefOutcome runStage(const Function &F, Trial &Run,
                    const TargetSemantics &Semantics,
                    InterpreterOptions Options = {});

/// The first bit that both outcomes define, and differently.
std::optional<Difference> findConcreteDifference(const RefOutcome &Expected,
                                                 const RefOutcome &Actual);

/// Leaves \p Outcome defining only the bits that are the same in \p Other,
/// which is of the same function and input.
void keepCommonBits(RefOutcome &Outcome, const RefOutcome &Other);

/// Whether \p Actual defines every bit that \p Expected does.
bool decidesAll(const RefOutcome &Expected, const RefOutcome &Actual);

/// The first bit that \p Expected defines and \p Flagged does not, although the
/// same code without its flags, \p Plain, does.
std::optional<Difference> findLostDefinition(const RefOutcome &Expected,
                                             const RefOutcome &Plain,
                                             const RefOutcome &Flagged);

} // namespace iselfuzz
