// Edits of generic machine functions that the reducer, the mutators and the
// generators share. They call target code, so they belong in a worker.

#pragma once

#include "target/mir/LowLevelTypes.h"
#include "target/mir/ParsedMIR.h"
#include "target/mir/PrintMIR.h"

#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"

namespace iselfuzz {

/// The one machine function of a case, from its text and back.
struct EditableMIR {
  /// What the machine verifier rejects is an error, and does not abort.
  static Expected<EditableMIR> parse(StringRef Text, const TargetSpec &Target);
  /// Numbers blocks and registers in order, so that equal functions print
  /// alike. No edit may follow. \p WithKinds asks for the types of LLVM 23,
  /// which a linked backend that has them gets anyway.
  std::string print(bool WithKinds = false);

  std::unique_ptr<ParsedMIR> Owner;
  MachineFunction &MF;
  /// That of the text.
  MIRForm Form;
};

/// As a list that edits do not disturb.
std::vector<MachineInstr *> instructionsOf(MachineFunction &MF);
/// The registers among \p Operands.
SmallVector<Register> registersOf(ArrayRef<MachineOperand> Operands);
inline SmallVector<Register> resultsOf(const MachineInstr &MI) {
  return registersOf({MI.defs().begin(), MI.defs().end()});
}
inline SmallVector<Register> sourcesOf(const MachineInstr &MI) {
  return registersOf({MI.uses().begin(), MI.uses().end()});
}

bool isConstant(const MachineInstr &MI);
/// Whether \p MI only moves bits, or makes a constant.
bool isArtifact(const MachineInstr &MI);
/// Whether \p MI is generic, and does nothing but compute its results.
bool isPure(const MachineInstr &MI);
/// Whether \p MI copies a physical register to a virtual one, or the reverse.
bool copiesIn(const MachineInstr &MI);
bool copiesOut(const MachineInstr &MI);

/// \p Ty after all types that are like \p Old have become like \p New. The two
/// differ either in their lanes or in their width, which pointers keep.
LLT retyped(LLT Ty, LLT Old, LLT New);

void replaceUses(MachineRegisterInfo &MRI, Register Old, Register New);
void setShuffleMask(MachineInstr &Shuffle, ArrayRef<int> Mask);
void toggleVolatile(MachineInstr &Access);
void eraseDeadCode(MachineFunction &MF);

/// Builds a copy of \p MI, which may be of another function and context.
/// \p Map gives its registers, the results first, and may build what they need.
MachineInstr &
copyInstruction(MachineIRBuilder &B, const MachineInstr &MI,
                function_ref<Register(const MachineOperand &)> Map);

/// Drops each mention of the IR function's values, blocks and metadata.
void forgetIR(MachineFunction &MF);

/// These build the target's calling convention, with one register for each
/// parameter and for each member of the result. False if the target cannot.
bool lowerEntry(MachineIRBuilder &B, ArrayRef<Register> Parameters);
bool lowerExit(MachineIRBuilder &B, ArrayRef<Register> Results);

} // namespace iselfuzz
