#include "oracles/inputs/ProgramHints.h"

#include "oracles/interp/Hosted.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace iselfuzz {

static void noteConstant(const Constant &C, ProgramHints &Hints) {
  constexpr size_t MostConstants = 256;
  if (Hints.Integers.size() + Hints.Floats.size() >= MostConstants)
    return;
  if (const auto *Integer = dyn_cast<ConstantInt>(&C)) {
    const APInt &Bits = Integer->getValue();
    auto IsSame = [&](const APInt &Known) {
      return APInt::isSameValue(Known, Bits);
    };
    // Zero and one are tried anyway.
    if (Bits.ugt(1) && none_of(Hints.Integers, IsSame))
      Hints.Integers.push_back(Bits);
  } else if (const auto *Real = dyn_cast<ConstantFP>(&C)) {
    Hints.Floats.push_back(Real->getValue());
  } else if (isa<ConstantDataVector, ConstantVector>(C)) {
    for (unsigned I = 0; const Constant *Element = C.getAggregateElement(I);
         ++I)
      noteConstant(*Element, Hints);
  }
}

static void noteValues(const Instruction &I, ProgramHints &Hints) {
  if (I.getType()->isIntOrIntVectorTy() && !I.getType()->isIntOrIntVectorTy(1))
    Hints.Widths.insert(I.getType()->getScalarSizeInBits());
  if (const auto *Switch = dyn_cast<SwitchInst>(&I))
    for (const auto &Case : Switch->cases())
      noteConstant(*Case.getCaseValue(), Hints);
  // Their constants are places, which no input is compared with.
  if (isa<GetElementPtrInst, AllocaInst, ExtractElementInst, InsertElementInst>(
          I))
    return;
  for (const Use &Operand : I.operands())
    if (const auto *C = dyn_cast<Constant>(Operand))
      noteConstant(*C, Hints);
}

static void noteRounding(const Instruction &I, ProgramHints &Hints) {
  bool Converts = isa<SIToFPInst, UIToFPInst>(I);
  if (Converts)
    Hints.Precisions.insert(APFloat::semanticsPrecision(
        I.getType()->getScalarType()->getFltSemantics()));
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  Hints.MayRoundTwice |=
      Converts || (Call && Call->getIntrinsicID() == Intrinsic::fma);
}

/// How far \p V moves a pointer or reaches from one, leaving variables aside.
static uint64_t constantReach(const Value &V, const DataLayout &Layout) {
  if (const auto *Transfer = dyn_cast<MemIntrinsic>(&V)) {
    const auto *Length = dyn_cast<ConstantInt>(Transfer->getLength());
    return Length ? Length->getLimitedValue() : 0;
  }
  const auto *Step = dyn_cast<GEPOperator>(&V);
  if (!Step || !Step->getType()->isPointerTy())
    return 0;
  APInt Offset(Layout.getIndexTypeSizeInBits(Step->getType()), 0);
  auto TakeAsOne = [](Value &Index, APInt &Result) {
    Result = APInt(Index.getType()->getScalarSizeInBits(), 1);
    return true;
  };
  Step->accumulateConstantOffset(Layout, Offset, TakeAsOne);
  return Offset.abs().getLimitedValue();
}

static void noteAlignment(const Value &Address, Align Claimed,
                          const DataLayout &Layout, ProgramHints &Hints) {
  Placement &Strictest = Hints.Placements[getUnderlyingObject(&Address)];
  if (Claimed <= Strictest.Modulus)
    return;
  int64_t Offset = 0;
  GetPointerBaseWithConstantOffset(&Address, Offset, Layout);
  Strictest = {Claimed, offsetToAlignment(Offset, Claimed)};
}

static void noteFollowed(const Instruction &Access, ProgramHints &Hints) {
  SmallVector<const Value *, 4> Objects;
  if (const Value *Address = getLoadStorePointerOperand(&Access))
    getUnderlyingObjects(Address, Objects);
  else
    for (const Value *Operand : Access.operand_values())
      getUnderlyingObjects(Operand, Objects);
  Hints.Followed.insert(Objects.begin(), Objects.end());
}

static void noteMemory(const Instruction &I, ProgramHints &Hints) {
  if (I.mayReadOrWriteMemory()) {
    Hints.TouchesMemory = true;
    noteFollowed(I, Hints);
  }
  for (unsigned Kind : {LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct,
                        LLVMContext::MD_noalias, LLVMContext::MD_invariant_load,
                        LLVMContext::MD_invariant_group})
    Hints.ForbidsAliasing |= I.hasMetadata(Kind);
  if (const auto *Call = dyn_cast<CallBase>(&I);
      Call && !isa<IntrinsicInst>(Call))
    for (unsigned Index : seq(Call->arg_size()))
      Hints.ForbidsAliasing |= Call->paramHasAttr(Index, Attribute::NoAlias);

  const DataLayout &Layout = I.getDataLayout();
  Hints.LargestOffset = std::max(Hints.LargestOffset, constantReach(I, Layout));
  if (const Value *Address = getLoadStorePointerOperand(&I)) {
    Hints.LargestOffset =
        std::max(Hints.LargestOffset, constantReach(*Address, Layout));
    noteAlignment(*Address,
                  isa<LoadInst>(I) ? cast<LoadInst>(I).getAlign()
                                   : cast<StoreInst>(I).getAlign(),
                  Layout, Hints);
  }
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
    noteAlignment(*Fill->getRawDest(), Fill->getDestAlign().valueOrOne(),
                  Layout, Hints);
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    noteAlignment(*Copy->getRawSource(), Copy->getSourceAlign().valueOrOne(),
                  Layout, Hints);
}

ProgramHints collectHints(const Function &F) {
  ProgramHints Hints;
  SmallSetVector<const Function *, 4> Reached;
  Reached.insert(&F);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Instruction &I : instructions(Reached[Next])) {
      ++Hints.InstructionCount;
      noteValues(I, Hints);
      noteRounding(I, Hints);
      noteMemory(I, Hints);
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction())
          Reached.insert(Callee);
    }
  // Only pointers that overlap reach the scalar twin of a vectorised loop. The
  // reference checks clang's tags, except across an inlined call with restrict.
  if (isHosted(*F.getParent()))
    Hints.ForbidsAliasing =
        F.getParent()->getFunction("llvm.experimental.noalias.scope.decl");
  return Hints;
}

} // namespace iselfuzz
