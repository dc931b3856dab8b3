// Finds the step of a compile that changed a function's meaning, by lifting and
// interpreting the function between the steps. It needs no hardware.

#pragma once

#include "oracles/core/Effect.h"
#include "oracles/core/Judgement.h"
#include "oracles/core/Subject.h"
#include "oracles/inputs/Trials.h"
#include "support/Worker.h"
#include "target/compile/Pipeline.h"
#include "target/explain/Listing.h"
#include "target/explain/dag/DAGExperiment.h"

namespace iselfuzz {

enum class PassCheckMode {
  /// Reports only a concrete difference, which is a miscompile by itself.
  Detect,
  /// For trials that compiled code is known to fail. If no pass gives a
  /// concrete difference, blames the one from which on the result is poison or
  /// undefined.
  Blame,
  /// The same, and if it finds none, lists what is left to suspect.
  Suspect,
};

struct Difference {
  /// Fault stands for undefined behaviour.
  Symptom Shows = Symptom::WrongResult;
  /// For memory, each starts with the place, such as "buffer 0, byte 4: ".
  std::string Expected, Actual;
  /// See Miscompile::Effect.
  std::string Effect = describeEffect(Shows).str();
  /// See Miscompile::RestsOnOpenBits.
  bool RestsOnOpenBits = false;
};

struct PassFault {
  /// Its step is filled in by checkPasses, from Made.
  Blame Blamed;
  /// An index into the trials.
  unsigned Trial = 0;
  Difference What;
  /// False if the pass only made the result poison or undefined.
  bool IsConcrete = true;
  /// The function on both sides of the pass, unless it is a DAG. Before the
  /// IRTranslator it is IR.
  std::string Before = {}, After = {};
  Change Made = {};
};

/// A step that could not be checked, or a pattern that was selected.
struct SuspectStep {
  std::string Pass;
  Change Made = {};
  /// How to do without it, if there is a way.
  DAGExperiment Without = {};
  /// Greater if it computes something than if it only moves values.
  unsigned Weight = 0;
};

struct PassReport {
  std::optional<PassFault> Fault;
  /// The last pass after which the function was right, or "".
  std::string LastRightPass;
  /// What ended the check early: an opcode that the lifter lacks, or a few
  /// words.
  std::string Obstacle;
  /// The fewest trials that were compared after any pass that was found right.
  unsigned Compared = 0;
  /// The interpreter's steps, over all passes and trials.
  uint64_t Steps = 0;
  /// For PassCheckMode::Suspect. The steps are in order, from the last moment
  /// at which the function was right. There are no patterns if it was seen
  /// wrong.
  std::vector<SuspectStep> Unchecked, Patterns;

  /// Whether the function was right all the way to the instruction selector.
  bool isClean() const { return !Fault && Obstacle.empty(); }
};

/// Compiles \p Case as \p Options say, with GlobalISel or SelectionDAG, and
/// checks the function that has the name of \p Reference against \p Trials.
/// For a MIR case, \p Reference must be a lifted function that is executable.
Expected<PassReport> checkPasses(const TestCase &Case,
                                 const CompileOptions &Options,
                                 const Function &Reference,
                                 ArrayRef<Trial> Trials, PassCheckMode Mode,
                                 Worker &Checker);

bool canCheckPasses(const Subject &Tested, Selector Which,
                    const Toolchain &Tools);

/// The trial on which a run has shown the miscompile \p Found, for blame.
Trial failingTrial(Subject &Tested, const Judgement &Found);

/// What checkPasses asks of its worker.
struct PassQuestion {
  TestCase Case;
  TargetSpec Target;
  /// The function's name, and the reference's type as text.
  std::string Name, Signature;
  /// Their values need no types.
  std::vector<Trial> Trials;
  PassCheckMode Mode = PassCheckMode::Detect;
  Selector Which = Selector::GlobalISel;
};

/// Compiles a case in this process, with CompileMode::Quick, and shows it to
/// the observers.
using ObservedCompile = function_ref<Expected<PipelineResult>(
    const TestCase &, PassObserver, IRObserver)>;

/// The worker's half of checkPasses, for each selector. They compile several
/// times to explain a fault.
Expected<PassReport> checkMIRInProcess(const PassQuestion &Question,
                                       ObservedCompile Compile);
Expected<PassReport> checkDAGsInProcess(const PassQuestion &Question,
                                        ObservedCompile Compile);

} // namespace iselfuzz
