#include "fuzzers/shapes/Excerpts.h"

#include "fuzzers/ir/IRGenerator.h"
#include "fuzzers/mutate/Mutator.h"
#include "target/ir/IRText.h"
#include "target/patterns/Trials.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz {

/// Whether \p I means the same in another function.
static bool canBeCut(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return isa<IntrinsicInst>(Call) && Call->doesNotAccessMemory();
  return !I.isTerminator() && !isa<PHINode, AllocaInst>(I) &&
         (!I.mayHaveSideEffects() || isa<StoreInst>(I));
}

/// \p Root, and what computes it up to \p Depth instructions back.
static SmallVector<Instruction *> treeUnder(Instruction &Root, unsigned Depth) {
  SmallSetVector<Instruction *, 8> Tree;
  Tree.insert(&Root);
  for (size_t Done = 0; Depth-- > 0;)
    for (size_t End = Tree.size(); Done < End; ++Done)
      for (Value *Operand : Tree[Done]->operand_values())
        if (auto *I = dyn_cast<Instruction>(Operand);
            I && I->getParent() == Root.getParent() && canBeCut(*I))
          Tree.insert(I);
  SmallVector<Instruction *> InOrder(Tree.getArrayRef());
  sort(InOrder, std::mem_fn(&Instruction::comesBefore));
  return InOrder;
}

/// A module whose function does only \p Tree. All else becomes a parameter.
static std::string printExcerpt(ArrayRef<Instruction *> Tree) {
  const Function &Whole = *Tree.back()->getFunction();
  SmallSetVector<Value *, 8> Inputs;
  for (Instruction *I : Tree)
    for (Use &Operand :
         isa<CallInst>(I) ? cast<CallInst>(I)->args() : I->operands())
      if (!is_contained(Tree, Operand.get()) &&
          !isa<ConstantData, ConstantVector, MetadataAsValue>(Operand))
        Inputs.insert(Operand);
  Module M("", Whole.getContext());
  M.setDataLayout(Whole.getDataLayout());
  Function *F = Function::Create(
      FunctionType::get(Tree.back()->getType(),
                        map_to_vector(Inputs, std::mem_fn(&Value::getType)),
                        /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, "f", M);
  F->addFnAttrs(
      AttrBuilder(M.getContext(), Whole.getAttributes().getFnAttrs()));
  DenseMap<Value *, Value *> Copies;
  for (auto [Input, Parameter] : zip_equal(Inputs, F->args()))
    Copies[Input] = &Parameter;
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", F));
  for (Instruction *I : Tree) {
    Instruction *Copy = B.Insert(I->clone());
    Copy->dropUnknownNonDebugMetadata();
    for (Use &Operand : Copy->operands())
      if (Value *Own = Copies.lookup(Operand))
        Operand = Own;
    if (auto *Call = dyn_cast<CallInst>(Copy))
      Call->setCalledFunction(M.getOrInsertFunction(
          Call->getCalledFunction()->getName(), Call->getFunctionType()));
    Copies[I] = Copy;
  }
  F->getReturnType()->isVoidTy() ? B.CreateRetVoid()
                                 : B.CreateRet(Copies[Tree.back()]);
  return printCompactly(M);
}

/// The shallow ones first.
static Expected<std::vector<std::string>>
excerptsInWorker(const std::pair<std::string, TargetSpec> &Request) {
  constexpr size_t MaxDepth = 3, MaxExcerpts = 48;
  LLVMContext Context;
  auto M = parseIR(Request.first, "", Context, &Request.second);
  if (!M)
    return M.takeError();
  std::vector<std::string> Excerpts;
  StringSet<> Seen;
  for (unsigned Depth : seq_inclusive<unsigned>(1, MaxDepth))
    for (Instruction &Root : instructions((*M)->getFunction("f")))
      if (canBeCut(Root) && !Root.getType()->isPtrOrPtrVectorTy() &&
          Excerpts.size() < MaxExcerpts)
        if (auto Tree = treeUnder(Root, Depth); Tree.size() < MaxShapeSize)
          if (std::string Text = printExcerpt(Tree); Seen.insert(Text).second)
            Excerpts.push_back(std::move(Text));
  return Excerpts;
}
static const Job ExcerptsJob("excerpts", excerptsInWorker);

Expected<std::vector<Program>>
cutShapes(const ShapeSource &Source, const TargetSpec &Target, Worker &Host) {
  auto Excerpts =
      Host.run(ExcerptsJob, {Source.Case->Text, Target}, /*CpuSeconds=*/5);
  if (!Excerpts)
    return Excerpts.takeError();
  auto Made = tryModules(*Excerpts, FeatureKind::Rewrite, Target, Host);
  if (!Made)
    return Made.takeError();
  std::vector<Program> Shapes;
  Coverage Left = Source.Wanted;
  for (auto [Text, Rewrites] : zip_equal(*Excerpts, *Made)) {
    auto IsMade = [&](Feature Each) {
      return Rewrites && binary_search(*Rewrites, Each);
    };
    if (none_of(Left, IsMade))
      continue;
    // The profile may rule out what has become a parameter.
    if (auto Shape =
            expectedToOptional(adoptCase({CaseKind::IR, Text}, Target, Host))) {
      Shapes.push_back(std::move(*Shape));
      erase_if(Left, IsMade);
    }
  }
  return Shapes;
}

} // namespace iselfuzz
