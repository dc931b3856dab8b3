// Turns an input into a machine call, and holds the result to the reference.

#pragma once

#include "oracles/core/Judgement.h"
#include "oracles/execution/Caller.h"
#include "oracles/inputs/Trials.h"
#include "target/exec/Runner.h"

namespace iselfuzz {

/// The function that the runner enters for a run like \p Reference.
StringRef entryFor(const RefOutcome &Reference);

/// The calls of one function, linked with its caller.
class Comparison {
public:
  /// \p Symbols are those that Runner::load gave. All inputs must have \p
  /// VScale.
  Comparison(const Function &Callee, const StringMap<uint64_t> &Symbols,
             unsigned VScale)
      : Callee(Callee), Frames(Callee, VScale), Symbols(Symbols) {}

  /// Reads back the result's frame, each buffer, and then each global of the
  /// reference that is among the symbols.
  MachineCall callFor(const CallInput &Input,
                      const RefOutcome &Reference) const;
  /// How \p Ran, the result of callFor, fails to refine the reference.
  std::optional<Miscompile> compare(const CallInput &Input,
                                    const RefOutcome &Reference,
                                    const MachineResult &Ran,
                                    const TargetSemantics &Semantics) const;
  /// For a call that is known to go wrong: what Miscompile::Garbage says of it.
  /// \p Machine must have the code loaded.
  std::string blameGarbage(const Trial &Try, const TargetSemantics &Semantics,
                           Runner &Machine, double CpuSeconds) const;

  /// Sends the arguments of \p Try, and its result, through the echo. The bits
  /// that the result leaves open are sent as zeros and as ones, since a wrong
  /// caller may take them for others.
  std::vector<MachineCall> echoFor(const Trial &Try) const;
  /// Whether \p Ran, the results of echoFor, show that they all arrived.
  bool echoes(const Trial &Try, ArrayRef<MachineResult> Ran) const;

private:
  bool echoes(const Trial &Try, bool OpenBits, const MachineResult &Ran) const;
  MemoryRegion argumentsFor(StringRef Function,
                            std::vector<uint8_t> Packed) const;
  MachineCall callAt(StringRef Function, const CallInput &Input) const;
  std::optional<Miscompile> compareResult(const RefValue &Wanted,
                                          ArrayRef<uint8_t> Bytes) const;

  const Function &Callee;
  const CallFrames Frames;
  const StringMap<uint64_t> &Symbols;
};

/// Where the globals that the module only declares live in \p Input.
StringMap<uint64_t> externalGlobals(const CallInput &Input);

} // namespace iselfuzz
