// Finds the GlobalISel pass that changed a function's meaning, by lifting and
// interpreting the function after each one. It needs no hardware.

#pragma once

#include "oracles/core/Judgement.h"
#include "oracles/inputs/Trials.h"
#include "support/Worker.h"
#include "target/compile/Pipeline.h"

namespace iselfuzz {

enum class PassCheckMode {
  /// Reports only a concrete difference, which is a miscompile by itself.
  Detect,
  /// For trials that compiled code is known to fail. If no pass gives a
  /// concrete difference, blames the one from which on the result is poison or
  /// undefined.
  Blame,
};

struct Difference {
  /// Fault stands for undefined behaviour.
  Symptom Shows = Symptom::WrongResult;
  /// For memory, each starts with the place, such as "buffer 0, byte 4: ".
  std::string Expected, Actual;
};

struct PassFault {
  /// The pass, and its step if a single kind of instruction can be at fault.
  Blame Blamed;
  /// An index into the trials.
  unsigned Trial = 0;
  Difference What;
  /// False if the pass only made the result poison or undefined.
  bool IsConcrete = true;
  /// The function on both sides of the pass. Before the IRTranslator it is IR.
  std::string Before, After;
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

  /// Whether the function was right all the way to the instruction selector.
  bool isClean() const { return !Fault && Obstacle.empty(); }
};

/// Compiles \p Case with GlobalISel, for the target and level of \p Options,
/// and checks the function that has the name of \p Reference against \p Trials.
/// For a MIR case, \p Reference must be a lifted function that is executable.
Expected<PassReport> checkPasses(const TestCase &Case,
                                 const CompileOptions &Options,
                                 const Function &Reference,
                                 ArrayRef<Trial> Trials, PassCheckMode Mode,
                                 Worker &Checker);

/// What checkPasses asks of its worker.
struct PassQuestion {
  TestCase Case;
  TargetSpec Target;
  /// The function's name, and the reference's type as text.
  std::string Name, Signature;
  /// Their values need no types.
  std::vector<Trial> Trials;
  PassCheckMode Mode = PassCheckMode::Detect;
};

/// Compiles the case in this process, with CompileMode::Quick, and shows it to
/// the observer.
using ObservedCompile = function_ref<Expected<PipelineResult>(PassObserver)>;

/// The worker's half of checkPasses. Compiles a second time to explain a fault.
Expected<PassReport> checkPassesInProcess(const PassQuestion &Question,
                                          ObservedCompile Compile);

} // namespace iselfuzz
