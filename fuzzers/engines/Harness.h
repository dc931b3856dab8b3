// The part of a fuzz target that is the same under every engine.

#pragma once

#include "fuzzers/engines/Exchange.h"
#include "fuzzers/engines/InputMutator.h"

namespace iselfuzz {

/// The size of the map that an engine is shown.
inline constexpr uint32_t CoverageSlots = 1 << 18;

/// It keeps no process until its first input, so an engine may fork it until
/// then. A fault of the plan or the machine ends the program with status 2,
/// or else the run that supervises it.
class Harness {
public:
  /// See readEnginePlan.
  explicit Harness(StringRef ProgramPath);

  /// Until this is called, test() is blind to the compiler's coverage, which
  /// only matters to an engine. It takes a few seconds.
  void startProbing();

  /// Judges any bytes, and gives the slots of the map that they reached, of
  /// which there is always one. May abort: see abortIfNew.
  std::vector<uint32_t> test(StringRef Bytes);

  /// For a process that only mutates. After a breakdown it would give empty
  /// mutants forever, and the engine would never run the target again.
  void exitOnBreakdown();

  /// Whether `iselfuzz run` started the engine.
  bool isSupervised() const { return Run != nullptr; }
  /// Whether that run wants the engine to end.
  bool mustStop() const { return Run && Run->isClosed(); }

  const EnginePlan Plan;
  InputMutator Mutator{Plan};

private:
  std::unique_ptr<Subject> admit(const EngineInput &Input);
  Expected<std::vector<uint32_t>> judge(StringRef Bytes);

  const std::unique_ptr<Exchange> Run;
  Judge TheJudge;
  Probing Probes = Probing::None;
};

} // namespace iselfuzz
