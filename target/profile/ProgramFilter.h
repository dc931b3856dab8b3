// Which types and operations a profile lets programs hold. See
// docs/reference/profiles.md.

#pragma once

#include "target/profile/TargetSpec.h"
#include "target/profile/Vocabulary.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGenTypes/LowLevelType.h"

namespace llvm {
class MachineFunction;
class Module;
} // namespace llvm

namespace iselfuzz {

class ProgramFilter {
public:
  /// Has everything.
  ProgramFilter() = default;
  explicit ProgramFilter(const ProgramLimits &Limits);

  /// Fails unless \p Word may stand in `only`, or else in `leave-out`.
  static Error checkWord(StringRef Word, bool InOnly);

  bool hasEverything() const { return !IsLimited; }
  /// 0 for no limit.
  unsigned maxParameters() const { return MaxParameters; }

  /// False if all that goes by \p Word, which is known, is plainly left out.
  bool mayHold(StringRef Word) const;

  bool hasInteger(unsigned Width) const;
  bool hasFloats() const;
  bool hasVectors() const;
  bool has(Type *Ty) const;
  /// As an integer or a pointer.
  bool has(LLT Ty) const;
  bool hasInAnyForm(LLT Ty) const { return has(Ty) || hasAsFloat(Ty); }
  /// The types that `only` names one by one.
  SmallVector<Type *> namedTypes(LLVMContext &Context) const;

  bool hasOperation(IROpcode Opcode) const;
  bool hasOpcode(unsigned GenericOpcode) const;
  /// For a family that a profile has a word for, where no opcode tells.
  bool hasFamily(Family::Set Members) const;
  /// The generic \p Opcode, where \p Main is the type of its first operand, or
  /// else of its result, and \p Other is its second type, if any.
  bool has(unsigned Opcode, LLT Main, LLT Other) const;

  /// Each gives the first thing in its argument that is left out, or "".
  std::string excess(const Instruction &I) const;
  std::string excess(const Module &M) const;
  std::string excess(const MachineFunction &MF) const;

private:
  using Names = vocabulary::Names;

  /// The types, or the operations.
  struct Choice {
    StringSet<> LeftOut, Only;
    /// What \p IsImplied glues the rest together, so `only` need not name it.
    bool has(const Names &Thing, bool IsImplied = false) const;
  };

  bool has(const Names &Lane, unsigned Lanes) const;
  bool hasAsFloat(LLT Ty) const;
  bool isTooWide(unsigned Width) const {
    return MaxIntegerWidth && Width > MaxIntegerWidth;
  }

  Choice Types, Operations;
  /// Types.Only, in the profile's order.
  std::vector<std::string> NamedTypes;
  unsigned MaxIntegerWidth = 0, MaxParameters = 0;
  bool IsLimited = false;
};

} // namespace iselfuzz
