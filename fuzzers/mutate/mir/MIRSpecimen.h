// A MIR case while it is mutated, and what its edits have in common.
//
// Edits leave the calling convention, the addresses and the blocks alone, since
// memory operands and block lists make promises about them that nothing checks.

#pragma once

#include "fuzzers/mir/Rules.h"
#include "triage/reduce/mir/MIRText.h"

#include "llvm/ADT/StringSet.h"

namespace iselfuzz {

class MIRSpecimen {
public:
  /// \p Donor may be null.
  MIRSpecimen(MIRText Text, const MIRSpecimen *Donor, MIRTarget &Target,
              unsigned LLVMVersion, Random &Rng);

  /// An instruction, or one of its operands.
  struct Site {
    unsigned Block = 0, Index = 0, Operand = 0;
  };
  MIRInstruction &at(Site Where) {
    return Text.Blocks[Where.Block].Instructions[Where.Index];
  }

  /// Leaves out what only moves bits, of which one operation may need dozens.
  unsigned size() const;

  /// The type of \p Name if it is a register of integers or reals, with neither
  /// class nor bank. Else invalid.
  LLT numberType(StringRef Name) const;
  LLT typeOf(StringRef Name) const { return Types.lookup(Name); }
  const MIRInstruction *definitionOf(StringRef Name) const;

  /// Whether \p MI computes numbers, and any others would do.
  bool mayChange(const MIRInstruction &MI) const;
  /// Whether any number of its type may be that operand of \p MI.
  bool isFree(const MIRInstruction &MI, unsigned Operand) const;

  std::optional<Site>
  pickInstruction(function_ref<bool(const MIRInstruction &)> Wanted);
  std::optional<Site>
  pickOperand(function_ref<bool(const MIRInstruction &, unsigned)> Wanted);
  /// Of type \p Preferred if it can be.
  std::optional<Site> pickFreeOperand(LLT Preferred = LLT());
  /// The numbers that are known before \p Where.
  std::vector<std::string> numbersBefore(Site Where) const;

  // These add instructions before Where, which stays with its own.

  MIRResult newRegister(LLT Ty);
  void add(Site &Where, MIRInstruction MI);
  std::string add(Site &Where, StringRef Opcode, LLT Ty,
                  std::vector<std::string> Operands);
  /// \p Lane, a scalar, in every lane of \p Ty.
  std::string splat(Site &Where, LLT Ty, const std::string &Lane);
  std::string constant(Site &Where, LLT Ty, const APInt &Lane);
  /// \p Number as a number of type \p Ty that depends on it.
  std::string coerce(Site &Where, std::string Number, LLT Ty);

  /// Ends an edit: sweeps, and surveys the function anew. Returns true.
  bool commit();

  MIRText Text;
  const MIRSpecimen *Donor;
  MIRTarget &Target;
  const unsigned LLVMVersion;
  Random &Rng;

private:
  bool isConstrained(const MIRInstruction &MI, unsigned Operand) const;
  bool isPinned(const MIRInstruction &MI) const;
  void survey();
  std::string convert(Site &Where, std::string Number, LLT Ty);

  StringMap<LLT> Types;
  /// What an address, a divisor, a bound or the end of a loop depends on.
  StringSet<> Pinned;
  bool BranchesMatter = false;
};

/// The rule of the generator for \p MI.
TypeRule ruleOf(const MIRInstruction &MI);

/// The edits. See docs/mutators.md.
namespace miredit {
// MIRDetailEdits.cpp
bool constant(MIRSpecimen &S);
bool opcode(MIRSpecimen &S);
bool operand(MIRSpecimen &S);
bool flag(MIRSpecimen &S);
// MIRTypeEdits.cpp
bool type(MIRSpecimen &S);
bool addressSpace(MIRSpecimen &S);
// MIRStructureEdits.cpp
bool insert(MIRSpecimen &S);
bool splice(MIRSpecimen &S);
bool erase(MIRSpecimen &S);
} // namespace miredit

} // namespace iselfuzz
