// Narrows a pass's fault down: to an instruction, by comparing the virtual
// registers that outlive the pass, or to one of the legalizer's steps.

#pragma once

#include "oracles/stages/Stage.h"

#include "llvm/ADT/MapVector.h"

namespace iselfuzz {

struct TracedRegister {
  /// The opcode and types of the instruction that writes it.
  BlamedStep Operation;
  /// Whether that only moves bits about, or is a constant.
  bool IsArtifact = false;
  /// Whether it is a vector of odd lanes, which a pass must unpack to use.
  bool IsPacked = false;
  SmallVector<Register, 3> Operands;
  /// The last value that it was given.
  RefBytes Value;
};

/// In the order of their instructions.
using RegisterTrace = MapVector<Register, TracedRegister>;

/// Runs \p MF on one trial. Empty if it cannot be lifted or does not return.
RegisterTrace traceRegisters(const MachineFunction &MF,
                             const PassQuestion &Question, Trial Run,
                             LiftOptions Options);

/// The operation of \p Before that gives another value in \p After, or null if
/// that is not clear. With \p PoisonCounts, to give no value is to give
/// another.
const BlamedStep *findCulprit(const RegisterTrace &Before,
                              const RegisterTrace &After, bool PoisonCounts);

/// The legalizer's step after which the function no longer passes \p Run when
/// it is lifted with \p Options, if there is one.
std::optional<BlamedStep> findFaultyStep(const PassQuestion &Question,
                                         Trial Run, const LiftOptions &Options,
                                         ObservedCompile Compile);

} // namespace iselfuzz
