#include "fuzzers/ir/NearMiss.h"

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Constants.h"
#include "support/compat/IR.h"
#include "target/arch/Architecture.h"

#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz::irgen {

/// An operand of \p Target that may be any number of its type, or null.
static Use *pickFreeOperand(Draft &D, Instruction &Target) {
  auto *Call = dyn_cast<IntrinsicInst>(&Target);
  unsigned Count = Call ? Call->arg_size() : Target.getNumOperands();
  if (!Count || Target.mayReadOrWriteMemory() ||
      isa<PHINode, GetElementPtrInst>(Target))
    return nullptr;
  unsigned Index = D.Rng.below(Count);
  Use &Operand = Target.getOperandUse(Index);
  if (!Numbers.admits(Operand->getType()) || isa<PoisonValue>(Operand) ||
      isImmediate(Operand))
    return nullptr;
  return &Operand;
}

static Constant *nudged(Constant *Lane, unsigned How) {
  if (auto *Integer = dyn_cast<ConstantInt>(Lane)) {
    const APInt &Old = Integer->getValue();
    APInt Sign = APInt::getSignMask(Old.getBitWidth());
    const APInt Near[] = {Old + 1,    Old - 1,     Old + 1,    Old - 1,
                          Old.shl(1), Old.lshr(1), Old ^ Sign, -Old};
    return ConstantInt::get(Lane->getType(), Near[How % std::size(Near)]);
  }
  auto *Real = dyn_cast<ConstantFP>(Lane);
  if (!Real)
    return Lane;
  APFloat Near = Real->getValue();
  if (How % 2)
    Near.changeSign();
  else
    Near.next(/*nextDown=*/How & 2);
  return ConstantFP::get(Lane->getType(), Near);
}

bool changeConstant(Draft &D, Instruction &Target) {
  Use *Operand = pickFreeOperand(D, Target);
  auto *Old = Operand ? dyn_cast<Constant>(Operand->get()) : nullptr;
  if (!Old)
    return false;
  unsigned How = D.Rng.below(8), Index = 0;
  bool AllLanes = D.Rng.chance(0.7);
  unsigned Chosen = D.Rng.below(laneCount(Old->getType()));
  Operand->set(mapLanes(Old, [&](Constant *Lane) {
    return Index++ == Chosen || AllLanes ? nudged(Lane, How) : Lane;
  }));
  return Operand->get() != Old;
}

bool changeOperand(Draft &D, Instruction &Target) {
  Use *Operand = pickFreeOperand(D, Target);
  if (!Operand)
    return false;
  Value *Old = Operand->get();
  SmallVector<Value *, 8> Others;
  for (Instruction *Earlier : D.recent()) {
    if (Earlier == &Target)
      break;
    for (Value *Other : Earlier->operand_values())
      if (Other != Old && Other->getType() == Old->getType() &&
          !isa<Constant>(Other))
        Others.push_back(Other);
  }
  Operand->set(Others.empty() || D.Rng.chance(0.6) ? D.parameter(Old->getType())
                                                   : D.Rng.pick(Others));
  return Operand->get() != Old;
}

bool swapOperands(Draft &, Instruction &Target) {
  if (!isa<BinaryOperator, CmpInst, SelectInst>(Target) ||
      Target.isCommutative())
    return false;
  Use &Last = Target.getOperandUse(Target.getNumOperands() - 1);
  Use &Other = Target.getOperandUse(Target.getNumOperands() - 2);
  Last.swap(Other);
  return Last.get() != Other.get();
}

bool changePredicate(Draft &D, Instruction &Target) {
  auto *Compare = dyn_cast<CmpInst>(&Target);
  if (!Compare)
    return false;
  CmpInst::Predicate Old = Compare->getPredicate();
  SmallVector<CmpInst::Predicate, 4> Near = {Compare->getInversePredicate()};
  if (CmpInst::isStrictPredicate(Old) || CmpInst::isNonStrictPredicate(Old))
    Near.push_back(Compare->getFlippedStrictnessPredicate());
  if (Compare->isFPPredicate()) // One bit says ordered or unordered.
    Near.push_back(static_cast<CmpInst::Predicate>(Old ^ CmpInst::FCMP_UNO));
  else if (Compare->isRelational())
    Near.push_back(ICmpInst::getFlippedSignednessPredicate(Old));
  Compare->setPredicate(D.Rng.pick(Near));
  return true;
}

/// The other member of a pair in \p Pairs that holds \p Code, or 0.
static unsigned pickSibling(ArrayRef<std::pair<unsigned, unsigned>> Pairs,
                            unsigned Code, Random &Rng) {
  SmallVector<unsigned, 4> Siblings;
  for (auto [First, Second] : Pairs)
    if (First == Code || Second == Code)
      Siblings.push_back(First == Code ? Second : First);
  return Siblings.empty() ? 0 : Rng.pick(Siblings);
}

bool changeOpcode(Draft &D, Instruction &Target) {
  using I = Instruction;
  static constexpr std::pair<unsigned, unsigned> Pairs[] = {
      {I::ZExt, I::SExt}, {I::LShr, I::AShr},     {I::Shl, I::LShr},
      {I::Add, I::Sub},   {I::Add, I::Or},        {I::Or, I::Xor},
      {I::And, I::Or},    {I::UDiv, I::SDiv},     {I::URem, I::SRem},
      {I::FAdd, I::FSub}, {I::UIToFP, I::SIToFP}, {I::FPToUI, I::FPToSI}};
  unsigned Opcode = pickSibling(Pairs, Target.getOpcode(), D.Rng);
  if (!Opcode)
    return false;
  Value *First = Target.getOperand(0);
  if (Target.isCast())
    D.replace(Target, CastInst::Create(static_cast<I::CastOps>(Opcode), First,
                                       Target.getType()));
  else
    D.replace(Target, BinaryOperator::Create(static_cast<I::BinaryOps>(Opcode),
                                             First, Target.getOperand(1)));
  return true;
}

bool changeIntrinsic(Draft &D, Instruction &Target) {
  namespace I = Intrinsic;
  static constexpr std::pair<unsigned, unsigned> Pairs[] = {
      {I::smin, I::umin},         {I::smax, I::umax},
      {I::smin, I::smax},         {I::umin, I::umax},
      {I::fshl, I::fshr},         {I::ctlz, I::cttz},
      {I::sadd_sat, I::uadd_sat}, {I::ssub_sat, I::usub_sat},
      {I::minnum, I::maxnum},     {I::minnum, I::minimum},
      {I::maxnum, I::maximum}};
  auto *Call = dyn_cast<IntrinsicInst>(&Target);
  I::ID Sibling = Call ? pickSibling(Pairs, Call->getIntrinsicID(), D.Rng) : 0;
  if (Sibling)
    Call->setCalledFunction(
        I::getOrInsertDeclaration(&D.module(), Sibling, Call->getType()));
  return Sibling != 0;
}

bool changeShuffleLane(Draft &D, Instruction &Target) {
  auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Target);
  if (!Shuffle || Shuffle->getType()->isScalableTy())
    return false;
  SmallVector<int, 16> Mask(Shuffle->getShuffleMask());
  unsigned Sources = isa<PoisonValue>(Shuffle->getOperand(1)) ? 1 : 2;
  int &Lane = Mask[D.Rng.below(Mask.size())];
  int Old = std::exchange(
      Lane, D.Rng.below(Sources * laneCount(Target.getOperand(0)->getType())));
  Shuffle->setShuffleMask(Mask);
  return Lane != Old;
}

bool loseHighBits(Draft &D, Instruction &Target) {
  Use *Operand = pickFreeOperand(D, Target);
  if (!Operand || isa<Constant>(Operand->get()) ||
      !Narrowable.admits(Operand->get()->getType()))
    return false;
  Draft::Scaffolding Hidden(D);
  IRBuilderBase::InsertPointGuard Resume(D.B);
  D.B.SetInsertPoint(&Target);
  Type *Ty = Operand->get()->getType();
  Type *Narrow =
      Ty->getWithNewBitWidth(Ty->getScalarSizeInBits() - D.Rng.between(1, 8));
  Value *Cut = D.B.CreateTrunc(Operand->get(), Narrow);
  Operand->set(D.B.CreateIntCast(Cut, Ty, D.Rng.chance(0.5)));
  return true;
}

/// A matcher may forget to check that two operands are one value.
static bool breakRepeat(Draft &D, Instruction &Target) {
  Use *Operand = pickFreeOperand(D, Target);
  if (!Operand || isa<Constant>(Operand->get()) ||
      !Operand->get()->hasNUsesOrMore(2))
    return false;
  Operand->set(D.parameter(Operand->get()->getType()));
  return true;
}

static bool changeFlags(Draft &D, Instruction &Target) {
  return D.isTiny() && addPoisonFlags(Target, D.Rng);
}

bool makeNearMiss(Draft &D) {
  // Those that apply to few instructions weigh more.
  static constexpr struct {
    double Weight;
    bool (*Apply)(Draft &, Instruction &);
  } Changes[] = {{10, changeConstant},   {3, changeOperand},
                 {2, swapOperands},      {8, changePredicate},
                 {4, changeOpcode},      {4, changeIntrinsic},
                 {8, changeShuffleLane}, {0.4, loseHighBits},
                 {0.6, changeFlags},     {6, breakRepeat}};
  for (unsigned Try = 0; Try != 32 && !D.recent().empty(); ++Try) {
    Instruction *Target = D.Rng.pick(D.recent());
    if (D.Rng.pickWeighted(Changes).Apply(D, *Target))
      return true;
  }
  return false;
}

} // namespace iselfuzz::irgen
