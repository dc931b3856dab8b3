// Compiles a miscompiled case in other ways, to see which of them are right.

#pragma once

#include "oracles/core/Oracle.h"
#include "oracles/stages/PassCheck.h"

namespace iselfuzz {

/// One thread owns it. It has a worker of its own, as many an experiment ends
/// in a crash or needs new options.
class Laboratory {
public:
  /// \p Runs is the oracle that runs code.
  explicit Laboratory(Oracle &Runs);

  /// A miscompile, and the case that has it on its only trial.
  struct Specimen {
    Subject &Tested;
    TestCase Case;
    CompileOptions Options;
    const Judgement &Seen;
  };

  enum class Outcome { Right, Wrong, Unknown };

  /// These need code that is run.
  Outcome withoutStep(const Specimen &Wrong, const DAGExperiment &Experiment);
  Outcome withoutPass(const Specimen &Wrong, StringRef Pass);
  /// As stock llc compiles it with \p Option.
  Outcome withOption(const Specimen &Wrong, StringRef Option);

  /// The passes after instruction selection that change the function, in order.
  std::vector<SuspectStep> laterPasses(const Specimen &Wrong);

  Worker Host;

private:
  Outcome run(const Specimen &Wrong, StringRef Object);

  Oracle &Runs;
  Compiler Tools{Toolchain::linked(), Host};
  /// Those that need no run.
  std::vector<std::unique_ptr<Oracle>> Watchers;
};

} // namespace iselfuzz
