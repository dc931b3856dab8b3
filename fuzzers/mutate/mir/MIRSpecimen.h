// A MIR case while it is mutated, and what its edits have in common.
//
// Edits leave the calling convention, the addresses and the blocks alone, since
// memory operands and block lists make promises about them that nothing checks.

#pragma once

#include "fuzzers/mir/Rules.h"
#include "target/edit/MIREdits.h"

namespace iselfuzz {

class MIRSpecimen {
public:
  /// \p Donor may be null.
  MIRSpecimen(MachineFunction &MF, const MIRSpecimen *Donor, MIRTarget &Target,
              unsigned LLVMVersion, Random &Rng);

  /// Leaves out what only moves bits, of which one operation may need dozens.
  unsigned size() const;

  /// Whether \p Reg holds integers or reals, and has neither class nor bank.
  bool isNumber(Register Reg) const;
  bool areNumbers(ArrayRef<Register> Registers) const;
  LLT typeOf(Register Reg) const { return MRI.getType(Reg); }

  /// Whether \p MI computes numbers, and any others would do.
  bool mayChange(const MachineInstr &MI) const;
  /// Whether any number of its type may take the place of \p Operand.
  bool isFree(const MachineOperand &Operand) const;

  // These give null if nothing is wanted, and else move B before their pick.

  MachineInstr *pickInstruction(function_ref<bool(MachineInstr &)> Wanted);
  /// A use of a register.
  MachineOperand *pickOperand(function_ref<bool(MachineOperand &)> Wanted);
  /// Of type \p Preferred if it can be.
  MachineOperand *pickFreeOperand(LLT Preferred = LLT());

  /// The variables that are known where B is: all, or those of type \p Ty.
  SmallVector<Register> knownNumbers(LLT Ty = LLT());
  /// \p Number as a number of type \p Ty that depends on it.
  Register coerce(Register Number, LLT Ty);

  /// Ends an edit: sweeps, and surveys the function anew. Returns true.
  bool commit();

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  MachineIRBuilder B;
  const MIRSpecimen *Donor;
  MIRTarget &Target;
  const unsigned LLVMVersion;
  Random &Rng;

private:
  bool isConstrained(const MachineOperand &Operand) const;
  bool isPinned(const MachineInstr &MI) const;
  void survey();
  Register convert(Register Number, LLT Ty);

  /// What an address, a divisor, a bound or the end of a loop depends on.
  DenseSet<Register> Pinned;
  bool BranchesMatter = false;
};

inline TypeRule ruleOf(const MachineInstr &MI) {
  return operationOf(MI.getOpcode()).Rule;
}

/// The place of \p Use among the operands that are no results.
inline unsigned positionOf(const MachineOperand &Use) {
  return Use.getOperandNo() - Use.getParent()->getNumExplicitDefs();
}

/// The edits. See docs/internals/mutators.md.
namespace miredit {
// MIRDetailEdits.cpp
bool constant(MIRSpecimen &S);
bool opcode(MIRSpecimen &S);
bool operand(MIRSpecimen &S);
bool flag(MIRSpecimen &S);
// MIRNearEdits.cpp
bool neighbour(MIRSpecimen &S);
bool lane(MIRSpecimen &S);
bool sibling(MIRSpecimen &S);
bool predicate(MIRSpecimen &S);
bool swap(MIRSpecimen &S);
bool secondUse(MIRSpecimen &S);
bool access(MIRSpecimen &S);
// MIRTypeEdits.cpp
bool type(MIRSpecimen &S);
bool addressSpace(MIRSpecimen &S);
// MIRStructureEdits.cpp
bool insert(MIRSpecimen &S);
/// An insert that is likely to make \p Word, unless that is empty.
bool insertWord(MIRSpecimen &S, StringRef Word);
bool splice(MIRSpecimen &S);
bool erase(MIRSpecimen &S);
} // namespace miredit

} // namespace iselfuzz
