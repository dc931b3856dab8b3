// One function of a case, ready to be judged on one target.

#pragma once

#include "oracles/inputs/Trials.h"
#include "oracles/interp/Surroundings.h"
#include "target/compile/Compiler.h"
#include "target/mir/Fitness.h"

#include "llvm/IR/Module.h"

namespace iselfuzz {

struct InputPlan {
  /// How many inputs to look for.
  unsigned Count = 16;
  /// An input in the form of --args, which goes first.
  std::optional<std::string> Given;
  /// Whether it is an error if Given does not fit the function.
  bool Strict = true;
  /// Functions of one type and seed get much the same inputs, so a fuzzer must
  /// vary it.
  uint64_t Seed = 0;
  /// Whether large code that cannot be run may be checked on only a few.
  bool IsSample = false;
};

/// Gives the surroundings of a module on a target, or null.
using Surrounder = function_ref<std::unique_ptr<Surroundings>(
    const Module &, const TargetSpec &)>;

class Subject {
public:
  /// Reads \p Name of \p Case, and runs the reference on it. An IR case must be
  /// valid. An error means that the case or the given input is bad.
  static Expected<std::unique_ptr<Subject>>
  create(const TestCase &Case, StringRef Name, const TargetSpec &Target,
         const InputPlan &Inputs, const Toolchain &Tools, Worker &Host,
         Surrounder Surround = nullptr);

  /// What \p Which compiles, in the toolchain's form. For SelectionDAG, a MIR
  /// case has its lifted twin. The error says why there is nothing to compile.
  Expected<TestCase> caseFor(Selector Which) const;

  /// Why the code that \p Which makes cannot be run, and what would let it.
  /// Empty if it can.
  std::string whyNotRun(Selector Which) const;

  /// The trials, found on first use. Empty if there is no reference.
  const TrialSet &trials();

  /// Whether there is a trial. Looks for no more than one.
  bool hasDefinedInput() const;

  TestCase Case;
  TargetSpec Target;
  /// The function that gives the right results. Null for MIR that was not
  /// lifted.
  const Function *Reference = nullptr;
  /// If Case's own code cannot be called, why not.
  std::string NotCallable;
  /// For a MIR case that may itself make GlobalISel's pipeline fail.
  std::optional<Unfitness> Unfit;
  /// The object that calls it, or "" if that does not compile at -O0. The
  /// execution oracle fills it in.
  std::optional<std::string> Caller;

  /// See InputPlan.
  bool IsSampled = false;

  bool hasStandIns() const { return Outside && Outside->StandIns; }

private:
  Subject() = default;
  Error takeGivenInput(const InputPlan &Inputs);

  LLVMContext Context;
  std::unique_ptr<Module> IR;
  std::unique_ptr<Surroundings> Outside;
  /// The text that IR was parsed from.
  std::string IRText;
  /// See looseFloatOption.
  std::string LooseFloats;
  unsigned TrialsToFind = 0;
  /// False once they were looked for, or if that is pointless.
  bool MayFindTrials = false;
  uint64_t InputSeed = 0;
  TrialSet Trials;
};

} // namespace iselfuzz
