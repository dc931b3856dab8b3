// A MIR case while a worker edits it, with its failing input kept in step.
//
// Where it can be, the calling convention is taken off the function first. An
// edit is then free to change its parameters and results, and finish() has the
// target lower the new signature.

#pragma once

#include "target/edit/MIREdits.h"

namespace iselfuzz {

/// As much of a FailingCase as an edit of MIR needs.
struct MIRSource {
  TargetSpec Target;
  std::string Text;
  /// Only a miscompile has one.
  std::optional<std::string> Input;
};

struct EditedMIR {
  /// Empty if the edits have left no valid function.
  std::string Text;
  /// Set if the failing input has changed.
  std::optional<std::string> Input;
};

class MIRCase {
  const MIRSource &Source;
  EditableMIR Code;

public:
  /// \p Code is what \p Source parses to. \p Source must outlive the case.
  MIRCase(const MIRSource &Source, EditableMIR Code);

  /// Sweeps away what the edits left unused, and puts the convention back.
  EditedMIR finish();

  /// The opcodes that stand for the convention while it is off: one instruction
  /// for each parameter, and one that uses all results.
  static constexpr unsigned Parameter = TargetOpcode::IMPLICIT_DEF,
                            Return = TargetOpcode::PATCHABLE_RET;

  /// Whether the convention is off.
  bool isOpen() const { return Open; }
  /// Whether \p MI computes registers that could be parameters instead.
  bool canCut(const MachineInstr &MI) const;
  /// Replaces \p MI by parameters, which have the values that it gave.
  void cut(MachineInstr &MI);
  /// The same with constants, or with ones if there is no failing input.
  void makeConstant(MachineInstr &MI);
  /// Ends \p Block with a Return of \p Results.
  void addReturn(MachineBasicBlock &Block, ArrayRef<Register> Results);

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  MachineIRBuilder B;

  /// The instructions that compute, and all of them, but for the convention's
  /// copies and loads: at the start, and after finish(). An edit that makes
  /// this larger leads away from the end.
  std::pair<unsigned, unsigned> OldWeight, NewWeight;

private:
  bool takeOffConvention();
  std::optional<EditableMIR> withConvention(EditedMIR &Edited);

  bool Open = false;
};

/// Whether \p MI loads an argument from the stack, or gives the address of one.
bool readsStackArgument(const MachineInstr &MI);

} // namespace iselfuzz
