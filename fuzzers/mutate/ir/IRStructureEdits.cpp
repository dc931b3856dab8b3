// Edits that add and take away instructions.

#include "fuzzers/ir/Focusing.h"
#include "fuzzers/ir/Guards.h"
#include "fuzzers/ir/Steps.h"
#include "fuzzers/mutate/ir/IRSpecimen.h"
#include "support/compat/IR.h"
#include "target/edit/IREdits.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace iselfuzz::iredit {

using namespace irgen;

/// Builds before \p Next, with the numbers that are known there at hand.
static void startBefore(Draft &D, Instruction &Next) {
  D.B.SetInsertPoint(&Next);
  for (Value &Known : D.function().args())
    D.offer(Known);
  for (Value &Known : make_range(Next.getParent()->begin(), Next.getIterator()))
    D.offer(Known);
}

/// The result of one of the generator's operations on \p Inputs, the first of
/// which sets its type. Null if it only has effects.
static Value *operateOn(Draft &D, ArrayRef<Value *> Inputs) {
  // The generator continues from results that nothing uses yet.
  SmallVector<Instruction *, 4> StandIns;
  for (Value *Input : reverse(Inputs))
    StandIns.push_back(cast<Instruction>(D.B.CreateFreeze(Input)));
  D.commit();
  size_t Scope = D.openScope();
  if (D.Knobs.FocusedWord.empty())
    emitAnyOperation(D);
  else
    emitFocusStep(D, D.Knobs.FocusedStep, D.Knobs.FocusedWord);
  SmallVector<Value *> Results = D.closeScope(Scope);
  Value *Last = nullptr;
  if (!Results.empty() && Numbers.admits(Results.back()->getType()))
    Last = Results.pop_back_val();
  D.observe(Results);
  for (Instruction *StandIn : StandIns)
    StandIn->replaceAllUsesWith(StandIn->getOperand(0));
  return Last;
}

bool insert(IRSpecimen &S) {
  Use *Operand = S.pickOperand();
  return Operand && S.draft([&](Draft &D) {
    startBefore(D, *cast<Instruction>(Operand->getUser()));
    Value *Old = *Operand, *New = operateOn(D, Old);
    // A second use of the operand defeats the checks for one.
    if (New && D.Rng.chance(0.12))
      D.observe(New);
    else if (New)
      *Operand = coerce(D, New, Old->getType());
    return true;
  });
}

bool insertWord(IRSpecimen &S, const FocusWord &Wanted) {
  SaveAndRestore Unfocused(S.Knobs);
  focusOn(S.Knobs, Wanted, S.Rng);
  return insert(S);
}

/// Whether \p I computes a number, and any other would do.
static bool isReplaceable(Instruction &I) {
  return !I.use_empty() && !I.isTerminator() && all_of(I.uses(), isFreeOperand);
}

static SmallVector<Value *, 4> variablesOf(Instruction &I) {
  return SmallVector<Value *, 4>(
      make_filter_range(I.operand_values(), [](Value *Operand) {
        return Numbers.admits(Operand->getType()) && !isa<Constant>(Operand);
      }));
}

bool replace(IRSpecimen &S) {
  Instruction *Old = S.pickInstruction([](Instruction &I) {
    return isReplaceable(I) && !isa<PHINode>(I) && !variablesOf(I).empty();
  });
  return Old && S.draft([&](Draft &D) {
    startBefore(D, *Old);
    if (Value *New = operateOn(D, variablesOf(*Old)))
      Old->replaceAllUsesWith(coerce(D, New, Old->getType()));
    return true;
  });
}

/// Whether \p I means the same in any function, given its operands.
static bool isPortable(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  auto IsPortableValue = [](const Value *Part) {
    return Numbers.admits(Part->getType()) &&
           !(isa<Constant>(Part) && cast<Constant>(Part)->needsRelocation());
  };
  if (const auto *Member = dyn_cast<ExtractValueInst>(&I))
    return IsPortableValue(&I) &&
           isa<WithOverflowInst>(Member->getAggregateOperand());
  return !isa<PHINode>(I) && !I.mayReadOrWriteMemory() && !I.isTerminator() &&
         (IsPortableValue(&I) || isa<WithOverflowInst>(I)) &&
         (Call ? isa<IntrinsicInst>(Call) &&
                     all_of(Call->args(), IsPortableValue)
               : all_of(I.operand_values(), IsPortableValue));
}

namespace {
/// Copies an expression of the donor.
struct Graft {
  Draft &D;
  /// What the first leaf becomes.
  Value *Stock;
  /// How many more instructions to copy.
  int Budget;
  DenseMap<const Value *, Value *> Copies{0};

  Value *copy(Value *Original) {
    if (auto *Callee = dyn_cast<Function>(Original))
      return D.module()
          .getOrInsertFunction(Callee->getName(), Callee->getFunctionType())
          .getCallee();
    if (isa<Constant>(Original))
      return Original;
    if (Value *Known = Copies.lookup(Original))
      return Known;
    auto *I = dyn_cast<Instruction>(Original);
    bool IsLeaf = !isa<WithOverflowInst>(Original) &&
                  (!I || !isPortable(*I) || --Budget < 0);
    Value *Copy = IsLeaf ? leaf(Original->getType()) : copyInstruction(*I);
    return Copies[Original] = Copy;
  }

  Value *leaf(Type *Ty) {
    return Stock ? coerce(D, std::exchange(Stock, nullptr), Ty)
                 : D.variable(Ty);
  }

  Value *copyInstruction(Instruction &Original) {
    Instruction *Copy = Original.clone();
    for (Use &Operand : Copy->operands())
      Operand = copy(Operand);
    D.B.Insert(Copy);
    guard(D, *Copy, /*ConstantsOnly=*/false);
    return Copy;
  }
};
} // namespace

bool splice(IRSpecimen &S) {
  if (!S.Donor)
    return false;
  SmallVector<Instruction *, 32> Roots;
  for (Instruction &I : instructions(*S.Donor))
    if (isPortable(I) && Numbers.admits(I.getType()))
      Roots.push_back(&I);
  if (Roots.empty())
    return false;
  Instruction *Root = S.Rng.pick(Roots);
  Use *Operand = S.pickOperand(Root->getType());
  return Operand && S.draft([&](Draft &D) {
    startBefore(D, *cast<Instruction>(Operand->getUser()));
    Graft Scion{D, *Operand, int(D.Rng.between(2, 8))};
    *Operand = coerce(D, Scion.copy(Root), Operand->get()->getType());
    return true;
  });
}

/// Lets an operand or a parameter take the place of an instruction.
static bool bypass(IRSpecimen &S) {
  Instruction *Old = S.pickInstruction(isReplaceable);
  return Old && S.draft([&](Draft &D) {
    SmallVector<Value *, 4> Others;
    if (!isa<PHINode>(Old))
      Others = variablesOf(*Old);
    erase_if(Others,
             [&](Value *Other) { return Other->getType() != Old->getType(); });
    Old->replaceAllUsesWith(Others.empty() || D.Rng.chance(0.3)
                                ? D.addParameter(Old->getType())
                                : D.Rng.pick(Others));
    return true;
  });
}

/// Not a store to the stack, which would leave a load undefined.
static bool dropEffect(IRSpecimen &S) {
  Instruction *Effect = S.pickInstruction([](Instruction &I) {
    const Value *Pointer = getLoadStorePointerOperand(&I);
    return I.use_empty() && !I.isTerminator() && !I.isLifetimeStartOrEnd() &&
           !(Pointer && isa<AllocaInst>(Pointer->stripInBoundsOffsets()));
  });
  return Effect && S.draft([&](Draft &) {
    Effect->eraseFromParent();
    return true;
  });
}

/// Always takes one way, which does not lead round in a loop.
static bool foldBranch(IRSpecimen &S) {
  Instruction *Branch = S.pickInstruction(
      [](Instruction &I) { return isBranch(I) || isa<SwitchInst>(I); });
  if (!Branch)
    return false;
  BasicBlock *To =
      Branch->getSuccessor(S.Rng.below(Branch->getNumSuccessors()));
  if (isPotentiallyReachable(To, Branch->getParent()))
    return false;
  return S.draft([&](Draft &) {
    branchOnlyTo(*Branch, To);
    for (BasicBlock &Block : make_early_inc_range(*S.F))
      MergeBlockIntoPredecessor(&Block);
    return true;
  });
}

bool erase(IRSpecimen &S) {
  if (!S.Rng.pick({bypass, bypass, dropEffect, foldBranch})(S))
    return false;
  S.changeSignature(S.F->getReturnType(), /*DropsUnused=*/true);
  return true;
}

/// SelectionDAG sees one block at a time. A conditional store between the two
/// halves keeps the code generator from joining them again.
bool splitBlock(IRSpecimen &S) {
  Instruction *Next = S.pickInstruction([](Instruction &I) {
    return !isa<PHINode, AllocaInst>(I) && I.getPrevNode() &&
           none_of(make_range(I.getIterator(), I.getParent()->end()),
                   IsaPred<AllocaInst>);
  });
  return Next && S.draft([&](Draft &D) {
    Value *Condition = D.addParameter(Type::getInt1Ty(S.M.getContext()));
    D.B.SetInsertPoint(
        SplitBlockAndInsertIfThen(Condition, Next, /*Unreachable=*/false));
    D.observe(D.wholeConstant(D.B.getInt8Ty()));
    return true;
  });
}

} // namespace iselfuzz::iredit
