// Edits of IR that the reducer, the mutators and the generators share.

#pragma once

#include "support/LLVM.h"

#include "llvm/IR/Function.h"

namespace iselfuzz {

/// Makes the users of \p I use \p Other, and erases \p I.
void replaceInstruction(Instruction &I, Value *Other);

/// Replaces \p Branch by a jump to \p Taken, one of its successors, and erases
/// the blocks that can no longer be reached.
void branchOnlyTo(Instruction &Branch, BasicBlock *Taken);

/// Erases the instructions and globals of \p M that nothing needs, but for
/// those that are \p Spared.
void eraseUnused(Module &M, function_ref<bool(Value &)> Spared);

/// Moves the body of \p Old to a function that takes its place. Its parameters
/// replace \p Parameters: arguments of \p Old, or of no function. Attributes
/// are kept where they fit the new types. Returns are left as they are.
Function *replaceFunction(Function &Old, Type *Result,
                          ArrayRef<Value *> Parameters);

/// Defines the function \p Name, in place of any that \p M has, with a body
/// that promises nothing. A machine function needs such a definition.
Function &defineStub(Module &M, StringRef Name, FunctionType *Signature);

/// For a function and for a call alike.
template <typename Holder>
void eraseAttributesIf(Holder &Of, function_ref<bool(Attribute)> IsDoomed) {
  AttributeList All = Of.getAttributes();
  for (unsigned Index : All.indexes())
    for (Attribute Each : All.getAttributes(Index)) {
      if (!IsDoomed(Each))
        continue;
      if (Each.isStringAttribute())
        Of.removeAttributeAtIndex(Index, Each.getKindAsString());
      else
        Of.removeAttributeAtIndex(Index, Each.getKindAsEnum());
    }
}

} // namespace iselfuzz
