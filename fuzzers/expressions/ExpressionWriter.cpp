#include "fuzzers/expressions/ExpressionWriter.h"

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Guards.h"
#include "fuzzers/ir/Pattern.h"
#include "target/profile/ProgramFilter.h"

namespace iselfuzz::irgen {

static Type *floatsLike(Type *Ty, unsigned Width) {
  LLVMContext &Context = Ty->getContext();
  return Ty->getWithNewType(Width <= 16   ? Type::getHalfTy(Context)
                            : Width == 32 ? Type::getFloatTy(Context)
                                          : Type::getDoubleTy(Context));
}

ExpressionWriter::ExpressionWriter(Draft &D, Type *Base, unsigned Ratio)
    : D(D), Results(D) {
  unsigned Width = Base->getScalarSizeInBits();
  Types = {{Sort::Integer, Base},
           {Sort::Wide, Base->getWithNewBitWidth(Ratio * Width)},
           {Sort::Boolean, Base->getWithNewBitWidth(1)},
           {Sort::Float, floatsLike(Base, Width)},
           {Sort::WideFloat, floatsLike(Base, Ratio * Width)},
           {Sort::Lane, Base->getScalarType()}};
  if (auto *Vector = dyn_cast<FixedVectorType>(Base);
      Vector && Width * laneCount(Base) >= 64) {
    unsigned Bits = Width * laneCount(Base), Other = Width;
    while (Other == Width || Other >= Bits)
      Other = D.Rng.pick({8, 16, 32, 64});
    Types[Sort::Half] = VectorType::getHalfElementsVectorType(Vector);
    Types[Sort::Recut] =
        FixedVectorType::get(D.B.getIntNTy(Other), Bits / Other);
  }
}

Value *ExpressionWriter::variable(Sort Wanted, Manner &How) {
  constexpr unsigned ParametersPerType = 4;
  Type *Ty = typeOf(Wanted);
  Draft::Scaffolding Hidden(D);
  if (Carried && Carried->getType() == Ty && !How.IsSafe && !How.HasCarried) {
    How.HasCarried = true;
    return Carried;
  }
  if (Wanted == Sort::Wide && How.Extension)
    return D.B.CreateCast(*How.Extension, variable(Sort::Integer, How), Ty);
  // Few machines pass a mask as it is.
  if (Wanted == Sort::Boolean && (Ty->isVectorTy() || D.Rng.chance(0.5))) {
    Value *Left = variable(Sort::Integer, How);
    return applyPattern(D, "cmp(x, {y|y|0})",
                        {Left, variable(Sort::Integer, How)});
  }
  if (Ty->isVectorTy() && D.Rng.chance(D.Knobs.SplatOperand)) {
    Value *&Scalar = Parameters[{Ty->getScalarType(), 0}];
    if (!Scalar)
      Scalar = D.addParameter(Ty->getScalarType());
    return D.B.CreateVectorSplat(cast<VectorType>(Ty)->getElementCount(),
                                 Scalar);
  }
  Value *&Known = Parameters[{Ty, How.NextParameter++ % ParametersPerType}];
  if (D.Knobs.UsesMemory && isByteSized(Ty) &&
      (D.Rng.chance(D.Knobs.LoadedOperand) ||
       (!Known && !D.hasRoomForParameters())))
    return D.Memory.load(Ty, D.Memory.source(Ty));
  if (!Known)
    Known = D.addParameter(Ty);
  return Known;
}

/// Many combines ask what is known of an operand, and not what it is.
Value *ExpressionWriter::withKnownBits(Value *Variable,
                                       RelatedConstants &Constants) {
  Type *Ty = Variable->getType();
  if (!MultiBit.admits(Ty))
    return Variable;
  if (D.Rng.chance(0.25))
    return applyPattern(D,
                        "{{zext|sext}(n:trunc(x))|sext(cmp(x, {0|C}))|"
                        "shl(1, and(x, 7))|umin(x, C)|and(x, 1)}",
                        {Variable});
  bool Shifts = D.Rng.chance(0.5);
  return applyPattern(
      D, Shifts ? "{shl|lshr|ashr}(x, y)" : "{and|and|or}(x, y)",
      {Variable, Constants.next(Ty, Shifts ? ConstantClass::RelatedAmount
                                           : ConstantClass::Related)});
}

/// Others rewrite an operation if only some of its bits or lanes are used.
void ExpressionWriter::probe(Value *Result, RelatedConstants &Constants) {
  Type *Ty = Result->getType();
  if (Ty->isVectorTy() && !Ty->isScalableTy() && D.Rng.chance(0.4))
    applyPattern(D, "{lane(x)|broadcast(x)|blend(x, 0)|{low|high}(x)}",
                 {Result});
  else if (D.Rng.chance(0.5))
    applyPattern(D, "{and(x, y)|or(x, y)|zext({eq|ne}(and(x, y), 0))}",
                 {Result, Constants.next(Ty, ConstantClass::Related)});
  else
    applyPattern(D,
                 Ty->getScalarSizeInBits() > 8
                     ? "{n:trunc(x)|{lshr|ashr|shl}(x, y)|sext(cmp(x, 0))}"
                     : "{{lshr|ashr|shl}(x, y)|sext(cmp(x, 0))}",
                 {Result, Constants.next(Ty, ConstantClass::RelatedAmount)});
}

Value *ExpressionWriter::build(const Expression &Chosen, Manner How) {
  RelatedConstants Constants(D);
  double Known = D.Rng.chance(D.Knobs.KnownBitsOperands) ? 0.7 : 0;
  SmallVector<Value *, 8> Values;
  for (const ExpressionNode &Node : Chosen) {
    if (!Node.Operation) {
      Value *Next = variable(Node.Of, How);
      Values.push_back(D.Rng.chance(Known) ? withKnownBits(Next, Constants)
                                           : Next);
      continue;
    }
    SmallVector<Value *, 3> Operands;
    const unsigned *Next = Node.Operands.begin();
    for (auto [Of, Class] : Node.Operation->Operands)
      Operands.push_back(Class ? Constants.next(typeOf(Of), *Class)
                               : Values[*Next++]);
    // A byte has no bytes to swap.
    StringRef Pattern = Node.Operation->Pattern;
    if (Pattern.starts_with("bswap") &&
        typeOf(Node.Of)->getScalarSizeInBits() % 16)
      Pattern = "not(x)";
    Values.push_back(applyPattern(D, Pattern, Operands, typeOf(Node.Of)));
  }
  if (MultiBit.admits(Values.back()->getType()) && D.Rng.chance(D.Knobs.Probed))
    probe(Values.back(), Constants);
  bool Unguarded = !How.IsSafe && D.Rng.chance(D.Knobs.Unguarded);
  double Flagged = How.IsSafe ? 0 : D.Rng.pick({0.0, 0.0, 0.0, 0.5});
  for (Instruction *Built : D.recent()) {
    if (D.Rng.chance(Flagged))
      addPoisonFlags(*Built, D.Rng);
    // A division by zero would cost the other expressions their input too.
    guard(D, *Built, !Built->isIntDivRem() && (Unguarded || Built->isCast()));
  }
  return Values.back();
}

/// Whether guards cannot keep the result of \p Node exact.
static bool mayBeInexact(const ExpressionNode &Node) {
  return Node.Operation && (Node.Operation->Pattern.contains("fpto") ||
                            Node.Operation->Pattern.contains("bitcast") ||
                            Node.Operation->Pattern.contains("bit:{"));
}

void ExpressionWriter::branchOn(Value *Condition) {
  Draft::Scaffolding Hidden(D);
  BasicBlock *Taken = BasicBlock::Create(D.B.getContext(), "", &D.function());
  BasicBlock *After = BasicBlock::Create(D.B.getContext(), "", &D.function());
  if (D.Rng.chance(0.5))
    D.B.CreateCondBr(Condition, Taken, After);
  else
    D.B.CreateCondBr(Condition, After, Taken);
  D.B.SetInsertPoint(Taken);
  Results.store(D.B.getInt8(1));
  D.B.CreateBr(After);
  D.B.SetInsertPoint(After);
}

bool ExpressionWriter::write(const Expression &Chosen, bool IsLast) {
  bool Branches = typeOf(Chosen.back().Of)->isIntegerTy(1) && !IsLast &&
                  !D.Knobs.Limits && none_of(Chosen, mayBeInexact) &&
                  D.Rng.chance(0.35);
  Manner How{Branches, std::nullopt, static_cast<unsigned>(D.Rng.below(4))};
  if (D.Rng.chance(0.5))
    How.Extension = D.Rng.pick({Instruction::ZExt, Instruction::SExt});
  size_t Scope = D.openScope();
  Value *Result = nullptr;
  bool IsBuilt =
      D.tryWithinLimits([&] { return (Result = build(Chosen, How)); });
  if (Value *Before = std::exchange(Carried, nullptr);
      Before && Before->use_empty())
    Results.store(Before);
  if (!IsBuilt)
    return false;
  if (IsLast || !D.Knobs.UsesMemory) {
    D.commit();
    return true;
  }
  SmallVector<Value *> Unobserved = D.closeScope(Scope);
  for (Value *Each : Unobserved) {
    if (Branches && Each == Result)
      continue;
    if (Each == Result && Each->getType() == typeOf(Sort::Integer) &&
        D.Rng.chance(D.Knobs.Reuse)) {
      Carried = Each;
      continue;
    }
    // A mask in memory is a matter of its own.
    if (Draft::Scaffolding Hidden(D); Each->getType() == typeOf(Sort::Boolean))
      Each = D.B.CreateIntCast(Each, typeOf(Sort::Integer), D.Rng.chance(0.5));
    Results.store(Each);
  }
  if (Branches)
    branchOn(Result);
  return true;
}

} // namespace iselfuzz::irgen
