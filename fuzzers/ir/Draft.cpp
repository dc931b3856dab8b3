#include "fuzzers/ir/Draft.h"

#include "fuzzers/ir/Annotations.h"
#include "fuzzers/ir/Constants.h"
#include "fuzzers/ir/Scalable.h"
#include "target/profile/ProgramFilter.h"

#include "llvm/IR/InstIterator.h"

namespace iselfuzz::irgen {

/// Values with more lanes or limbs than this are not handled piece by piece.
static constexpr unsigned MaxPieces = 8;
static constexpr unsigned LimbWidth = 64;

Draft::Draft(Function &Body, const TargetSemantics &Semantics,
             const IRKnobs &Knobs, Random &Rng, unsigned Size)
    : Semantics(Semantics), Knobs(Knobs), Rng(Rng),
      B(Body.getContext(), NoFolder(),
        IRBuilderCallbackInserter([this](Instruction *Built) {
          if (Recording)
            Recent.push_back(Built);
        })),
      Types(*Body.getParent(), Semantics, Knobs, Rng), Memory(*this),
      Body(Body), Size(Size) {}

bool Draft::dares(double Probability) {
  return Rng.chance(Size <= 2 ? Probability : Probability * 2 / Size);
}

Constant *Draft::wholeConstant(Type *Ty) {
  if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    SmallVector<Constant *, 16> Elements(Array->getNumElements());
    for (Constant *&Element : Elements)
      Element = wholeConstant(Array->getElementType());
    return ConstantArray::get(Array, Elements);
  }
  if (Ints.vectors().admits(Ty) && Rng.chance(Knobs.NonSplat / 6)) {
    // A progression, which some machines make with one instruction.
    APInt First = pickInteger(Ty->getScalarSizeInBits(), Rng);
    APInt Step = pickInteger(Ty->getScalarSizeInBits(), Rng);
    unsigned Repeats = Rng.pick({1, 1, 2, 4});
    return constantByLane(Ty, [&](unsigned Lane) {
      return B.getInt(First + Step * (Lane / Repeats));
    });
  }
  // Lanes repeat with a period: 1 makes a splat.
  unsigned Period = 1;
  if (Ty->isVectorTy() && Rng.chance(Knobs.NonSplat))
    Period = std::min(laneCount(Ty), Rng.pick({2U, 4U, 64U, 64U}));
  SmallVector<Constant *, 16> Cycle(Period);
  for (Constant *&Lane : Cycle)
    Lane = pickScalarConstant(Ty->getScalarType(), Rng);
  return constantByLane(Ty,
                        [&](unsigned Lane) { return Cycle[Lane % Period]; });
}

Constant *Draft::withPoisonLanes(Constant *Whole) {
  Type *Ty = Whole->getType();
  if (laneCount(Ty) < 2 || Ty->isScalableTy() || !dares(Knobs.PoisonLane))
    return Whole;
  unsigned Kept = Rng.below(laneCount(Ty));
  return constantByLane(Ty, [&](unsigned Lane) {
    return Lane != Kept && Rng.chance(0.3)
               ? PoisonValue::get(Ty->getScalarType())
               : Whole->getAggregateElement(Lane);
  });
}

Constant *Draft::constant(Type *Ty) {
  return withPoisonLanes(wholeConstant(Ty));
}

Argument *Draft::addParameter(Type *Ty) {
  auto *Parameter = new Argument(Ty);
  Parameters.emplace_back(Parameter);
  return Parameter;
}

Value *Draft::parameter(Type *Ty) {
  if (!hasRoomForParameters())
    for (Value *Earlier : reverse(OfferedParameters))
      if (Earlier->getType() == Ty)
        return Earlier;
  return OfferedParameters.emplace_back(addParameter(Ty));
}

Value *Draft::sharedParameter(Type *Ty) {
  Value *&Known = SharedParameters[Ty];
  if (!Known || Rng.chance(0.15))
    Known = addParameter(Ty);
  return Known;
}

Value *Draft::operand(Type *Ty) {
  return Rng.chance(Knobs.ConstantOperand) ? constant(Ty) : variable(Ty);
}

Value *Draft::variable(Type *Ty) {
  for (Candidate &Earlier : reverse(Pool)) {
    if (Earlier.Fresh && Earlier.Result->getType() == Ty &&
        Rng.chance(Knobs.Chain)) {
      Earlier.Fresh = false;
      return Earlier.Result;
    }
  }
  if (Rng.chance(isTiny() ? Knobs.Reuse : 4 * Knobs.Reuse))
    if (Value *Again = reuse(Ty))
      return Again;
  if (!isNative(Ty) && Rng.chance(Knobs.Piecewise))
    if (Value *Assembled = assemble(Ty))
      return Assembled;
  return input(Ty);
}

Value *Draft::reuse(Type *Ty) {
  SmallVector<Value *, 16> Choices;
  for (Value *Parameter : OfferedParameters)
    if (Parameter->getType() == Ty)
      Choices.push_back(Parameter);
  for (const Candidate &Earlier : Pool)
    if (Earlier.Result->getType() == Ty)
      Choices.push_back(Earlier.Result);
  return Choices.empty() ? nullptr : Rng.pick(Choices);
}

/// Nothing says where the bits of a short scalable mask lie in memory.
static bool hasNoLayout(Type *Ty) {
  return Ty->isScalableTy() &&
         Ty->getPrimitiveSizeInBits().getKnownMinValue() % 8;
}

Value *Draft::input(Type *Ty) {
  if (Ty->isVectorTy() && Rng.chance(Knobs.SplatOperand)) {
    Value *Scalar = input(Ty->getScalarType());
    Scaffolding Hidden(*this);
    return B.CreateVectorSplat(cast<VectorType>(Ty)->getElementCount(), Scalar);
  }
  if (!Knobs.UsesMemory || hasNoLayout(Ty) ||
      (hasRoomForParameters() && !Rng.chance(Knobs.LoadedOperand)))
    return parameter(Ty);
  LoadInst *Load = Memory.load(Ty, Memory.source(Ty));
  addPromise(*this, *Load);
  return Load;
}

static IntegerType *limbFor(Type *Ty) {
  unsigned Width = PowerOf2Ceil(Ty->getIntegerBitWidth());
  return IntegerType::get(Ty->getContext(), std::clamp(Width, 8U, LimbWidth));
}

/// The native type that \p Ty, a vector of odd integers, fits in lane by lane.
static Type *nativeContainer(Type *Ty) {
  if (!Ty->isIntOrIntVectorTy() || Ty->getScalarSizeInBits() > LimbWidth)
    return nullptr;
  Type *Container = Ty->getWithNewType(limbFor(Ty->getScalarType()));
  return isNative(Container) ? Container : nullptr;
}

static unsigned pieceCount(Type *Ty) {
  unsigned Limbs = Ty->isIntOrIntVectorTy()
                       ? divideCeil(Ty->getScalarSizeInBits(), LimbWidth)
                       : 1;
  return laneCount(Ty) * Limbs;
}

Value *Draft::assemble(Type *Ty) {
  Scaffolding Hidden(*this);
  if (Type *Container = nativeContainer(Ty))
    return B.CreateTrunc(input(Container), Ty);
  if (Ty->isScalableTy() || pieceCount(Ty) > MaxPieces)
    return nullptr;
  if (Ty->isVectorTy()) {
    Type *LaneTy = Ty->getScalarType();
    Value *Whole = PoisonValue::get(Ty);
    for (unsigned Index = 0; Index != laneCount(Ty); ++Index) {
      Value *Lane = isNative(LaneTy) ? input(LaneTy) : assemble(LaneTy);
      Whole = B.CreateInsertElement(Whole, Lane, Index);
    }
    return Whole;
  }
  Value *Whole = B.CreateZExt(input(limbFor(Ty)), Ty);
  for (unsigned Limb = 1; Limb != pieceCount(Ty); ++Limb) {
    Value *Next = B.CreateZExt(input(limbFor(Ty)), Ty);
    Whole = B.CreateOr(Whole, B.CreateShl(Next, Limb * LimbWidth));
  }
  return Whole;
}

SmallVector<Value *> Draft::takeApart(Value *Result) {
  Scaffolding Hidden(*this);
  Type *Ty = Result->getType();
  if (isNative(Ty) || !Rng.chance(Knobs.Piecewise))
    return {Result};
  if (Type *Container = nativeContainer(Ty))
    return {B.CreateIntCast(Result, Container, Rng.chance(0.5))};
  if (Ty->isScalableTy() || pieceCount(Ty) > MaxPieces)
    return {Result};
  SmallVector<Value *> Pieces;
  if (Ty->isVectorTy()) {
    for (unsigned Lane = 0; Lane != laneCount(Ty); ++Lane)
      Pieces.push_back(B.CreateExtractElement(Result, Lane));
    return Pieces;
  }
  for (unsigned Limb = 0; Limb != pieceCount(Ty); ++Limb)
    Pieces.push_back(B.CreateTrunc(
        Limb ? B.CreateLShr(Result, Limb * LimbWidth) : Result, limbFor(Ty)));
  return Pieces;
}

Value *Draft::latest() const {
  for (const Candidate &Earlier : reverse(Pool))
    if (Earlier.Fresh && Earlier.Result->use_empty())
      return Earlier.Result;
  return nullptr;
}

void Draft::replace(Instruction &Old, Instruction *New) {
  *find(Recent, &Old) = New;
  New->insertBefore(Old.getIterator());
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

void Draft::commit() {
  for (Instruction *Built : Recent)
    if (Built->getType()->isSingleValueType())
      Pool.push_back({Built, Built->use_empty()});
  Recent.clear();
}

void Draft::offer(Value &Known) {
  if (Numbers.admits(Known.getType()))
    Pool.push_back({&Known, false});
}

bool Draft::tryWithinLimits(function_ref<bool()> Build) {
  if (!Knobs.Limits && Knobs.Scalable == 0)
    return Build();
  SmallPtrSet<Value *, 32> Old;
  for (Instruction &Earlier : instructions(Body))
    Old.insert(&Earlier);
  for (GlobalObject &Earlier : module().global_objects())
    Old.insert(&Earlier);
  auto Before = std::tuple(Pool, Recent, OfferedParameters);
  size_t ParameterCount = Parameters.size();
  if (!Build())
    return false;

  SmallVector<Instruction *> Added(make_pointer_range(instructions(Body)));
  erase_if(Added, [&](Instruction *Each) { return Old.contains(Each); });
  constexpr double Unscalable = 0.01;
  bool MayBeUnscalable = Rng.chance(Unscalable);
  if (all_of(Added, [&](Instruction *Each) {
        return (!Knobs.Limits || Knobs.Limits->excess(*Each).empty()) &&
               (MayBeUnscalable || !needsUnrolling(*Each));
      }))
    return true;
  for (Instruction *Each : Added)
    Each->dropAllReferences();
  for (Instruction *Each : Added)
    Each->eraseFromParent();
  for (GlobalObject *Each :
       to_vector(make_pointer_range(module().global_objects())))
    if (!Old.contains(Each))
      Each->eraseFromParent();
  std::tie(Pool, Recent, OfferedParameters) = Before;
  Abandoned += Parameters.size() - ParameterCount;
  return false;
}

SmallVector<Value *> Draft::closeScope(size_t Scope) {
  commit();
  SmallVector<Value *> Unobserved;
  for (const Candidate &Local : drop_begin(Pool, Scope))
    if (isa<Instruction>(Local.Result) &&
        (Local.Result->use_empty() || Rng.chance(Knobs.ExtraUse)))
      Unobserved.push_back(Local.Result);
  Pool.truncate(Scope);
  return Unobserved;
}

void Draft::observe(ArrayRef<Value *> Results) {
  for (Value *Result : Results)
    for (Value *Piece : takeApart(Result)) {
      if (Scaffolding Hidden(*this); hasNoLayout(Piece->getType()))
        Piece = B.CreateZExt(Piece, Piece->getType()->getWithNewType(limbFor(
                                        Piece->getType()->getScalarType())));
      Memory.store(Piece, Memory.sink(Piece->getType()));
    }
}

} // namespace iselfuzz::irgen
