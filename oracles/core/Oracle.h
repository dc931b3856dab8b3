// A way to tell whether compiled code is right.

#pragma once

#include "oracles/core/Judgement.h"
#include "oracles/core/Subject.h"

namespace iselfuzz {

/// A subject that the compiler gave code for.
struct CompiledCode {
  Subject &Tested;
  const CompileOptions &Options;
  StringRef Object;
  /// Whether to look for the cause of a wrong result that a run has shown.
  bool WantsBlame = true;
};

/// Judge lists the oracles, and asks them in turn. An error from one is about
/// the machine: what stops it on one case is a NotJudged.
class Oracle {
public:
  explicit Oracle(Compiler &Tools) : Tools(Tools) {}
  virtual ~Oracle() = default;

  /// Fails if this machine lacks something that it needs for \p Target.
  virtual Error checkReady(const TargetSpec & /*Target*/) {
    return Error::success();
  }
  /// Work that is cheaper for a whole batch, done before any of it is judged.
  virtual Error prepare(ArrayRef<CompiledCode> /*Batch*/) {
    return Error::success();
  }
  /// \p SoFar is what the oracles before this one made of \p Code, and is the
  /// answer if this one has nothing to add. It starts as Obstacle::NotRun.
  virtual Expected<Judgement> judge(const CompiledCode &Code,
                                    Judgement SoFar) = 0;

protected:
  Compiler &Tools;
};

using OracleMaker = std::unique_ptr<Oracle>(Compiler &Tools);

} // namespace iselfuzz
