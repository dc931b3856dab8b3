// What differs between versions in the interface to IR.

#pragma once

#include "support/LLVM.h"
#include "support/compat/Opcodes.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ModRef.h"

#if LLVM_VERSION_MAJOR < 20
namespace llvm::Intrinsic {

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

#if LLVM_VERSION_MAJOR >= 20

/// \p Set without what a value of type \p Ty cannot have.
inline AttributeSet attributesFitFor(Type *Ty, AttributeSet Set) {
  return Set.removeAttributes(Ty->getContext(),
                              AttributeFuncs::typeIncompatible(Ty, Set));
}

inline bool hasSameSignFlag(const Value &V) {
  return isa<ICmpInst>(V) && cast<ICmpInst>(V).hasSameSign();
}

inline void setSameSignFlag(ICmpInst &Compare, bool On) {
  Compare.setSameSign(On);
}

inline CallInst *createExpandLoad(IRBuilderBase &B, Value *Pointer,
                                  Align Alignment, Value *Mask,
                                  Value *PassThrough) {
  return B.CreateMaskedExpandLoad(PassThrough->getType(), Pointer, Alignment,
                                  Mask, PassThrough);
}

inline CallInst *createCompressStore(IRBuilderBase &B, Value *Data,
                                     Value *Pointer, Align Alignment,
                                     Value *Mask) {
  return B.CreateMaskedCompressStore(Data, Pointer, Alignment, Mask);
}

#else

inline AttributeSet attributesFitFor(Type *Ty, AttributeSet Set) {
  AttributeMask Unfit = AttributeFuncs::typeIncompatible(Ty);
  if (Attribute Range = Set.getAttribute(Attribute::Range);
      Range.isValid() &&
      Range.getRange().getBitWidth() != Ty->getScalarSizeInBits())
    Unfit.addAttribute(Attribute::Range);
  return Set.removeAttributes(Ty->getContext(), Unfit);
}

inline bool hasSameSignFlag(const Value &) { return false; }

/// This LLVM lacks the flag.
inline void setSameSignFlag(ICmpInst &, bool) {}

inline CallInst *withAlignment(CallInst *Call, unsigned Argument,
                               Align Alignment) {
  Call->addParamAttr(
      Argument, Attribute::getWithAlignment(Call->getContext(), Alignment));
  return Call;
}

inline CallInst *createExpandLoad(IRBuilderBase &B, Value *Pointer,
                                  Align Alignment, Value *Mask,
                                  Value *PassThrough) {
  return withAlignment(B.CreateMaskedExpandLoad(PassThrough->getType(), Pointer,
                                                Mask, PassThrough),
                       0, Alignment);
}

inline CallInst *createCompressStore(IRBuilderBase &B, Value *Data,
                                     Value *Pointer, Align Alignment,
                                     Value *Mask) {
  return withAlignment(B.CreateMaskedCompressStore(Data, Pointer, Mask), 1,
                       Alignment);
}

#endif

#if LLVM_VERSION_MAJOR >= 21

/// What \p Set lets a copy of a pointer argument do once the call has returned.
inline ModRefInfo effectsAfterCall(AttributeSet Set, bool IsResult) {
  CaptureComponents Captured = Set.getCaptureInfo().getOtherComponents();
  if (IsResult)
    Captured |= Set.getCaptureInfo().getRetComponents();
  return capturesFullProvenance(Captured)  ? ModRefInfo::ModRef
         : capturesAnyProvenance(Captured) ? ModRefInfo::Ref
                                           : ModRefInfo::NoModRef;
}

inline bool isDeadOnReturn(AttributeSet Set) {
  return Set.hasAttribute(Attribute::DeadOnReturn);
}

#else

inline ModRefInfo effectsAfterCall(AttributeSet Set, bool) {
  return Set.hasAttribute(Attribute::NoCapture) ? ModRefInfo::NoModRef
                                                : ModRefInfo::ModRef;
}

inline bool isDeadOnReturn(AttributeSet) { return false; }

#endif

/// Whether \p I is a `br`, with a condition or without.
inline bool isBranch(const Instruction &I) {
  return I.getOpcode() == JumpOpcode || I.getOpcode() == BranchOpcode;
}

} // namespace iselfuzz
