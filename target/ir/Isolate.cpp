#include "target/ir/Isolate.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

/// \p Root, and the constants and globals that it can reach.
static SetVector<const Value *> reachableFrom(const Function &Root) {
  SetVector<const Value *> Reached;
  Reached.insert(&Root);
  auto AddOperands = [&](const User &Holder) {
    for (const Value *Operand : Holder.operands())
      if (isa_and_present<Constant>(Operand))
        Reached.insert(Operand);
  };
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Value *Each = Reached[Next];
    AddOperands(*cast<User>(Each));
    if (const auto *F = dyn_cast<Function>(Each))
      for (const Instruction &I : instructions(F))
        AddOperands(I);
    // From LLVM 21 on, its function is no operand.
    if (const auto *Label = dyn_cast<BlockAddress>(Each))
      Reached.insert(Label->getFunction());
    // The global that a comdat is named after must be defined with it.
    if (const auto *Global = dyn_cast<GlobalObject>(Each))
      if (const Comdat *Group = Global->getComdat())
        if (const Value *Key =
                Root.getParent()->getNamedValue(Group->getName()))
          Reached.insert(Key);
  }
  return Reached;
}

std::unique_ptr<Module> isolate(const Function &F) {
  SetVector<const Value *> Needed = reachableFrom(F);
  ValueToValueMapTy Clones;
  std::unique_ptr<Module> M =
      CloneModule(*F.getParent(), Clones, [&](const GlobalValue *Global) {
        return Needed.contains(Global);
      });
  auto *Clone = cast<Function>(Clones[&F]);
  // These two leave no symbol to call.
  if (Clone->hasPrivateLinkage() || Clone->hasAvailableExternallyLinkage())
    Clone->setLinkage(GlobalValue::ExternalLinkage);
  // Before LLVM 23, every ifunc is kept, though its resolver has lost its body.
  for (const GlobalIFunc &Chosen : F.getParent()->ifuncs())
    if (auto *Kept = dyn_cast<GlobalIFunc>(Clones[&Chosen]);
        Kept && !Needed.contains(&Chosen))
      Kept->eraseFromParent();
  SmallVector<GlobalValue *> Unused;
  for (GlobalValue &Global : M->global_values())
    if (Global.isDeclaration() && Global.use_empty())
      Unused.push_back(&Global);
  for (GlobalValue *Global : Unused)
    Global->eraseFromParent();
  return M;
}

} // namespace iselfuzz
