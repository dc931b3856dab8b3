#include "support/compat/IR.h"

#include "llvm/IR/AttributeMask.h"

namespace iselfuzz {

#if LLVM_VERSION_MAJOR >= 22

AttributeSet attributesFitFor(Type *Ty, AttributeSet Set) {
  return Set.removeAttributes(Ty->getContext(),
                              AttributeFuncs::typeIncompatible(Ty, Set));
}

ModRefInfo effectsAfterCall(AttributeSet Set, bool IsResult) {
  CaptureComponents Captured = Set.getCaptureInfo().getOtherComponents();
  if (IsResult)
    Captured |= Set.getCaptureInfo().getRetComponents();
  return capturesFullProvenance(Captured)  ? ModRefInfo::ModRef
         : capturesAnyProvenance(Captured) ? ModRefInfo::Ref
                                           : ModRefInfo::NoModRef;
}

bool isDeadOnReturn(AttributeSet Set) {
  return Set.hasAttribute(Attribute::DeadOnReturn);
}

bool hasSameSignFlag(const Value &V) {
  return isa<ICmpInst>(V) && cast<ICmpInst>(V).hasSameSign();
}

void setSameSignFlag(ICmpInst &Compare, bool On) { Compare.setSameSign(On); }

CallInst *createExpandLoad(IRBuilderBase &B, Value *Pointer, Align Alignment,
                           Value *Mask, Value *PassThrough) {
  return B.CreateMaskedExpandLoad(PassThrough->getType(), Pointer, Alignment,
                                  Mask, PassThrough);
}

CallInst *createCompressStore(IRBuilderBase &B, Value *Data, Value *Pointer,
                              Align Alignment, Value *Mask) {
  return B.CreateMaskedCompressStore(Data, Pointer, Alignment, Mask);
}

#else

AttributeSet attributesFitFor(Type *Ty, AttributeSet Set) {
  AttributeMask Unfit = AttributeFuncs::typeIncompatible(Ty);
  if (Attribute Range = Set.getAttribute(Attribute::Range);
      Range.isValid() &&
      Range.getRange().getBitWidth() != Ty->getScalarSizeInBits())
    Unfit.addAttribute(Attribute::Range);
  return Set.removeAttributes(Ty->getContext(), Unfit);
}

ModRefInfo effectsAfterCall(AttributeSet Set, bool) {
  return Set.hasAttribute(Attribute::NoCapture) ? ModRefInfo::NoModRef
                                                : ModRefInfo::ModRef;
}

bool isDeadOnReturn(AttributeSet) { return false; }

bool hasSameSignFlag(const Value &) { return false; }

void setSameSignFlag(ICmpInst &, bool) {}

static CallInst *withAlignment(CallInst *Call, unsigned Argument,
                               Align Alignment) {
  Call->addParamAttr(
      Argument, Attribute::getWithAlignment(Call->getContext(), Alignment));
  return Call;
}

CallInst *createExpandLoad(IRBuilderBase &B, Value *Pointer, Align Alignment,
                           Value *Mask, Value *PassThrough) {
  return withAlignment(B.CreateMaskedExpandLoad(PassThrough->getType(), Pointer,
                                                Mask, PassThrough),
                       0, Alignment);
}

CallInst *createCompressStore(IRBuilderBase &B, Value *Data, Value *Pointer,
                              Align Alignment, Value *Mask) {
  return withAlignment(B.CreateMaskedCompressStore(Data, Pointer, Mask), 1,
                       Alignment);
}

#endif

} // namespace iselfuzz
