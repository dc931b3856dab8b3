// The DAGs of one function at each moment of its compile.

#pragma once

#include "oracles/lift/dag/LiftDAG.h"
#include "oracles/stages/Turn.h"
#include "target/explain/dag/DAGWatch.h"

namespace iselfuzz {

/// At any moment, the DAGs before the one under way are as they were selected,
/// and those after it as they were built.
class DAGTimeline {
public:
  /// The end of a phase, for one DAG.
  struct Milestone {
    DAGMoment When;
    DAGSnapshot DAG;
  };

  /// Compiles the case, and watches its function \p Name.
  static Expected<std::unique_ptr<DAGTimeline>>
  record(const PassQuestion &Question, StringRef Name, ObservedCompile Compile);

  /// Judges the case with the DAG \p Which as \p Shown has it.
  StageVerdict judge(StageJudge &Judge, unsigned Which,
                     const DAGSnapshot &Shown);
  StageVerdict judge(StageJudge &Judge, const Milestone &At) {
    return judge(Judge, At.When.DAG, At.DAG);
  }
  /// Compiles again, for a DAGWatch that is active.
  void replay();
  /// Gives the function that stands for the case's. It lives until the next
  /// call.
  LiftResult lift(ArrayRef<const DAGSnapshot *> DAGs, size_t Settled,
                  const LiftOptions &Options, unsigned VScale,
                  function_ref<void(BuiltValue, Value *)> OnBuilt = {});

  bool hasStackArguments() const {
    return !Selected.Objects.empty() && Selected.Objects.begin()->first < 0;
  }

  const PassQuestion &Question;
  const std::string Name;
  LLVMContext Context;
  /// The IR that the selector got. Null if the function was not selected.
  std::unique_ptr<Module> IR;
  std::vector<Milestone> Milestones;

private:
  DAGTimeline(const PassQuestion &Question, StringRef Name,
              ObservedCompile Compile)
      : Question(Question), Name(Name), Compile(Compile) {}

  std::optional<ConventionModel> buildModel(const Module &Model);

  ObservedCompile Compile;
  DAGFunction Selected;
  /// A copy of IR that can be run, which gets the lifted function.
  std::unique_ptr<Module> Runnable;
  const Function *Source = nullptr;
  Function *Lifted = nullptr;
  std::optional<Conventions> Models;
};

} // namespace iselfuzz
