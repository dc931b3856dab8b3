// Finds inputs that are likely to show a miscompile.

#pragma once

#include "oracles/interp/Interpreter.h"

namespace iselfuzz {

/// An input on which the function returns, and what the reference made of it.
struct Trial {
  CallInput Input;
  RefOutcome Reference;
};

/// The inputs that the reference could not follow to their end.
struct DroppedInputs {
  /// Counts \p Outcome if it is inconclusive.
  void note(const RefOutcome &Outcome);

  unsigned Count = 0;
  /// The first thing that one of them met and the reference lacks, or "".
  std::string Unsupported;
  /// The blocks that they entered, each with why the first to do so ended.
  DenseMap<const BasicBlock *, std::string> Blocks;
};

struct TrialSet {
  void add(Trial Made);
  bool empty() const { return Inputs.empty(); }
  size_t size() const { return Inputs.size(); }
  Trial trial(size_t Index) const { return {Inputs[Index], Expected[Index]}; }
  /// Up to \p Count of them, from \p First on.
  std::vector<Trial> trials(size_t First = 0, size_t Count = SIZE_MAX) const;

  /// Each has something to compare, if any input does. In all of them a
  /// declared global has the same address.
  std::vector<CallInput> Inputs;
  /// What the reference makes of each.
  std::vector<RefOutcome> Expected;
  /// If there are none: the commonest reason, such as "undefined behaviour on
  /// every input: division by zero".
  std::string Reason;
  DroppedInputs Dropped;
  /// Whether the only trial has nothing to compare, though the program may.
  bool TellsNothing = false;
};

/// Up to \p Count distinct trials of \p F. The same function and seed give the
/// same trials, and a larger count only adds to them.
TrialSet findTrials(const Function &F, const TargetSemantics &Semantics,
                    unsigned Count, uint64_t Seed = 0,
                    Surroundings *Outside = nullptr);

} // namespace iselfuzz
