// Faults to plant in real backends, to measure how soon a campaign finds them.
// Only iselfuzz-planted links them, and ISELFUZZ_FAULT names the one that is
// on.

#pragma once

#include "support/LLVM.h"

#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/SelectionDAG.h"

namespace iselfuzz {

/// \p Distort may leave alone what it is not about, such as a variable lane.
template <typename Distortion> struct Fault {
  StringLiteral Name;
  /// The profile to hunt it on.
  StringLiteral Target;
  unsigned Opcode;
  /// The type that it fires on, as the selector prints it: that of the first
  /// result, or of the memory for a load or store. Empty for any.
  StringLiteral Type;
  Distortion *Distort;
};

/// Gives the node that replaces its argument, if any. Types are legal by then.
using DAGFault = Fault<SDValue(SelectionDAG &, SDNode &)>;
/// Changes the instruction, before the legalizer. The builder stands before it.
using GISelFault = Fault<void(MachineIRBuilder &, MachineInstr &)>;

ArrayRef<DAGFault> dagFaults();
ArrayRef<GISelFault> giselFaults();

/// The one among \p Faults that is switched on, or null.
template <typename Kind> const Kind *activeFault(ArrayRef<Kind> Faults) {
  const char *Name = std::getenv("ISELFUZZ_FAULT");
  const Kind *Found = find_if(
      Faults, [&](const Kind &Each) { return Name && Each.Name == Name; });
  return Found == Faults.end() ? nullptr : Found;
}

} // namespace iselfuzz
