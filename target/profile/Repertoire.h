// Which types and operations a profile lets programs hold. See docs/targets.md.

#pragma once

#include "target/profile/TargetSpec.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGenTypes/LowLevelType.h"

namespace llvm {
class Instruction;
class LLVMContext;
class MachineFunction;
class Module;
class Type;
} // namespace llvm

namespace iselfuzz {

class Repertoire {
public:
  /// Has everything.
  Repertoire() = default;
  explicit Repertoire(const ProgramLimits &Limits);

  /// Fails unless \p Word may stand in `only`, or else in `leave-out`.
  static Error checkWord(StringRef Word, bool InOnly);

  bool hasEverything() const { return !IsLimited; }
  /// 0 for no limit.
  unsigned maxParameters() const { return MaxParameters; }

  bool hasInteger(unsigned Width) const;
  bool hasFloats() const;
  bool hasVectors() const;
  bool has(Type *Ty) const;
  /// As an integer or a pointer.
  bool has(LLT Ty) const;
  bool hasInAnyForm(LLT Ty) const { return has(Ty) || hasAsFloat(Ty); }
  /// The types that `only` names one by one.
  SmallVector<Type *> namedTypes(LLVMContext &Context) const;

  /// \p Name is an IR opcode, an intrinsic, a generic opcode, "globals" or
  /// "dynamic-alloca".
  bool hasOperation(StringRef Name) const;
  /// The generic \p Opcode, where \p Main is the type of its first operand, or
  /// else of its result, and \p Other is its second type, if any.
  bool has(StringRef Opcode, LLT Main, LLT Other) const;

  /// Each gives the first thing in its argument that is left out, or "".
  std::string excess(const Instruction &I) const;
  std::string excess(const Module &M) const;
  std::string excess(const MachineFunction &MF) const;

private:
  /// The words for one thing, its own name first.
  using Names = SmallVector<std::string, 4>;

  /// The types, or the operations.
  struct Choice {
    StringSet<> LeftOut, Only;
    bool has(const Names &Thing) const;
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
