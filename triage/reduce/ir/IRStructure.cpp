// Passes that cut away whole parts of an IR case.

#include "support/compat/IR.h"
#include "target/edit/IREdits.h"
#include "triage/reduce/ir/IRCase.h"
#include "triage/reduce/passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

/// Drops the roots that keep all else alive: stores, calls and the result.
void dropEffects(IRCase &Case, Picker &Pick) {
  SmallVector<Instruction *> Doomed;
  for (Instruction *I : Case.instructions())
    if (I->use_empty() && !I->isTerminator() && Pick())
      Doomed.push_back(I);
  for (Instruction *I : Doomed)
    I->eraseFromParent();
  if (!Case.Entry->getReturnType()->isVoidTy() && Pick())
    Case.returnZero(Type::getVoidTy(Case.Context));
}

void dropParameters(IRCase &Case, Picker &Pick) {
  SmallVector<Value *> Kept = Case.parameters();
  erase_if(Kept, [&](Value *Each) { return Each->use_empty() && Pick(); });
  Case.changeSignature(Case.Entry->getReturnType(), Kept);
}

void foldBranches(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions())
    if ((isBranch(*I) || isa<SwitchInst>(I)) && I->getNumSuccessors() > 1)
      for (BasicBlock *Next : successors(I))
        if (Next != I->getParent() && Pick())
          return branchOnlyTo(*I, Next);
}

void mergeBlocks(IRCase &Case, Picker &Pick) {
  for (Function &F : definedFunctions(*Case.M)) {
    if (F.size() > 1 && Pick())
      EliminateUnreachableBlocks(F);
    for (BasicBlock &Block : make_early_inc_range(F))
      if (BasicBlock *Before = Block.getSinglePredecessor();
          Before && Before->getSingleSuccessor() && Pick())
        MergeBlockIntoPredecessor(&Block);
  }
}

/// Whether ending the function at \p I would leave out at least \p Count
/// instructions after it.
static bool isFollowedBy(const Instruction &I, unsigned Count) {
  const BasicBlock &Block = *I.getParent();
  return !isa<ReturnInst>(Block.getTerminator()) ||
         std::distance(I.getIterator(), Block.end()) >= Count + 2;
}

/// The first value that is wrong needs the fewest instructions.
void returnEarly(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions())
    if (Case.canReplace(*I, InputRoute::Parameter) &&
        !isa<AllocaInst, GetElementPtrInst>(I) && isFollowedBy(*I, 1) && Pick())
      return Case.returnAfter(*I, /*WithValue=*/true);
}

/// As returnEarly, for a value that cannot be returned.
void storeEarly(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions()) {
    if (!Case.canReplace(*I, InputRoute::Load) || I->getType()->isPointerTy() ||
        !isFollowedBy(*I, 2) || !Pick())
      continue;
    uint64_t Size =
        Case.M->getDataLayout().getTypeAllocSize(Case.fixed(I->getType()));
    Argument *Place = Case.addBuffer(std::vector<uint8_t>(Size));
    IRBuilder<> B(&**I->getInsertionPointAfterDef());
    return Case.returnAfter(*B.CreateStore(I, Place), /*WithValue=*/false);
  }
}

void inlineCalls(IRCase &Case, Picker &Pick) {
  for (Instruction *I : Case.instructions()) {
    auto *Call = dyn_cast<CallInst>(I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isDeclaration() || !Callee->hasOneUse() ||
        Callee == Case.Entry || Callee == I->getFunction() || !Pick())
      continue;
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                   /*InsertLifetime=*/false);
    return;
  }
}

} // namespace iselfuzz
