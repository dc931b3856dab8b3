// Runs a compiled function on its trials, and never blames it for its caller.

#pragma once

#include "oracles/judge/Judgement.h"
#include "oracles/judge/Subject.h"
#include "target/exec/Runner.h"

#include <map>

namespace iselfuzz {

class Executor {
public:
  explicit Executor(Compiler &Tools) : Tools(Tools) {}

  /// Starts the runner of \p Target if need be. The error names what it lacks.
  Expected<Runner &> runnerFor(const TargetSpec &Target);

  /// Gives each of \p Batch its Caller, which execute() needs, unless its
  /// values are too large to pass.
  Error compileCallers(ArrayRef<Subject *> Batch, const TargetSpec &Target);

  /// Pass, Miscompile or Inconclusive for \p Object, which is \p Tested
  /// compiled with \p Options. \p Tested must have trials.
  Expected<Judgement> execute(Subject &Tested, StringRef Object,
                              const CompileOptions &Options);

private:
  class Session;

  /// Each of \p Glue as an object, or "" if it does not compile.
  Expected<std::vector<std::string>>
  compileGlue(ArrayRef<std::unique_ptr<Module>> Glue,
              const CompileOptions &Options);

  Compiler &Tools;
  std::map<std::string, std::unique_ptr<Runner>> Runners;
  /// Programs often share a signature, and so their caller.
  StringMap<std::string> CompiledGlue;
};

} // namespace iselfuzz
