// Watches a compile, and holds the final code to the volatile and atomic
// accesses that the reference made. It needs no hardware.

#pragma once

#include "oracles/accesses/Demands.h"
#include "oracles/core/Judgement.h"
#include "oracles/inputs/Trials.h"
#include "target/compile/Pipeline.h"
#include "target/explain/Listing.h"

namespace iselfuzz {

/// Whether \p F itself has a volatile or atomic load, store or update.
bool hasOrderedAccess(const Function &F);

struct AccessQuestion {
  TestCase Case;
  CompileOptions Options;
  /// The reference's module as text, and its function.
  std::string Program, Name;
  /// Each distinct list of accesses, with the first trial that made it.
  std::vector<std::pair<AccessList, unsigned>> Runs;
};

/// \p Case is what the selector compiles for \p Reference.
AccessQuestion askAboutAccesses(TestCase Case, CompileOptions Options,
                                const Function &Reference,
                                const TrialSet &Trials);

struct AccessFault {
  /// It lacks the input.
  Miscompile Wrong;
  unsigned Trial = 0;
  /// The step of SelectionDAG, if that is known.
  Change Made = {};
};

/// Compiles the case in this process, and shows it to the observers.
using WatchedCompile =
    function_ref<Expected<PipelineResult>(PassObserver, IRObserver)>;

/// Call it in a worker. Compiles a second time to explain a fault.
Expected<std::optional<AccessFault>>
checkAccessesInProcess(const AccessQuestion &Question, WatchedCompile Compile);

} // namespace iselfuzz
