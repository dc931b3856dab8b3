// The control flow of a routine: comparisons that can share their flags, arms
// that can share their code, and short loops.

#include "fuzzers/ir/Pattern.h"
#include "fuzzers/late/Routine.h"

#include "llvm/IR/MDBuilder.h"

namespace iselfuzz::irgen {

Value *Routine::comparison() {
  auto *Before = dyn_cast_or_null<CmpInst>(Now.Compared);
  auto *Operation = dyn_cast_or_null<BinaryOperator>(Now.Computed);
  // A carry that is wanted again must outlive what clobbers the flags.
  if (Now.Compared && Rng.chance(Before ? 0.08 : 0.4))
    return Now.Compared;
  if (Before && Rng.chance(0.45)) {
    Value *Left = Before->getOperand(0), *Right = Before->getOperand(1);
    if (auto *Bound = dyn_cast<ConstantInt>(Right))
      Right = B.getInt(Bound->getValue() + Rng.below(5) - 2);
    else if (Rng.chance(0.3))
      std::swap(Left, Right);
    return applyPattern(
        D, Before->isSigned() ? "{slt|sgt|cmp}(x, y)" : "cmp(x, y)",
        {Left, Right});
  }
  // The operation's own flags may do for these, for some predicates.
  if (Operation && Rng.chance(0.6))
    return applyPattern(
        D,
        "{cmp(x, 0)|cmp(x, 0)|{slt|sgt|eq}(x, {0|1|-1})|"
        "cmp(y, z)|cmp(z, y)|{ult|ugt|uge}(x, {y|z})}",
        {Operation, Operation->getOperand(0), Operation->getOperand(1)});
  Value *X = anyVariable();
  if (X->getType()->isVectorTy())
    X = integerVariable();
  Value *Y = *variableOf(X->getType(), X);
  return applyPattern(
      D,
      X->getType()->isIntegerTy()
          ? "{cmp(x, y)|cmp(x, y)|cmp(x, {0|1|-1|7|31|C|C})|{slt|sgt}(x, "
            "{0|1|-1|K|-K|4095})|"
            "{eq|ne}(and(x, {BIT(K)|LOW(K)|y}), 0)|"
            "cmp(n:trunc(x), {0|C|trunc(y)})}"
          : "cmp(x, {y|y|0})",
      {X, Y});
}

Value *Routine::condition() {
  if (Rng.chance(0.08)) {
    Handle &X = integerVariable();
    Value *Y = partnerOf(X, 0.4);
    Value *Both = applyPattern(D, "{s|u}{add|sub}.with.overflow(x, y)", {X, Y});
    X = B.CreateExtractValue(Both, 0);
    return Now.Compared = B.CreateExtractValue(Both, 1);
  }
  Value *Whole = Now.Compared = comparison();
  for (unsigned Left = Rng.pick({0, 0, 0, 0, 1, 1, 2, 3}); Left != 0; --Left) {
    Now.Compared = comparison();
    Whole =
        applyPattern(D, "{and(x, y)|or(x, y)|select(x, y, 0)|select(x, 1, y)}",
                     {Whole, Now.Compared});
  }
  return Whole;
}

BasicBlock *Routine::newBlock() {
  return BasicBlock::Create(B.getContext(), "", &D.function());
}

void Routine::enter(BasicBlock *Block) {
  Block->moveAfter(&D.function().back());
  B.SetInsertPoint(Block);
}

/// The odds decide the layout, and whether a branch becomes a select.
void Routine::branchOn(Value *Condition, BasicBlock *IfTrue,
                       BasicBlock *IfFalse) {
  MDBuilder Notes(B.getContext());
  unsigned Odds = Rng.pick({0, 0, 0, 1, 2000});
  B.CreateCondBr(Condition, IfTrue, IfFalse,
                 Odds ? Notes.createBranchWeights(Odds, 2001 - Odds) : nullptr);
}

void Routine::merge(ArrayRef<std::pair<BasicBlock *, State>> Paths,
                    BasicBlock *Join) {
  enter(Join);
  for (auto [Index, Variable] : enumerate(Now.Variables)) {
    SmallVector<Value *, 4> Values;
    for (const auto &[End, Reached] : Paths)
      Values.push_back(Reached.Variables[Index]);
    if (all_equal(Values)) {
      Variable = Values.front();
      continue;
    }
    PHINode *Merged = B.CreatePHI(Variable->getType(), Paths.size());
    for (auto [Path, Each] : zip(Paths, Values))
      Merged->addIncoming(Each, Path.first);
    Variable = Merged;
  }
}

/// Each seed makes one statement. After the first arm, one statement is a
/// little different, or another one altogether.
void Routine::similarArm(ArrayRef<uint64_t> Seeds, bool IsFirst) {
  size_t Odd = IsFirst           ? Seeds.size()
               : Rng.chance(0.5) ? 0
                                 : Rng.below(Seeds.size());
  bool IsReplaced = Rng.chance(0.5);
  for (auto [Index, Seed] : enumerate(Seeds)) {
    if (Index == Odd && IsReplaced) {
      statements(1);
      continue;
    }
    SaveAndRestore Replay(Rng, Random(Seed));
    SaveAndRestore Twist(Twists, Twists || Index == Odd);
    statements(1);
  }
}

/// An if with any number of else-ifs, or a switch.
void Routine::branch() {
  SaveAndRestore Inside(Depth, Depth + 1);
  SmallVector<uint64_t, 4> Seeds(Rng.pick({1, 1, 2, 2, 3, 4}));
  for (uint64_t &Seed : Seeds)
    Seed = Rng.next();
  bool AreSimilar = Rng.chance(0.65);
  unsigned Arms = Depth > 1 ? 1 : Rng.pick({1, 1, 1, 2, 2, 3});
  SwitchInst *Switch = nullptr;
  if (Arms > 1 && Rng.chance(0.25))
    Switch = B.CreateSwitch(B.CreateAnd(integerVariable(), 7), newBlock());

  BasicBlock *Join = newBlock();
  SmallVector<std::pair<BasicBlock *, State>, 4> Paths;
  auto WriteArm = [&] {
    if (AreSimilar)
      similarArm(Seeds, Paths.empty());
    else
      statements(Rng.between(1, 3));
  };
  auto EndArm = [&] {
    Paths.push_back({B.GetInsertBlock(), Now});
    B.CreateBr(Join);
  };
  // Only what comes before the first branch is there on every path.
  std::optional<State> Common;
  for (unsigned Arm : seq(Arms)) {
    BasicBlock *Taken = newBlock();
    BasicBlock *Else = Switch ? Switch->getDefaultDest() : newBlock();
    if (Switch)
      for (unsigned Key = Arm; Key < 7; Key += Arms + 1)
        Switch->addCase(
            B.getIntN(Switch->getCondition()->getType()->getIntegerBitWidth(),
                      Key),
            Taken);
    else
      branchOn(condition(), Taken, Else);
    State Before = Now;
    if (!Common)
      Common = Before;
    enter(Taken);
    // A block that only compares again may be joined with the one before.
    if (Depth == 1 && Rng.chance(0.25))
      branch();
    else
      WriteArm();
    EndArm();
    Now = Before;
    enter(Else);
  }
  if (Rng.chance(0.7))
    WriteArm();
  EndArm();
  Now = *Common;
  merge(Paths, Join);
}

void Routine::sometimes(function_ref<void()> Body) {
  BasicBlock *Taken = newBlock(), *Join = newBlock();
  branchOn(applyPattern(D, "ne(and(x, 7), 5)", {integerVariable()}), Taken,
           Join);
  std::pair<BasicBlock *, State> Around(B.GetInsertBlock(), Now);
  enter(Taken);
  Body();
  std::pair<BasicBlock *, State> Through(B.GetInsertBlock(), Now);
  B.CreateBr(Join);
  Now = Around.second;
  merge({Around, Through}, Join);
}

/// Runs 1 to 4 times. Its counter goes up or down, in steps of any size.
void Routine::loop() {
  SaveAndRestore Inside(Depth, Depth + 1);
  Value *Source = integerVariable();
  Type *Ty = Source->getType();
  Value *Rounds = Rng.chance(0.3)
                      ? ConstantInt::get(Ty, Rng.between(2, 3))
                      : applyPattern(D, "add(and(x, 3), 1)", {Source});
  unsigned Step = Rng.pick({1, 1, 1, 2, 4, 8});
  Constant *Stride = ConstantInt::get(Ty, Step);
  Value *First = Constant::getNullValue(Ty);
  Value *End = Step == 1 ? Rounds : B.CreateMul(Rounds, Stride);
  bool GoesDown = Rng.chance(0.5);
  if (GoesDown)
    std::swap(First, End);

  BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock();
  B.CreateBr(Header);
  enter(Header);
  auto Carry = [&](Value *Initial) {
    PHINode *Carried = B.CreatePHI(Initial->getType(), 2);
    Carried->addIncoming(Initial, Before);
    return Carried;
  };
  PHINode *Counter = Carry(First);
  SmallVector<PHINode *, 16> Carried;
  for (Handle &Variable : Now.Variables)
    Variable = Carried.emplace_back(Carry(Variable));
  if (Rng.chance(0.4))
    mixInto(*variableOf(Ty), Counter);
  statements(Rng.between(2, 3 + Numbers / 3));
  if (!Windows.empty() && Rng.chance(0.7))
    advance();

  Value *Next =
      applyPattern(D, GoesDown ? "sub(x, y)" : "add(x, y)", {Counter, Stride});
  BasicBlock *Latch = B.GetInsertBlock(), *After = newBlock();
  B.CreateCondBr(
      applyPattern(D, GoesDown ? "{ne|sgt|ugt}(x, y)" : "{ne|slt|ult}(x, y)",
                   {Next, End}),
      Header, After);
  Counter->addIncoming(Next, Latch);
  for (auto [Phi, Variable] : zip(Carried, Now.Variables))
    Phi->addIncoming(Variable, Latch);
  for (PHINode *Phi : Carried)
    if (Phi->getIncomingValue(1) == Phi) {
      Phi->replaceAllUsesWith(Phi->getIncomingValue(0));
      Phi->eraseFromParent();
    }
  enter(After);
}

} // namespace iselfuzz::irgen
