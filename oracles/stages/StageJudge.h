// Decides whether a function is still right at one moment of its compile.

#pragma once

#include "oracles/interp/Surroundings.h"
#include "oracles/lift/LiftFunction.h"
#include "oracles/stages/PassCheck.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace iselfuzz {

enum class StageState { Right, Unclear, Wrong };

struct StageVerdict {
  StageState State = StageState::Unclear;
  /// If it is wrong. It names no pass.
  PassFault Fault = {};
  /// An opcode that the lifter lacks, or a few words on why it is unclear.
  std::string Obstacle = {};
  /// How many trials returned.
  unsigned Compared = 0;
};

class StageJudge {
public:
  /// Gives the function to run, for a vscale.
  using Lift = function_ref<LiftResult(const LiftOptions &, unsigned VScale)>;

  explicit StageJudge(const PassQuestion &Question);
  /// One that looks for the blame, on one trial.
  StageJudge forTrial(unsigned Index) const;
  bool blames() const { return Blames; }

  StageVerdict judge(Lift Lifted);
  /// The IR of \p M, which stays as it is.
  StageVerdict judge(const Module &M);
  /// Of a function in a module that \p judge would take.
  RefOutcome run(const Function &F, unsigned Index,
                 InterpreterOptions Options = {});

  const PassQuestion &Question;
  /// The interpreter's steps so far.
  uint64_t Steps = 0;

private:
  bool isWorthRunning(unsigned Index, Filler Fill) const;
  std::optional<std::vector<RefOutcome>>
  runAll(Lift Lifted, const LiftOptions &Options, LiftResult &Result,
         function_ref<bool(unsigned Index)> IsWanted);
  StageVerdict preferCertain(Lift Lifted, StageVerdict Found);
  StageVerdict wrong(unsigned Index, Difference What, bool IsConcrete) const;

  std::vector<Trial> Trials;
  /// That of Trials[0] among the question's.
  unsigned FirstIndex = 0;
  bool Blames;
};

/// A copy of \p M that the interpreter can run, whatever passes it has been
/// through.
std::unique_ptr<Module> runnableCopy(const Module &M);
std::unique_ptr<Module> runnableCopy(const Module &M,
                                     ValueToValueMapTy &Copies);

} // namespace iselfuzz
