// An IR case while it is mutated, and what its edits have in common.

#pragma once

#include "fuzzers/ir/Draft.h"
#include "fuzzers/mutate/Task.h"

namespace iselfuzz {

class IRSpecimen {
public:
  /// \p Donor, which may be null, lives in the context of \p M.
  IRSpecimen(Module &M, Function *Donor, const MutationTask &Task, Random &Rng);

  unsigned size() const { return F->getInstructionCount(); }

  /// Runs \p Change with the generator's tools at hand. Then gives the function
  /// the parameters that it asked for, and sweeps.
  bool draft(function_ref<bool(irgen::Draft &)> Change);

  /// One of the instructions that are \p Wanted, or null. None has a
  /// constant expression, which the generator's tools do not know.
  Instruction *pickInstruction(function_ref<bool(Instruction &)> Wanted);
  /// An operand that may be any number of its type, or null. It has the type
  /// \p Preferred if it can.
  Use *pickOperand(Type *Preferred = nullptr);

  /// Rebuilds the function with the types that its parameters have now, and
  /// with this result. Drops the attributes that no longer fit.
  void changeSignature(Type *Result, bool DropsUnused = false);

  Module &M;
  Function *F;
  Function *Donor;
  const TargetSemantics &Semantics;
  ArrayRef<int64_t> Constants;
  Random &Rng;
  IRKnobs Knobs;
  /// Set by an edit whose mistakes the verifier might not see.
  bool NeedsReparsing = false;
};

/// Whether any value of its type may take the place of \p Operand, and is as
/// likely to be defined there.
bool isFreeOperand(const Use &Operand);

/// \p Number as a number of type \p Ty that depends on it.
Value *coerce(irgen::Draft &D, Value *Number, Type *Ty);

/// The edits. See docs/internals/mutators.md.
namespace iredit {
// IRDetailEdits.cpp
bool constant(IRSpecimen &S);
bool opcode(IRSpecimen &S);
bool operand(IRSpecimen &S);
bool flag(IRSpecimen &S);
// IRNearEdits.cpp
bool neighbour(IRSpecimen &S);
bool lane(IRSpecimen &S);
bool sibling(IRSpecimen &S);
bool predicate(IRSpecimen &S);
bool oneFlag(IRSpecimen &S);
bool swap(IRSpecimen &S);
bool secondUse(IRSpecimen &S);
bool access(IRSpecimen &S);
// IRContextEdits.cpp
bool user(IRSpecimen &S);
bool slot(IRSpecimen &S);
// IRTypeEdits.cpp
bool type(IRSpecimen &S);
bool nextType(IRSpecimen &S);
bool addressSpace(IRSpecimen &S);
// IRStructureEdits.cpp
bool insert(IRSpecimen &S);
/// An insert that is likely to make \p Wanted, which has steps forOneBlock.
bool insertWord(IRSpecimen &S, const FocusWord &Wanted);
bool replace(IRSpecimen &S);
bool splice(IRSpecimen &S);
bool erase(IRSpecimen &S);
bool splitBlock(IRSpecimen &S);
} // namespace iredit

} // namespace iselfuzz
