#include "fuzzers/focus/Computations.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace iselfuzz {

using vocabulary::Names;
using InstructionSet = SmallPtrSet<const Instruction *, 32>;

Names wordsFor(Type *Ty) {
  Names Words = vocabulary::ofScalar(Ty->getScalarType());
  if (auto *Vector = dyn_cast<VectorType>(Ty); Vector && !Words.empty())
    // A vector's own name is that of a fixed one.
    append_range(
        Words,
        drop_begin(vocabulary::ofVector(
                       Words, Vector->getElementCount().getKnownMinValue()),
                   Ty->isScalableTy()));
  return Words;
}

/// Whether \p V is one of the two instructions that put a scalar in each lane.
static bool isSplat(const Value *V) {
  if (isa<InsertElementInst>(V))
    return !V->use_empty() && all_of(V->users(), [](const User *Next) {
      return isa<ShuffleVectorInst>(Next) && isSplat(Next);
    });
  const auto *Shuffle = dyn_cast<ShuffleVectorInst>(V);
  const auto *Insert =
      Shuffle ? dyn_cast<InsertElementInst>(Shuffle->getOperand(0)) : nullptr;
  return Insert && isa<UndefValue>(Insert->getOperand(0)) &&
         all_of(Shuffle->getShuffleMask(), [](int Lane) { return Lane <= 0; });
}

static Computation describe(const Instruction &I) {
  Computation Made{.Operation = "splat"};
  if (!isSplat(&I)) {
    Made.Words = vocabulary::ofOperation(IROpcode(I));
    Made.Operation = Made.Words.front();
  }
  auto AddFamily = [&](Family::Set Members) {
    Made.Words.emplace_back(vocabulary::ofFamily(Members));
  };
  if (I.isAtomic() && isa<LoadInst, StoreInst>(I)) {
    Made.Operation.insert(0, "atomic ");
    AddFamily(Family::Atomic);
  }
  if (const auto *Slot = dyn_cast<AllocaInst>(&I);
      Slot && !Slot->isStaticAlloca())
    AddFamily(Family::DynamicAlloca);

  SmallVector<Type *, 4> Types = {I.getType()};
  for (const Value *Operand : I.operand_values()) {
    if (isa<GlobalVariable>(Operand->stripInBoundsConstantOffsets()))
      AddFamily(Family::Global);
    // A constant may be a lane's number or the like.
    if ((!isa<Constant>(Operand) || isa<StoreInst>(I)) &&
        !is_contained(Types, Operand->getType()))
      Types.push_back(Operand->getType());
  }
  for (Type *Ty : Types)
    append_range(Made.Words, wordsFor(Ty));
  Made.Kind =
      kindName(any_of(Types, [](Type *Ty) { return Ty->isFPOrFPVectorTy(); }),
               any_of(Types, [](Type *Ty) { return Ty->isVectorTy(); }),
               any_of(Types, [](Type *Ty) { return Ty->isScalableTy(); }));
  return Made;
}

/// False for a source of a shuffle that takes no lane of it.
static bool isRead(const Use &Operand) {
  const auto *Shuffle = dyn_cast<ShuffleVectorInst>(Operand.getUser());
  if (!Shuffle)
    return true;
  unsigned Lanes = cast<VectorType>(Operand->getType())
                       ->getElementCount()
                       .getKnownMinValue();
  return any_of(Shuffle->getShuffleMask(), [&](int Lane) {
    return Lane >= 0 && Lane / Lanes == Operand.getOperandNo();
  });
}

/// The effects of \p F, and all that they depend on.
static InstructionSet neededIn(const Function &F) {
  SmallVector<const Instruction *, 32> Pending;
  for (const BasicBlock *Block : depth_first(&F))
    for (const Instruction &I : *Block)
      if (I.isTerminator() || I.mayHaveSideEffects())
        Pending.push_back(&I);
  InstructionSet Needed;
  while (!Pending.empty())
    if (const Instruction *I = Pending.pop_back_val(); Needed.insert(I).second)
      for (const Use &Operand : I->operands())
        if (isa<Instruction>(Operand) && isRead(Operand))
          Pending.push_back(cast<Instruction>(Operand));
  return Needed;
}

/// Bypasses what is simplified away. Returns what is left of the instructions
/// that depend on constants alone.
static InstructionSet fold(Function &F) {
  InstructionSet Fixed;
  auto IsFixed = [&](const Use &Operand) {
    const auto *Known = dyn_cast<Constant>(Operand);
    return !isRead(Operand) || Fixed.contains(dyn_cast<Instruction>(Operand)) ||
           (Known && !Known->needsRelocation());
  };
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      const auto *Call = dyn_cast<CallBase>(&I);
      bool IsOpaque = Call && (!isa<IntrinsicInst>(Call) || Call->arg_empty() ||
                               Call->getCalledFunction()->isTargetIntrinsic());
      if (IsOpaque || I.isTerminator() || I.mayReadOrWriteMemory() ||
          I.use_empty() || isa<PHINode, AllocaInst>(I))
        continue;
      if (all_of(Call ? Call->args() : std::as_const(I).operands(), IsFixed))
        Fixed.insert(&I);
      // This may run outside a worker, and LLVM's folding of calls with odd
      // types has had crashes.
      if (Call && Fixed.contains(&I))
        continue;
      if (Value *Simpler = simplifyInstruction(&I, {F.getDataLayout()});
          Simpler && Simpler != &I)
        I.replaceAllUsesWith(Simpler);
    }
  return Fixed;
}

std::vector<Computation> computationsOf(const Module &M) {
  std::vector<Computation> Computed;
  std::unique_ptr<Module> Copy = CloneModule(M);
  for (Function &F : *Copy) {
    if (F.isDeclaration())
      continue;
    InstructionSet Written = neededIn(F);
    auto Listed = to_vector(make_filter_range(
        make_pointer_range(instructions(F)),
        [&](const Instruction *I) { return Written.contains(I); }));
    for (const Instruction *I : Listed)
      Computed.push_back(describe(*I));
    InstructionSet Fixed = fold(F), Left = neededIn(F);
    for (auto [I, Made] : zip(reverse(Listed), reverse(Computed)))
      Made.IsLive = Left.contains(I) && !Fixed.contains(I);
  }
  return Computed;
}

bool holdsAny(const Module &M, ArrayRef<std::string> Words) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (holdsAny(describe(I), Words))
        return holdsAny(computationsOf(M), Words);
  return false;
}

} // namespace iselfuzz
