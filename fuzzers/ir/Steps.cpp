#include "fuzzers/ir/Steps.h"

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Focusing.h"
#include "fuzzers/ir/FunctionSignature.h"
#include "fuzzers/ir/Guards.h"
#include "fuzzers/ir/NearMiss.h"
#include "fuzzers/ir/Pattern.h"
#include "fuzzers/ir/Predication.h"
#include "target/profile/ProgramFilter.h"

namespace iselfuzz::irgen {

//===-- Operations ----------------------------------------------------------//

void followUp(Draft &D) {
  if (Instruction *Last = D.recent().back();
      Numbers.vectors().admits(Last->getType()) && D.Rng.chance(D.Knobs.Masked))
    buildPattern(D, "select({c|c|cmp(a, b)}, x, {y|0})", Last->getType(), Last);
  if (Instruction *Last = D.recent().back();
      MultiBit.admits(Last->getType()) && D.Rng.chance(D.Knobs.Probed))
    buildPattern(D,
                 "{cmp(x, 0)|cmp(x, 0)|select({slt|sgt|sgt|sle|eq}(x, 0), a, "
                 "b)|and(x, C)|{lshr|ashr}(x, {K|LOG|T-1})}",
                 Last->getType(), Last);
}

bool emitOperation(Draft &D, const Recipe &Chosen, Type *Subject,
                   bool NearMiss) {
  if (const auto *Pattern = std::get_if<const char *>(&Chosen.Code))
    buildPattern(D, *Pattern, Subject);
  else if (const auto *Op = std::get_if<const Operation *>(&Chosen.Code))
    buildIntrinsic(D, **Op, Subject);
  else
    std::get<Recipe::Builder>(Chosen.Code)(D, Subject);
  if (D.recent().empty())
    return false;
  if (NearMiss)
    makeNearMiss(D);
  bool Unguarded = D.dares(D.Knobs.Unguarded);
  for (Instruction *Built : D.recent()) {
    if (D.dares(D.Knobs.PoisonFlag))
      addPoisonFlags(*Built, D.Rng);
    guard(D, *Built, Unguarded);
  }
  followUp(D);
  if (D.Rng.chance(D.Knobs.Predicated))
    predicateRecent(D);
  D.commit();
  return true;
}

static const Recipe &pickOperation(Draft &D, bool Idiom) {
  struct Table {
    double Weight;
    ArrayRef<Recipe> (*Rows)();
  };
  double Memory = D.Knobs.UsesMemory * D.Knobs.MemoryWeight;
  const Table Singles[] = {
      {89.5, basicOperations},
      {2.5, catalogueIntrinsics},
      {8 * Memory, memoryOperations},
      {9 * D.Knobs.Scalable, scalableOperations},
      {D.Knobs.IsHosted ? 0.8 * Memory * D.Knobs.CallWeight : 0,
       hostedOperations}};
  const Table Idioms[] = {{58, integerIdioms},
                          {15, floatIdioms},
                          {17, vectorIdioms},
                          {10 * Memory, memoryIdioms}};
  ArrayRef<Table> Tables = Idiom ? ArrayRef(Idioms) : ArrayRef(Singles);
  return D.Rng.pickWeighted(D.Rng.pickWeighted(Tables).Rows());
}

/// Whether the knobs leave \p Set's form any chance.
static bool hasWantedForm(const TypeSet &Set, const IRKnobs &Knobs) {
  return Set.Form == TypeSet::Lanes::Vector   ? Knobs.Vector > 0
         : Set.Form == TypeSet::Lanes::Scalar ? Knobs.Vector < 1
                                              : true;
}

void emitAnyOperation(Draft &D) {
  if (D.Rng.chance(D.Knobs.TargetCall))
    return emitTargetCall(D);
  Value *Latest = D.Rng.chance(D.Knobs.Chain) ? D.latest() : nullptr;
  bool Idiom = D.Rng.chance(D.Knobs.Idiom);
  unsigned Kinds = AnyType.Kinds;
  if (D.Rng.chance(D.Knobs.FloatOperation))
    Kinds = TypeSet::Float;
  else if (D.Rng.chance(D.Knobs.PointerOperation))
    Kinds = TypeSet::Pointer;
  // A profile may leave out all that the knobs prefer, or every operation.
  constexpr unsigned ChoosyTries = 100, Tries = 400;
  for (unsigned Try = 0; Try != Tries; ++Try) {
    bool IsChoosy = Try < ChoosyTries;
    Idiom &= IsChoosy;
    const Recipe &Chosen = pickOperation(D, Idiom);
    TypeSet Set = Chosen.Subject;
    if (IsChoosy)
      Set.Kinds &= Kinds;
    if (IsChoosy && (!Set.Kinds || !hasWantedForm(Set, D.Knobs)))
      continue;
    if (Chosen.Since > D.Knobs.LLVMVersion || !D.Types.mayPick(Set))
      continue;
    Type *Subject = Latest && Try < (D.Knobs.Limits ? 80 : 24)
                        ? Latest->getType()
                        : nullptr;
    if (Subject && !D.Types.accepts(Set, Subject))
      continue;
    if (!Subject)
      Subject = D.Types.pick(Set);
    bool NearMiss = Idiom && D.Rng.chance(D.Knobs.NearMiss);
    if (D.tryWithinLimits(
            [&] { return emitOperation(D, Chosen, Subject, NearMiss); }))
      return;
  }
}

//===-- Control flow --------------------------------------------------------//

/// \p Count operations at the end of the draft, some in branches, loops and
/// callees.
static void emitSteps(Draft &D, unsigned Count);

static BasicBlock *newBlock(Draft &D) {
  return BasicBlock::Create(D.B.getContext(), "", &D.function());
}

/// Continues in \p Block, which moves to the end so that the text reads in
/// order.
static void enter(Draft &D, BasicBlock *Block) {
  D.commit();
  Block->moveAfter(&D.function().back());
  D.B.SetInsertPoint(Block);
}

static Type *carriedType(Draft &D) {
  Value *Latest = D.latest();
  return Latest && D.Rng.chance(0.7) ? Latest->getType()
                                     : D.Types.pick(AnyType);
}

static Value *pickCondition(Draft &D) {
  Value *Latest = D.latest();
  if (Latest && Latest->getType()->isIntegerTy(1))
    return D.variable(Latest->getType());
  if (D.Rng.chance(0.15))
    return D.operand(D.B.getInt1Ty());
  bool Continues = Latest && !Latest->getType()->isVectorTy();
  return buildPattern(
      D, "{cmp(x, y)|cmp(x, y)|cmp(x, 0)|{and|or}(cmp(x, y), cmp({x|z}, a))}",
      Continues ? Latest->getType() : D.Types.pick(Numbers.scalars()));
}

/// Shares \p Count operations among \p Arms, and merges a value from each.
static void emitArms(Draft &D, ArrayRef<BasicBlock *> Arms, unsigned Count) {
  BasicBlock *Join = newBlock(D);
  PHINode *Merged = nullptr;
  for (BasicBlock *Arm : Arms) {
    enter(D, Arm);
    size_t Scope = D.openScope();
    unsigned Share = Arm == Arms.back() ? Count : D.Rng.between(0, Count);
    Count -= Share;
    emitSteps(D, Share);
    if (!Merged)
      Merged = PHINode::Create(carriedType(D), Arms.size(), "", Join);
    Value *Result = D.operand(Merged->getType());
    Merged->addIncoming(Result, D.B.GetInsertBlock());
    D.observe(D.closeScope(Scope));
    D.B.CreateBr(Join);
  }
  enter(D, Join);
  D.adopt(*Merged);
}

static void emitDiamond(Draft &D, unsigned Count) {
  Value *Condition = pickCondition(D);
  BasicBlock *Arms[] = {newBlock(D), newBlock(D)};
  D.B.CreateCondBr(Condition, Arms[0], Arms[1]);
  emitArms(D, Arms, Count);
}

static void emitIndirectBranch(Draft &D, unsigned Count) {
  Value *Condition = pickCondition(D);
  BasicBlock *Arms[] = {newBlock(D), newBlock(D)};
  {
    Draft::Scaffolding Hidden(D);
    IndirectBrInst *Branch = D.B.CreateIndirectBr(D.B.CreateSelect(
        Condition, BlockAddress::get(Arms[0]), BlockAddress::get(Arms[1])));
    for (BasicBlock *Arm : Arms)
      Branch->addDestination(Arm);
  }
  emitArms(D, Arms, Count);
}

/// Cases in a row become jump tables and bit tests, and scattered ones a tree.
static void emitSwitch(Draft &D, unsigned Count) {
  constexpr TypeSet Keys = Ints.scalars().widths(2, 128);
  Type *Ty = carriedType(D);
  if (!Keys.admits(Ty))
    Ty = D.Types.pick(Keys);
  Value *Key = D.variable(Ty);
  SmallVector<BasicBlock *, 6> Arms(D.Rng.between(2, 6));
  for (BasicBlock *&Arm : Arms)
    Arm = newBlock(D);
  SwitchInst *Switch = D.B.CreateSwitch(Key, Arms.front());

  auto PickValue = [&] { return D.wholeConstant(Ty)->getUniqueInteger(); };
  APInt Next = PickValue();
  double Scattered = D.Rng.pick({0.0, 0.0, 0.2, 1.0});
  unsigned Cases = Arms.size() - 1 + D.Rng.below(D.Rng.pick({6, 6, 24}));
  for (unsigned Index = 0; Index != Cases; ++Index) {
    ConstantInt *Case = D.B.getInt(Next);
    if (Switch->findCaseValue(Case) == Switch->case_default())
      Switch->addCase(Case, Arms[1 + Index % (Arms.size() - 1)]);
    Next =
        D.Rng.chance(Scattered) ? PickValue() : Next + D.Rng.pick({1, 1, 2, 3});
  }
  emitArms(D, Arms, Count);
}

/// Runs 1 to 4 times, and carries a value around.
static void emitLoop(Draft &D, unsigned Count) {
  Value *Initial = D.operand(carriedType(D));
  Type *CounterTy = D.Types.pick(Ints.scalars().widths(4, 128));
  Value *Last = ConstantInt::get(CounterTy, D.Rng.between(1, 3));
  if (D.Rng.chance(0.6)) {
    Draft::Scaffolding Hidden(D);
    Last = D.B.CreateAnd(D.parameter(CounterTy), 3);
  }
  BasicBlock *Before = D.B.GetInsertBlock(), *Header = newBlock(D);
  D.B.CreateBr(Header);
  enter(D, Header);
  PHINode *Counter = D.B.CreatePHI(CounterTy, 2);
  PHINode *Carried = D.B.CreatePHI(Initial->getType(), 2);
  D.commit();
  emitSteps(D, Count);

  Value *Again = D.variable(Carried->getType());
  Draft::Scaffolding Hidden(D);
  Value *Next = D.B.CreateAdd(Counter, ConstantInt::get(CounterTy, 1));
  Value *GoesOn = D.B.CreateICmp(
      D.Rng.pick({CmpInst::ICMP_NE, CmpInst::ICMP_ULT, CmpInst::ICMP_SLT}),
      Counter, Last);
  Counter->addIncoming(Constant::getNullValue(CounterTy), Before);
  Counter->addIncoming(Next, D.B.GetInsertBlock());
  Carried->addIncoming(Initial, Before);
  Carried->addIncoming(Again, D.B.GetInsertBlock());
  BasicBlock *After = newBlock(D);
  D.B.CreateCondBr(GoesOn, Header, After);
  enter(D, After);
  // The phi is a use, but it does not make the last round observable.
  PHINode *Final = D.B.CreatePHI(Again->getType(), 1);
  Final->addIncoming(Again, After->getSinglePredecessor());
  D.adopt(*Final);
}

/// Selectors see one block at a time: values cross in virtual registers.
static void emitJump(Draft &D, unsigned Count) {
  BasicBlock *Next = newBlock(D);
  D.B.CreateBr(Next);
  enter(D, Next);
  emitSteps(D, Count);
}

namespace {
struct Structure {
  double Weight;
  unsigned MaxOperations;
  void (*Emit)(Draft &, unsigned Count);
  IROpcode Needs;
};
} // namespace

static std::array<Structure, StructureCount> structures(const IRKnobs &Knobs) {
  return {{{4, 8, emitDiamond, Instruction::PHI},
           {1.5 * Knobs.SwitchWeight, 6, emitSwitch, Instruction::Switch},
           {Knobs.IsHosted ? 0.3 : 0, 6, emitIndirectBranch,
            Instruction::IndirectBr},
           {2, 8, emitLoop, Instruction::PHI},
           {1, 1, emitJump, JumpOpcode},
           {1.5 * Knobs.CallWeight, 3, emitCall, Instruction::Call}}};
}

void emitStructure(Draft &D, unsigned Index, unsigned Count) {
  if (Structure Chosen = structures(D.Knobs)[Index]; Chosen.Weight > 0)
    Chosen.Emit(D, Count);
  D.commit();
}

static void emitSteps(Draft &D, unsigned Count) {
  const auto Structures = structures(D.Knobs);
  while (Count != 0) {
    if (!D.Rng.chance(D.Knobs.ControlFlow / (D.isTiny() ? 4 : 1))) {
      emitAnyOperation(D);
      --Count;
      continue;
    }
    const Structure &Chosen = D.Rng.pickWeighted(Structures);
    if (D.Knobs.Limits && !D.Knobs.Limits->hasOperation(Chosen.Needs))
      continue;
    unsigned Inside = D.Rng.between(1, std::min(Count, Chosen.MaxOperations));
    Chosen.Emit(D, Inside);
    D.commit();
    Count -= Inside;
  }
}

Function *emitFunction(Module &M, const Twine &Name,
                       const TargetSemantics &Semantics, const IRKnobs &Knobs,
                       Random &Rng, unsigned Count,
                       function_ref<void(Draft &)> Body) {
  Function *StandIn = Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), false),
      GlobalValue::ExternalLinkage, Name, M);
  // A callee has no focus of its own.
  IRKnobs Unfocused = Knobs;
  Unfocused.FocusedWord = {};
  Draft D(*StandIn, Semantics, Unfocused, Rng, Count);
  D.B.SetInsertPoint(newBlock(D));
  if (Body) {
    Body(D);
    D.commit();
    Count = !Knobs.FocusedWord.empty();
  }
  if (!Knobs.FocusedWord.empty()) {
    // What follows a type goes on with it, but what comes before does not.
    unsigned Before =
        vocabulary::namesType(Knobs.FocusedWord) ? 0 : Rng.below(Count);
    emitSteps(D, Before);
    emitFocusStep(D, Knobs.FocusedStep, Knobs.FocusedWord);
    Count -= Before + 1;
  }
  emitSteps(D, Count);
  return finishFunction(D);
}

} // namespace iselfuzz::irgen
