#include "target/edit/IREdits.h"

#include "support/compat/IR.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace iselfuzz {

void replaceInstruction(Instruction &I, Value *Other) {
  I.replaceAllUsesWith(Other);
  I.eraseFromParent();
}

void branchOnlyTo(Instruction &Branch, BasicBlock *Taken) {
  bool KeptEdge = false;
  for (BasicBlock *Next : successors(&Branch))
    if (Next != Taken || std::exchange(KeptEdge, true))
      Next->removePredecessor(Branch.getParent(), /*KeepOneInputPHIs=*/true);
  Function &F = *Branch.getFunction();
  IRBuilder<>(&Branch).CreateBr(Taken);
  Branch.eraseFromParent();
  EliminateUnreachableBlocks(F);
}

void eraseUnused(Module &M, function_ref<bool(Value &)> Spared) {
  for (bool Erased = true; std::exchange(Erased, false);) {
    for (Function &F : M)
      for (BasicBlock &Block : reverse(F))
        for (Instruction &I : make_early_inc_range(reverse(Block)))
          if (isInstructionTriviallyDead(&I) && !Spared(I)) {
            I.eraseFromParent();
            Erased = true;
          }
    for (GlobalValue *Global :
         to_vector(make_pointer_range(M.global_values()))) {
      Global->removeDeadConstantUsers();
      if (Global->use_empty() && !Spared(*Global)) {
        Global->eraseFromParent();
        Erased = true;
      }
    }
  }
}

Function *replaceFunction(Function &Old, Type *Result,
                          ArrayRef<Value *> Parameters) {
  SmallVector<Type *, 16> Types;
  SmallVector<AttributeSet, 16> Sets;
  for (Value *Parameter : Parameters) {
    const auto &Before = *cast<Argument>(Parameter);
    Types.push_back(Before.getType());
    Sets.push_back(Before.getParent()
                       ? attributesFitFor(Types.back(), attributesOf(Before))
                       : AttributeSet());
  }
  Function *New =
      Function::Create(FunctionType::get(Result, Types, Old.isVarArg()),
                       Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  AttributeList Had = Old.getAttributes();
  New->setAttributes(
      AttributeList::get(Old.getContext(), Had.getFnAttrs(),
                         attributesFitFor(Result, Had.getRetAttrs()), Sets));
  New->takeName(&Old);
  New->splice(New->end(), &Old);
  for (auto [Before, After] : zip_equal(Parameters, New->args())) {
    Before->replaceAllUsesWith(&After);
    After.takeName(Before);
  }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return New;
}

Function &defineStub(Module &M, StringRef Name, FunctionType *Signature) {
  Function *Stub =
      Function::Create(Signature, Function::ExternalLinkage, "", M);
  if (Function *Old = M.getFunction(Name)) {
    Stub->addFnAttrs(
        AttrBuilder(M.getContext(), Old->getAttributes().getFnAttrs()));
    Old->replaceAllUsesWith(Stub);
    Old->eraseFromParent();
  }
  Stub->setName(Name);
  Type *Result = Signature->getReturnType();
  IRBuilder<>(BasicBlock::Create(M.getContext(), "", Stub))
      .CreateRet(Result->isVoidTy() ? nullptr : Constant::getNullValue(Result));
  return *Stub;
}

} // namespace iselfuzz
