#include "fuzzers/patterns/Composer.h"

#include "fuzzers/patterns/Signatures.h"
#include "target/explain/dag/Matcher.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Verifier.h"

namespace iselfuzz::patterns {

/// The plain twin of a strict node, or else \p Opcode.
static unsigned withoutStrictness(unsigned Opcode) {
  switch (Opcode) {
#define DAG_INSTRUCTION(Name, Operands, Rounds, Intrinsic, Node)               \
  case ISD::STRICT_##Node:                                                     \
    return ISD::Node;
#define CMP_INSTRUCTION(Name, Operands, Rounds, Intrinsic, Node)               \
  case ISD::STRICT_##Node:                                                     \
    return ISD::SETCC;
#include "llvm/IR/ConstrainedOps.def"
  default:
    return Opcode;
  }
}

Type *Composer::knownType(uint16_t Index) const {
  const TreeNode &Node = Tree[Index];
  if (Node.hasType())
    return Shop.typeOf(Node.Type);
  if (Node.SameAs)
    return knownType(Node.SameAs);
  unsigned Opcode = withoutStrictness(Node.Opcode);
  ArrayRef Operands =
      ArrayRef(Node.Operands)
          .drop_front(Opcode != Node.Opcode && !Node.Operands.empty());
  const Operation *Op = find_if(
      operations(), [&](const Operation &Each) { return Each.Node == Opcode; });
  if (Opcode == ISD::VSELECT || Opcode == ISD::SELECT)
    Operands = Operands.drop_front(!Operands.empty());
  else if (!Opcode || Op == operations().end() ||
           (Op->Rule != TypeRule::Integer && Op->Rule != TypeRule::Float))
    return nullptr;
  for (uint16_t Operand : Operands)
    if (Type *Ty = knownType(Operand))
      return Ty;
  return nullptr;
}

Type *Composer::anyLegalType(function_ref<bool(Type *)> Suits) {
  auto Choices = to_vector(make_filter_range(Shop.LegalTypes, Suits));
  return Choices.empty() ? nullptr : Rng.pick(Choices);
}

Type *Composer::operandType(const Site &At, unsigned Number,
                            function_ref<bool(Type *)> Suits) {
  if (Type *Ty = Number < At.Operands.size() ? knownType(At.Operands[Number])
                                             : nullptr)
    return Suits(Ty) ? Ty : nullptr;
  return anyLegalType(Suits);
}

const TreeNode &Composer::operandNode(const Site &At, unsigned Number) const {
  static const TreeNode Anything;
  return Number < At.Operands.size() ? Tree[At.Operands[Number]] : Anything;
}

Value *Composer::operand(const Site &At, unsigned Number, Type *Wanted) {
  if (!Wanted)
    return nullptr;
  return Number < At.Operands.size() ? build(At.Operands[Number], Wanted)
                                     : D.addParameter(Wanted);
}

Value *Composer::convert(Value *V, Type *Wanted) {
  if (!V || !Wanted || V->getType() == Wanted)
    return V;
  Type *Ty = V->getType();
  if (CastInst::isBitCastable(Ty, Wanted))
    return B.CreateBitCast(V, Wanted);
  if (CastInst::castIsValid(Instruction::Trunc, Ty, Wanted))
    return B.CreateTrunc(V, Wanted);
  // A true lane of a vector has all of its bits set.
  if (CastInst::castIsValid(Instruction::ZExt, Ty, Wanted))
    return B.CreateIntCast(V, Wanted, Ty->isVectorTy());
  return nullptr;
}

Value *Composer::fromLesson(uint16_t Index, Type *Ty, double MaxMisfit) {
  SmallSetVector<Type *, 4> Types;
  for (uint16_t Each :
       concat<const uint16_t>(ArrayRef(Index), Tree[Index].Operands))
    if (Type *Known = Each == Index ? Ty : knownType(Each); Shop.isLegal(Known))
      Types.insert(Known);
  for (const TreeNode &Other : Tree)
    if (Type *Known = Shop.typeOf(Other.Type);
        Types.empty() && Shop.isLegal(Known))
      Types.insert(Known);
  // An operation on the first lane of a vector may name only the lane's type.
  if (!Ty && Types.size() == 1)
    if (auto *Vector = find_if(Shop.LegalTypes,
                               [&](Type *Each) {
                                 return Each->isVectorTy() &&
                                        Each->getScalarType() == Types[0];
                               });
        Vector != Shop.LegalTypes.end())
      Types.insert(*Vector);
  if (Types.empty() && !Shop.LegalTypes.empty())
    Types.insert(Rng.pick(Shop.LegalTypes));
  std::optional<Tile> Best;
  for (Type *Each : Types) {
    // Learning takes time, so the next type is asked only if need be.
    if (Best && Best->Misfit < 4)
      break;
    const Lessons *Known = Taught.LessonsFor(Each);
    std::optional<Tile> Found =
        Known ? findTile(Tree, Index, Shop.isLegal(Ty) ? MVT::getVT(Ty) : MVT(),
                         *Known, Rng)
              : std::nullopt;
    if (Found && (!Best || Found->Misfit < Best->Misfit))
      Best = std::move(Found);
  }
  if (!Best || Best->Misfit > MaxMisfit)
    return nullptr;
  IsStrict |= Best->Taught->IsStrict;
  const Module &Fragment = Taught.FragmentOf(*Best->Taught);
  SmallVector<Value *> Arguments;
  for (Argument &Parameter : bodyOf(Fragment).args()) {
    auto Bound = Best->Bound.find(Parameter.getArgNo());
    Value *Made = Bound == Best->Bound.end()
                      ? nullptr
                      : build(Bound->second, Parameter.getType());
    Arguments.push_back(Made ? Made : D.addParameter(Parameter.getType()));
  }
  Spliced Copy = splice(D, Fragment, Arguments);
  return Copy.Result || Copy.Copies.empty() ? Copy.Result : Copy.Copies.back();
}

/// How well IR's type \p Own stands for the DAG's, which may be unknown.
static std::optional<unsigned> misfitOf(Type *Own, Type *InDAG) {
  if (Own->isStructTy())
    Own = Own->getStructElementType(0);
  if (!InDAG || Own == InDAG || (Own->isPointerTy() && InDAG->isIntegerTy()))
    return 0;
  // It is promoted.
  if (Own->isIntegerTy() && InDAG->isIntegerTy() &&
      Own->getIntegerBitWidth() < InDAG->getIntegerBitWidth())
    return 1;
  return std::nullopt;
}

Value *Composer::callIntrinsic(uint16_t Index, Type *Ty) {
  Intrinsic::ID ID = intrinsicAt(Tree, Index);
  if (!ID || !Shop.HasExtras)
    return nullptr;
  const TreeNode &Node = Tree[Index];
  Site At{
      Node, Node.Opcode,
      ArrayRef(Node.Operands).drop_front(*intrinsicOperand(Node.Opcode) + 1),
      Ty};
  SmallVector<Type *> Given = {knownType(Index)};
  for (uint16_t Operand : At.Operands)
    Given.push_back(knownType(Operand));
  SmallVector<Type *> Named = Given;
  Named.push_back(Ty);
  erase(Named, nullptr);
  // Any type that the table leaves out is the only one that the pattern allows.
  if (Named.empty() || Rng.chance(0.1))
    if (Type *Guess = anyLegalType([](Type *) { return true; }))
      Named.push_back(Guess);
  auto Misfit = [&](FunctionType *Signature) -> std::optional<unsigned> {
    unsigned Sum = Ty && Signature->getReturnType() != Ty;
    for (auto [Own, InDAG] : zip(Signature->subtypes(), Given)) {
      std::optional<unsigned> One = misfitOf(Own, InDAG);
      if (!One)
        return std::nullopt;
      Sum += *One;
    }
    return Sum;
  };
  auto Immediate = [&](unsigned Number) -> uint64_t {
    if (std::optional<int64_t> Choice = choiceFor(operandNode(At, Number)))
      return *Choice;
    return Rng.below(std::min(intrinsicRules(Shop).MaxImmediate + 1,
                              Rng.pick({2U, 4U, 8U, 256U})));
  };
  std::optional<ModelCall> Model =
      findCall({ID, withRelatives(Named, Shop), Misfit, Immediate,
                /*MaxSignatures=*/1000},
               Shop, Rng);
  if (!Model)
    return nullptr;
  const CallInst &Like = *Model->Call;
  SmallVector<Value *> Operands;
  for (const Use &Each : Like.args()) {
    unsigned Number = Each.getOperandNo();
    Value *Made =
        isa<Constant>(Each) ? Each.get() : operand(At, Number, Each->getType());
    if (!Made)
      return nullptr;
    Operands.push_back(isa<Constant>(Each) ? Made
                                           : keepNearby(D, Like, Number, Made));
  }
  Value *Call = B.CreateCall(
      D.module().getOrInsertFunction(Like.getCalledFunction()->getName(),
                                     Like.getFunctionType()),
      Operands);
  return Index && Call->getType()->isStructTy() ? B.CreateExtractValue(Call, 0)
                                                : Call;
}

Value *Composer::make(uint16_t Index, Type *Wanted) {
  const TreeNode &Node = Tree[Index];
  Type *Ty = knownType(Index);
  if (Node.What != TreeNode::Operation || Node.is(ISD::Constant) ||
      Node.is(ISD::TargetConstant) || Node.is(ISD::ConstantFP))
    return Wanted || Ty ? leaf(Node, Wanted ? Wanted : Ty) : nullptr;
  Ty = Ty ? Ty : Wanted;
  if (intrinsicOperand(Node.Opcode))
    return callIntrinsic(Index, Ty);
  constexpr double Any = 1000, Close = 1.5;
  if (Node.Opcode >= ISD::BUILTIN_OP_END)
    return fromLesson(Index, Ty, Any);
  // Some shapes come only from one intrinsic or idiom as a whole.
  if (Value *Whole = Rng.chance(0.15) ? fromLesson(Index, Ty, Close) : nullptr)
    return Whole;
  unsigned Opcode = withoutStrictness(Node.Opcode);
  bool HasChain = Opcode != Node.Opcode && !Node.Operands.empty();
  if (HasChain && !Shop.HasExtras)
    return nullptr;
  IsStrict |= HasChain;
  if (Value *Common = commonNode(
          {Node, Opcode, ArrayRef(Node.Operands).drop_front(HasChain), Ty}))
    return Common;
  return fromLesson(Index, Ty, Any);
}

Value *Composer::build(uint16_t Index, Type *Wanted) {
  if (Tree[Index].SameAs)
    return build(Tree[Index].SameAs, Wanted);
  if (!Built[Index])
    Built[Index] = Wanted && Wanted->isPointerTy()
                       ? anyAddress(Shop.typeOf(Tree[0].Type))
                       : make(Index, Wanted);
  return convert(Built[Index], Wanted);
}

std::optional<Proposal> compose(const PatternTree &Pattern,
                                const Workshop &Shop, const Teacher &Taught,
                                RangeEnd End, Random &Rng) {
  Sketch Made(Shop, Rng);
  Composer Maker(Pattern.Nodes, Shop, Taught, End, Made.D);
  Value *Root = Maker.build(0, nullptr);
  if (!Root)
    return std::nullopt;
  std::unique_ptr<Module> Fragment = Made.finish(Root);
  if (verifyFunction(bodyOf(*Fragment)) ||
      !Shop.Allowed.excess(*Fragment).empty())
    return std::nullopt;
  return Proposal{std::move(Fragment), Maker.IsStrict, Pattern.NeedsMinSize,
                  End};
}

} // namespace iselfuzz::patterns
