// What differs between LLVM 19 and 22 in the interface to IR.

#pragma once

#include "support/LLVM.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"

#if LLVM_VERSION_MAJOR < 22
namespace llvm::Intrinsic {

/// Numbers that no call has, so that tables of meanings need no second version.
inline constexpr ID atan2 = num_intrinsics, clmul = atan2 + 1,
                    fake_use = atan2 + 2, maximumnum = atan2 + 3,
                    minimumnum = atan2 + 4, modf = atan2 + 5,
                    sincos = atan2 + 6;
inline constexpr ID stepvector = experimental_stepvector;

inline ID lookupIntrinsicID(StringRef Name) {
  return Function::lookupIntrinsicID(Name);
}

inline Function *getOrInsertDeclaration(Module *M, ID Which,
                                        ArrayRef<Type *> Overloads = {}) {
  return getDeclaration(M, Which, Overloads);
}

} // namespace llvm::Intrinsic
#endif

namespace iselfuzz {

template <typename ModuleTy> auto definedFunctions(ModuleTy &M) {
  return make_filter_range(
      M, [](const Function &F) { return !F.isDeclaration(); });
}

inline AttributeSet attributesOf(const Argument &Parameter) {
  return Parameter.getParent()->getAttributes().getParamAttrs(
      Parameter.getArgNo());
}

/// \p Set without what a value of type \p Ty cannot have.
AttributeSet attributesFitFor(Type *Ty, AttributeSet Set);

/// What \p Set lets a copy of a pointer argument do once the call has returned.
ModRefInfo effectsAfterCall(AttributeSet Set, bool IsResult);

bool isDeadOnReturn(AttributeSet Set);

bool hasSameSignFlag(const Value &V);

/// Does nothing if LLVM lacks the flag.
void setSameSignFlag(ICmpInst &Compare, bool On);

CallInst *createExpandLoad(IRBuilderBase &B, Value *Pointer, Align Alignment,
                           Value *Mask, Value *PassThrough);
CallInst *createCompressStore(IRBuilderBase &B, Value *Data, Value *Pointer,
                              Align Alignment, Value *Mask);

} // namespace iselfuzz
