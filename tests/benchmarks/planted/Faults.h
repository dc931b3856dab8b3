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

/// A fault of a pass after selection.
struct MachineFault {
  StringLiteral Name;
  StringLiteral Target;
  /// The pass at whose end it acts, as llc's -stop-after names it.
  StringLiteral Pass;
  /// Sees each instruction. It may move or erase that one, but no other.
  void (*Distort)(MachineInstr &);
};

ArrayRef<DAGFault> dagFaults();
ArrayRef<GISelFault> giselFaults();

/// The second set, in ../held-out, on which nothing may be tuned.
ArrayRef<DAGFault> heldOutDAGFaults();
ArrayRef<GISelFault> heldOutGISelFaults();
ArrayRef<MachineFault> heldOutMachineFaults();

/// The one among \p Sets that is switched on, or null.
template <typename Kind>
const Kind *activeFault(std::initializer_list<ArrayRef<Kind>> Sets) {
  if (const char *Name = std::getenv("ISELFUZZ_FAULT"))
    for (ArrayRef<Kind> Set : Sets)
      for (const Kind &Each : Set)
        if (Each.Name == Name)
          return &Each;
  return nullptr;
}

/// Plants the fault that is on, if it belongs before \p Next.
void plantGISelFault(Pass &Next, MachineFunction &MF);

} // namespace iselfuzz
