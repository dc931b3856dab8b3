// llc's pass pipeline, in this process. It may crash: call it in a worker.

#pragma once

#include "target/compile/CompileFailure.h"
#include "target/compile/CompileOptions.h"

#include <chrono>

namespace llvm {
class Function;
class MachineFunction;
} // namespace llvm

namespace iselfuzz {

/// Sees a function after each machine pass, with the pass's name as llc's flags
/// spell it, such as "legalizer". Returns false to compile it no further.
using PassObserver = function_ref<bool(StringRef Pass, MachineFunction &MF)>;

/// Sees a function before the backend's first IR pass, with "" for a name, and
/// after each of them. It must change nothing.
using IRObserver = function_ref<void(StringRef Pass, Function &F)>;

struct PipelineResult {
  /// The object file or the assembly. Worthless if a function was given up.
  std::string Output;
  /// The first thing that llc would fail with.
  std::optional<CompileFailure> Failure;
  /// The pass that gave up on a function, if any.
  std::string FailedPass;
  /// The selection features, if the options ask for any probes.
  Coverage Reached;
  /// The CPU time of the passes.
  std::chrono::nanoseconds Took{};
  /// What llc would have died with, after a fatal error.
  std::optional<ProcessEnd> Death = {};
};

/// Whether the backend has passes for the selector and the kind of output.
bool canBuildPipeline(const CompileOptions &Options);

/// Compiles \p Case. A GlobalISel failure is a result, not a death. An error
/// means that the case could not be read.
Expected<PipelineResult> compileInProcess(const TestCase &Case,
                                          const CompileOptions &Options,
                                          PassObserver Observer = {},
                                          IRObserver OfIR = {});

/// The same, but a fatal error is mostly a result too. Nothing but the probes
/// may be watching the compile, since it may be left at any point.
Expected<PipelineResult> compileUnwatched(const TestCase &Case,
                                          const CompileOptions &Options);

/// Compiles \p Case to say how it fails to select, or how the legalizer loops.
/// Sets only the explanation and the origin, and neither if there is nothing to
/// say. A fatal error ends the process: see failureBeforeDeath.
Expected<CompileFailure> explainInProcess(const TestCase &Case,
                                          const CompileOptions &Options);

/// What any of those had found by the time that its process died.
std::optional<CompileFailure> failureBeforeDeath(const ProcessEnd &End);

} // namespace iselfuzz
