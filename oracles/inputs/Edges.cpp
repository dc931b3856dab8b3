#include "oracles/inputs/Edges.h"

#include "oracles/inputs/InputMemory.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace iselfuzz {

/// Whether \p I chooses by the order of its first two operands.
static bool compares(const Instruction &I) {
  return isa<ICmpInst, MinMaxIntrinsic, CmpIntrinsic>(I);
}

/// The opcode of \p I, or of the sum or product that an intrinsic checks.
static unsigned arithmeticOf(const Instruction &I) {
  if (const auto *Checked = dyn_cast<BinaryOpIntrinsic>(&I))
    return Checked->getBinaryOp();
  return I.getOpcode();
}

static Intrinsic::ID intrinsicOf(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

SmallVector<const Instruction *> findEdges(const Function &F) {
  SmallVector<const Instruction *> Edges;
  for (const Instruction &I : instructions(F)) {
    if (I.getNumOperands() == 0 ||
        !I.getOperand(0)->getType()->isIntOrIntVectorTy() ||
        I.getOperand(0)->getType()->isIntOrIntVectorTy(1))
      continue;
    // The other inputs have the limits of an argument's own type.
    bool IsComputed = isa<Instruction>(I.getOperand(0));
    if (compares(I) || isa<SwitchInst, BinaryOpIntrinsic>(I))
      Edges.append(3, &I);
    else if (is_contained({Instruction::Add, Instruction::Sub},
                          I.getOpcode()) ||
             (IsComputed &&
              (isa<TruncInst>(I) || I.isIntDivRem() ||
               is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz},
                            intrinsicOf(I)))))
      Edges.push_back(&I);
  }
  return Edges;
}

EdgeSolver::EdgeSolver(const Function &F, CallInput Input,
                       const TargetSemantics &Semantics,
                       InterpreterOptions Options)
    : Base(std::move(Input)) {
  std::optional<std::pair<unsigned, uint64_t>> LastRead;
  auto OnRead = [&](unsigned Buffer, uint64_t Offset, Type *, uint64_t) {
    LastRead = {Buffer, Offset};
  };
  auto OnValue = [&](const Value &Which, const RefValue &Got) {
    auto Read = std::exchange(LastRead, std::nullopt);
    if (Got.Ty && Got.Ty->isIntOrIntVectorTy() &&
        Values.try_emplace(&Which, Got).second && Read && isa<LoadInst>(Which))
      Reads[&Which] = *Read;
  };
  Options.OnBufferRead = OnRead;
  Options.OnValue = OnValue;
  interpret(F, Base, Semantics, Options);
}

/// Works on one lane of each vector.
class EdgeSolver::LaneSolver {
public:
  /// The arguments and loads that are changed, with their new values.
  using Changes = SmallMapVector<const Value *, RefValue, 2>;

  LaneSolver(const EdgeSolver &Run, unsigned Index, Random &Rng, Changes &Made)
      : Run(Run), Index(Index), Rng(Rng), Made(Made) {}

  bool reach(const Instruction &Edge, int Side);

private:
  std::optional<APInt> valueOf(const Value *Wanted) const;
  /// Tries to make \p Wanted equal \p Goal.
  bool solve(const Value *Wanted, const APInt &Goal);
  bool undo(const Instruction &I, const APInt &Goal);
  /// Calls \p Try on the first two operands of \p I in either order, with the
  /// position of one, its value and the other's, and solves for what it gives.
  bool forEither(
      const Instruction &I,
      function_ref<std::optional<APInt>(unsigned, const APInt &, const APInt &)>
          Try);

  const EdgeSolver &Run;
  const unsigned Index;
  Random &Rng;
  Changes &Made;
  unsigned StepsLeft = 24;
};

std::optional<APInt>
EdgeSolver::LaneSolver::valueOf(const Value *Wanted) const {
  if (const auto *Fixed = dyn_cast<Constant>(Wanted)) {
    if (Fixed->getType()->isVectorTy())
      Fixed = Fixed->getType()->isScalableTy()
                  ? Fixed->getSplatValue()
                  : Fixed->getAggregateElement(Index);
    const auto *Number = dyn_cast_or_null<ConstantInt>(Fixed);
    return Number ? std::optional(Number->getValue()) : std::nullopt;
  }
  auto Known = Run.Values.find(Wanted);
  if (Known == Run.Values.end())
    return std::nullopt;
  ArrayRef<Lane> Lanes = Known->second.Lanes;
  return Lanes[Index % Lanes.size()].Bits;
}

bool EdgeSolver::LaneSolver::solve(const Value *Wanted, const APInt &Goal) {
  auto Known = Run.Values.find(Wanted);
  if (Known == Run.Values.end() || StepsLeft == 0)
    return false;
  --StepsLeft;
  if (const auto *I = dyn_cast<Instruction>(Wanted); I && !Run.Reads.count(I))
    return undo(*I, Goal);
  MutableArrayRef<Lane> Lanes =
      Made.insert({Wanted, Known->second}).first->second.Lanes;
  Lanes[Index % Lanes.size()].Bits = Goal;
  return true;
}

bool EdgeSolver::LaneSolver::forEither(
    const Instruction &I,
    function_ref<std::optional<APInt>(unsigned, const APInt &, const APInt &)>
        Try) {
  std::optional<APInt> Both[] = {valueOf(I.getOperand(0)),
                                 valueOf(I.getOperand(1))};
  unsigned First = Rng.below(2);
  return Both[0] && Both[1] &&
         any_of(std::array{First, 1 - First}, [&](unsigned Which) {
           std::optional<APInt> Goal =
               Try(Which, *Both[Which], *Both[1 - Which]);
           return Goal && solve(I.getOperand(Which), *Goal);
         });
}

/// What the operand at \p Position, which was \p Old, must be for \p Opcode to
/// give \p Goal or come near it. It keeps the bits that make no difference.
static std::optional<APInt> inverse(unsigned Opcode, const APInt &Goal,
                                    unsigned Position, const APInt &Old,
                                    const APInt &Other) {
  unsigned Width = Goal.getBitWidth();
  switch (Opcode) {
  case Instruction::Add:
    return Goal - Other;
  case Instruction::Sub:
    return Position == 0 ? Goal + Other : Other - Goal;
  case Instruction::Xor:
    return Goal ^ Other;
  case Instruction::And:
    return (Goal & Other) | (Old & ~Other);
  case Instruction::Or:
    return (Goal & ~Other) | (Old & Other);
  case Instruction::Mul: {
    if (Other.isZero())
      return std::nullopt;
    unsigned Zeros = Other.countr_zero();
    return Goal.lshr(Zeros) * Other.lshr(Zeros).multiplicativeInverse();
  }
  default:
    break;
  }
  if (Position != 0)
    return std::nullopt;
  unsigned Amount = Other.getLimitedValue(Width);
  switch (Opcode) {
  case Instruction::Shl:
    return Goal.lshr(Amount) | (Old & APInt::getHighBitsSet(Width, Amount));
  case Instruction::LShr:
  case Instruction::AShr:
    return Goal.shl(Amount) | (Old & APInt::getLowBitsSet(Width, Amount));
  case Instruction::UDiv:
  case Instruction::SDiv:
    return Goal * Other;
  case Instruction::URem:
  case Instruction::SRem:
    if (Other.isZero())
      return std::nullopt;
    return Old + Goal -
           (Opcode == Instruction::URem ? Old.urem(Other) : Old.srem(Other));
  default:
    return std::nullopt;
  }
}

bool EdgeSolver::LaneSolver::undo(const Instruction &I, const APInt &Goal) {
  if (isa<BinaryOperator, BinaryOpIntrinsic>(I))
    return forEither(I, [&](unsigned Which, auto &Old, auto &Other) {
      return inverse(arithmeticOf(I), Goal, Which, Old, Other);
    });
  if (isa<MinMaxIntrinsic>(I))
    return forEither(I, [&](unsigned, auto &, auto &) { return Goal; });
  if (const auto *Choice = dyn_cast<SelectInst>(&I)) {
    std::optional<APInt> Condition = valueOf(Choice->getCondition());
    return Condition && solve(I.getOperand(Condition->isOne() ? 1 : 2), Goal);
  }
  if (isa<PHINode>(I))
    return any_of(I.operand_values(), [&](const Value *Incoming) {
      return valueOf(Incoming) == valueOf(&I) && solve(Incoming, Goal);
    });
  std::optional<APInt> Old =
      I.getNumOperands() ? valueOf(I.getOperand(0)) : std::nullopt;
  if (!Old)
    return false;
  if (isa<ZExtInst, SExtInst, TruncInst, FreezeInst>(I)) {
    Old->insertBits(
        Goal.trunc(std::min(Goal.getBitWidth(), Old->getBitWidth())), 0);
    return solve(I.getOperand(0), *Old);
  }
  switch (intrinsicOf(I)) {
  case Intrinsic::abs:
    return solve(I.getOperand(0), Old->isNegative() ? -Goal : Goal);
  case Intrinsic::bswap:
    return solve(I.getOperand(0), Goal.byteSwap());
  case Intrinsic::bitreverse:
    return solve(I.getOperand(0), Goal.reverseBits());
  default:
    return false;
  }
}

bool EdgeSolver::LaneSolver::reach(const Instruction &Edge, int Side) {
  const Value *First = Edge.getOperand(0);
  unsigned Width = First->getType()->getScalarSizeInBits();
  APInt Beside = APInt(64, Side, /*isSigned=*/true).sextOrTrunc(Width);
  if (compares(Edge))
    return forEither(Edge, [&](unsigned Which, auto &, const APInt &Other) {
      return Which == 0 ? Other + Beside : Other - Beside;
    });
  if (const auto *Switch = dyn_cast<SwitchInst>(&Edge))
    return Switch->getNumCases() != 0 &&
           solve(First,
                 (Switch->case_begin() + Rng.below(Switch->getNumCases()))
                         ->getCaseValue()
                         ->getValue() +
                     Beside);

  // Where a number of this many bits wraps, as unsigned or as signed.
  unsigned Bits =
      isa<TruncInst>(Edge) ? Edge.getType()->getScalarSizeInBits() : Width;
  const auto *Checked = dyn_cast<BinaryOpIntrinsic>(&Edge);
  bool IsSigned = Checked ? Checked->isSigned() : Rng.chance(0.5);
  APInt Limit = APInt::getLowBitsSet(Width, Bits - IsSigned) + 1;
  unsigned Opcode = arithmeticOf(Edge);
  if (Opcode == Instruction::Add || Opcode == Instruction::Sub)
    return forEither(Edge, [&](unsigned Which, auto &Old, auto &Other) {
      return inverse(Opcode, Limit + Beside, Which, Old, Other);
    });
  if (Opcode == Instruction::Mul || Edge.isIntDivRem())
    return forEither(Edge, [&](unsigned, auto &, const APInt &Other) {
      APInt Most = Other.isZero() ? Other : (Limit - 1).udiv(Other);
      return (Edge.isIntDivRem() ? Most * Other : Most) + Beside;
    });
  return solve(First, (Rng.chance(0.5) ? Limit : -Limit) + Beside);
}

std::optional<CallInput> EdgeSolver::reach(const Instruction &Edge, int Side,
                                           Random &Rng) const {
  size_t Lanes = 1;
  for (const Value *Operand : Edge.operand_values())
    if (auto Known = Values.find(Operand); Known != Values.end())
      Lanes = std::max(Lanes, Known->second.Lanes.size());
  LaneSolver::Changes Made;
  // All lanes take the same steps, or one would undo what another relies on.
  uint64_t Seed = Rng.next();
  for (unsigned Index : seq<unsigned>(Lanes)) {
    Random Steps(Seed);
    LaneSolver(*this, Index, Steps, Made)
        .reach(Edge, static_cast<int>((Side + 1 + Index) % 3) - 1);
  }
  if (Made.empty())
    return std::nullopt;

  CallInput Changed = Base;
  for (auto &[Which, New] : Made) {
    for (Lane &Each : New.Lanes)
      Each = Lane::exactly(Each.Bits);
    if (const auto *Parameter = dyn_cast<Argument>(Which)) {
      if (Parameter->getParent() == Edge.getFunction())
        Changed.Arguments[Parameter->getArgNo()] = New;
      continue;
    }
    auto [Buffer, Offset] = Reads.lookup(Which);
    std::vector<uint8_t> Bytes = bytesOf(New, Edge.getDataLayout());
    if (std::vector<uint8_t> &Memory = Changed.Buffers[Buffer].Bytes;
        Offset + Bytes.size() <= Memory.size())
      copy(Bytes, Memory.begin() + Offset);
  }
  return Changed;
}

} // namespace iselfuzz
