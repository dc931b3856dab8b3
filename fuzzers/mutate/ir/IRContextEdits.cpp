// Edits for the mutants of a test that leave its pattern as it is, and change
// what is around it.

#include "fuzzers/mutate/Neighbours.h"
#include "fuzzers/mutate/ir/IRSpecimen.h"

#include "llvm/IR/Instructions.h"

namespace iselfuzz::iredit {

using namespace irgen;

/// What a backend folds into the instruction that gives \p Result, since it
/// thinks it knows that instruction's upper bits or flags.
static Value *foldableUserOf(Draft &D, Value *Result) {
  Type *Ty = Result->getType();
  Value *Zero = Constant::getNullValue(Ty);
  unsigned Width = Ty->getScalarSizeInBits();
  if (Ty->isFPOrFPVectorTy())
    return D.Rng.chance(0.5) ? D.B.CreateFNeg(Result)
                             : D.B.CreateFCmpOLT(Result, Zero);
  if (Width < 64 && D.Rng.chance(0.6)) {
    unsigned Wider = D.Rng.chance(0.6) ? 64 : std::max(8U, bit_ceil(Width + 1));
    return D.B.CreateIntCast(Result, Ty->getWithNewBitWidth(Wider),
                             /*isSigned=*/D.Rng.chance(0.5));
  }
  if (D.Rng.chance(0.6))
    return D.B.CreateICmp(D.Rng.pick({CmpInst::ICMP_EQ, CmpInst::ICMP_NE,
                                      CmpInst::ICMP_SLT, CmpInst::ICMP_SGT}),
                          Result, Zero);
  return D.B.CreateLShr(Result, D.Rng.pick({Width / 2, Width - 1}));
}

bool user(IRSpecimen &S) {
  Instruction *Sink = S.pickInstruction([](Instruction &I) {
    auto *Result = isa<ReturnInst, StoreInst>(I) && I.getNumOperands()
                       ? dyn_cast<Instruction>(I.getOperand(0))
                       : nullptr;
    return Result && Numbers.admits(Result->getType()) &&
           !(isa<CallInst>(Result) && cast<CallInst>(Result)->isTailCall());
  });
  if (!Sink)
    return false;
  // The result keeps its one use, which many folds ask for.
  bool IsReturned = isa<ReturnInst>(Sink) && count_if(*S.F, [](BasicBlock &B) {
                                               return isa<ReturnInst>(B.back());
                                             }) == 1;
  Type *NewType = nullptr;
  if (!(IsReturned || S.Knobs.UsesMemory) || !S.draft([&](Draft &D) {
        D.B.SetInsertPoint(Sink);
        Value *New = foldableUserOf(D, Sink->getOperand(0));
        NewType = New->getType();
        if (IsReturned)
          Sink->setOperand(0, New);
        else
          D.observe(New);
        return true;
      }))
    return false;
  if (IsReturned)
    S.changeSignature(NewType);
  return true;
}

bool slot(IRSpecimen &S) {
  auto *Slot = cast_or_null<AllocaInst>(S.pickInstruction([](Instruction &I) {
    auto *Each = dyn_cast<AllocaInst>(&I);
    return Each && Each->isStaticAlloca() && !Each->isArrayAllocation() &&
           !Each->getAllocatedType()->isScalableTy();
  }));
  if (!Slot)
    return false;
  if (S.Rng.chance(0.15)) {
    Slot->setAlignment(Align(std::min<uint64_t>(
        Slot->getAlign().value() << S.Rng.between(1, 4), 4096)));
    return true;
  }
  uint64_t Bytes =
      S.M.getDataLayout().getTypeAllocSize(Slot->getAllocatedType());
  Slot->setAllocatedType(ArrayType::get(Type::getInt8Ty(S.M.getContext()),
                                        largerSize(Bytes, S.Rng)));
  return true;
}

} // namespace iselfuzz::iredit
