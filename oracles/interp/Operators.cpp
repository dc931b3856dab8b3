// The instructions and constant expressions that turn values into a value.

#include "oracles/interp/Machine.h"
#include "support/compat/IR.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

#include <algorithm>

namespace iselfuzz::interp {

/// Appends \p Meaning of each lane of \p Args. A scalar stands for every lane.
template <typename Fn>
static void mapLanes(RefValue &Result, unsigned Count, Operands Args,
                     Fn Meaning) {
  SmallVector<Lane, 3> Lanes(Args.size());
  Result.Lanes.reserve(Result.Lanes.size() + Count);
  for (unsigned Index = 0; Index < Count; ++Index) {
    // Assigning reuses the memory of wide integers.
    for (auto [Each, Arg] : zip_equal(Lanes, Args))
      Each = Arg.Lanes[Arg.Lanes.size() == 1 ? 0 : Index];
    Result.Lanes.push_back(Meaning(ArrayRef(Lanes)));
  }
}

template <typename Fn>
static RefValue mapLanes(Type *Ty, Operands Args, Fn Meaning) {
  RefValue Result{Ty, {}};
  mapLanes(Result, laneCount(Ty), Args, Meaning);
  return Result;
}

static const fltSemantics *formatOf(Type *Ty) {
  return Ty->isFPOrFPVectorTy() ? &Ty->getScalarType()->getFltSemantics()
                                : nullptr;
}

ScalarOp Machine::describe(unsigned Code, const Operator &Op, Type *From,
                           Type *To) {
  ScalarOp Described{.Code = Code,
                     .Width = laneWidth(To, Layout),
                     .From = formatOf(From),
                     .To = formatOf(To)};
  if (const auto *Wrapping = dyn_cast<OverflowingBinaryOperator>(&Op)) {
    Described.NSW = Wrapping->hasNoSignedWrap();
    Described.NUW = Wrapping->hasNoUnsignedWrap();
  }
  const auto *I = dyn_cast<Instruction>(&Op);
  if (!I)
    return Described;
  if (isa<TruncInst>(I)) {
    Described.NSW = I->hasNoSignedWrap();
    Described.NUW = I->hasNoUnsignedWrap();
  }
  if (const auto *Compare = dyn_cast<CmpInst>(I))
    Described.Predicate = Compare->getPredicate();
  else if (const auto *Predicated = dyn_cast<VPCmpIntrinsic>(I))
    Described.Predicate = Predicated->getPredicate();
  else if (const auto *Strict = dyn_cast<ConstrainedFPCmpIntrinsic>(I))
    Described.Predicate = Strict->getPredicate();
  Described.Exact = isa<PossiblyExactOperator>(I) && I->isExact();
  Described.NonNeg = isa<PossiblyNonNegInst>(I) && I->hasNonNeg();
  Described.Disjoint = isa<PossiblyDisjointInst>(I) &&
                       cast<PossiblyDisjointInst>(I)->isDisjoint();
  Described.SameSign = hasSameSignFlag(*I);
  if (!Described.From && !Described.To)
    return Described;

  Described.FastMath = Top->Floats.Flags;
  Described.MayInvertQuietBit = MayInvertQuietBit;
  Described.MayFlushDenormals = Top->Floats.MayFlushDenormals ||
                                I->hasMetadata("amdgpu.ignore.denormal.mode");
  if (isa<FPMathOperator>(I))
    Described.FastMath |= I->getFastMathFlags();
  if (I->hasMetadata(LLVMContext::MD_fpmath))
    Described.FastMath.setApproxFunc();
  Described.Rounding = roundingOf(Described, *I);
  return Described;
}

RoundingMode Machine::roundingOf(const ScalarOp &Op, const Instruction &I) {
  auto IsCommon = [](const fltSemantics *Format) {
    return Format == &APFloat::IEEEsingle() || Format == &APFloat::IEEEdouble();
  };
  if (Semantics.HasExcessPrecision && (IsCommon(Op.From) || IsCommon(Op.To)))
    return RoundingMode::Dynamic;
  // Only a constrained operation keeps its place among changes of the mode.
  if (Rounding == RoundingMode::NearestTiesToEven &&
      (isa<ConstrainedFPIntrinsic>(I) || !M.getFunction("llvm.set.rounding")))
    return Rounding;
  // Expansions count on the default, as in x - x for a conversion of 0.
  if (Rounding != RoundingMode::NearestTiesToEven &&
      !isa<ConstrainedFPIntrinsic>(I) && (I.isCast() || I.isBinaryOp()))
    Run.undefined("an operation that is not constrained runs under another "
                  "rounding mode");
  // The others may become calls of helpers, which know only the default mode.
  bool IsInHardware =
      is_contained<unsigned>({Instruction::FAdd, Instruction::FSub,
                              Instruction::FMul, Instruction::FDiv,
                              Instruction::FPTrunc, intrinsic(Intrinsic::sqrt)},
                             Op.Code) &&
      IsCommon(Op.From) && IsCommon(Op.To);
  return Semantics.RoundsDynamically && IsInHardware &&
                 isa<ConstrainedFPIntrinsic>(I)
             ? Rounding
             : RoundingMode::Dynamic;
}

Lane Machine::apply(const ScalarOp &Op, ArrayRef<Lane> Args) {
  return Op.From || Op.To
             ? applyFloat(Op, Args, Run)
             : Forms.refine(Op, Args, Mem.applyToAddresses(Op, Args));
}

RefValue Machine::applyToLanes(unsigned Code, const Operator &Op,
                               Operands Args) {
  Type *Ty = typeOf(Op);
  RefValue Result{Ty, {}};
  for (auto [Index, Member] :
       enumerate(Ty->isStructTy() ? Ty->subtypes() : ArrayRef(Ty))) {
    ScalarOp Described = describe(Code, Op, Args[0].Ty, Member);
    Described.Member = Index;
    mapLanes(Result, laneCount(Member), Args,
             [&](ArrayRef<Lane> Lanes) { return apply(Described, Lanes); });
  }
  return Result;
}

void Machine::applyFlags(const Operator &Op, RefValue &Value) {
  const auto *Math = dyn_cast<FPMathOperator>(&Op);
  if (!Math || Math->getFastMathFlags().none())
    return;
  for (auto [Each, Ty] : zip_equal(Value.Lanes, laneTypes(Value.Ty)))
    if (Ty->isFloatingPointTy())
      Each = applyFastMath(Each, Ty->getFltSemantics(),
                           Math->getFastMathFlags(), Run);
}

Lane Machine::elementPointer(const GEPOperator &GEP, ArrayRef<Lane> Args) {
  unsigned Width = Layout.getIndexSizeInBits(GEP.getPointerAddressSpace());
  auto Step = [&](unsigned Opcode, ArrayRef<Lane> Lanes) {
    return applyInteger({.Code = Opcode,
                         .Width = Width,
                         .NSW = GEP.hasNoUnsignedSignedWrap(),
                         .NUW = GEP.hasNoUnsignedWrap()},
                        Lanes, Run);
  };
  auto Bytes = [&](uint64_t Count) {
    return Lane::exactly(APInt(64, Count).zextOrTrunc(Width));
  };
  Lane Pointer = Args[0], Total = Bytes(0);
  gep_type_iterator Indexed = gep_type_begin(GEP);
  for (const Lane &Index : Args.drop_front()) {
    gep_type_iterator This = Indexed++;
    if (Index.isExact() && Index.Bits.isZero())
      continue;
    Lane Offset;
    if (StructType *Struct = This.getStructTypeOrNull()) {
      Offset = Bytes(bytesIn(Layout.getStructLayout(Struct)->getElementOffset(
          Index.Bits.getZExtValue())));
    } else {
      Offset = Index.width() == Width
                   ? Index
                   : Step(Index.width() < Width ? Instruction::SExt
                                                : Instruction::Trunc,
                          Index);
      Offset = Step(
          Instruction::Mul,
          {Offset, Bytes(bytesIn(This.getSequentialElementStride(Layout)))});
    }
    Total = Step(Instruction::Add, {Total, Offset});
    Pointer = Mem.advance(Pointer, Total.Poison ? Total : Offset,
                          GEP.getNoWrapFlags());
  }
  return Pointer;
}

/// Why the interpreter lacks \p GEP, or null.
static const char *obstacleIn(const GEPOperator &GEP, const DataLayout &Layout,
                              unsigned VScale, bool IsHosted) {
  // Clang keeps to the range that it gives a virtual table.
  if (GEP.getInRange() && !IsHosted)
    return "getelementptr inrange";
  if (!VScale && GEP.getSourceElementType()->isScalableTy())
    return "getelementptr on a scalable type";
  if (Layout.getIndexSizeInBits(GEP.getPointerAddressSpace()) > 64)
    return "getelementptr with an index of more than 64 bits";
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It)
    if (It.isVector() && !Layout.typeSizeEqualsStoreSize(It.getIndexedType()))
      return "getelementptr into a bit-packed vector";
  return nullptr;
}

RefValue Machine::pointerOperation(const Operator &Op, Operands Args) {
  Type *Ty = typeOf(Op);
  if (const auto *GEP = dyn_cast<GEPOperator>(&Op))
    if (const char *Obstacle = obstacleIn(*GEP, Layout, VScale, IsHosted)) {
      Run.unsupported(Obstacle);
      return {};
    }
  return mapLanes(Ty, Args, [&](ArrayRef<Lane> Lanes) {
    switch (Op.getOpcode()) {
    case Instruction::GetElementPtr:
      return elementPointer(cast<GEPOperator>(Op), Lanes);
    case Instruction::AddrSpaceCast:
      return Mem.castSpace(Lanes[0], spaceOf(Args[0]),
                           Ty->getPointerAddressSpace());
    case Instruction::ICmp:
      return Mem.compare(describe(Instruction::ICmp, Op, Args[0].Ty, Ty),
                         Lanes[0], Lanes[1], spaceOf(Args[0]));
    case Instruction::Call:
      return Mem.mask(Lanes[0], Lanes[1]);
    default:
      return Mem.resize(Lanes[0], laneWidth(Ty, Layout));
    }
  });
}

RefValue Machine::select(const Operator &Op, Operands Args) {
  RefValue Result = mapLanes(typeOf(Op), Args, [&](ArrayRef<Lane> Lanes) {
    Lane Chosen = selectLane(Lanes[0], Lanes[1], Lanes[2], Run);
    // `select a, b, false` is an and, and `select a, true, b` is an or.
    if (Lanes[0].Origin && Chosen.width() == 1)
      for (bool IsOr : {false, true})
        if (const Lane &Fixed = Lanes[2 - IsOr];
            Fixed.isExact() && Fixed.Bits[0] == IsOr)
          return Mem.joinOrders(IsOr, Lanes[0], Lanes[1 + IsOr], Chosen);
    return Chosen;
  });
  if (!isa<FPMathOperator>(Op))
    return Result;
  applyFlags(Op, Result);
  // nnan and ninf speak of "the arguments", so perhaps of the one not chosen.
  for (const RefValue &Arm : Args.drop_front()) {
    RefValue Flagged = Arm;
    applyFlags(Op, Flagged);
    for (auto [Each, Before, After] :
         zip_equal(Result.Lanes, Arm.Lanes, Flagged.Lanes))
      if (After.Poison && !Before.Poison && !Each.Poison)
        Each = Run.perhapsPoison(Each.width());
  }
  return Result;
}

RefValue Machine::freeze(const Instruction &I, RefValue Value) {
  for (Lane &Each : Value.Lanes)
    if (Each.Poison)
      Each = Lane::unspecified(Each.width());
  if (Value.Ty->isIntOrIntVectorTy() && !I.hasMetadata(OpenBitsMetadata))
    for (Lane &Each : Value.Lanes)
      Each = Forms.unknown(std::move(Each));
  return Value;
}

/// Poison if \p Index may be none of a vector's, else nothing.
static std::optional<Lane> checkIndex(const Lane &Index, const RefValue &Vector,
                                      RunState &Run) {
  unsigned Width = Vector.Lanes[0].width();
  if (Index.Poison || Index.umin().uge(Vector.Lanes.size()))
    return Lane::poison(Width);
  if (Index.umax().uge(Vector.Lanes.size()))
    return Run.perhapsPoison(Width);
  return std::nullopt;
}

static SmallVector<uint64_t, 1> positionsOf(const Lane &Index) {
  SmallVector<uint64_t, 1> Positions;
  for (uint64_t Position :
       seq_inclusive(Index.umin().getZExtValue(), Index.umax().getZExtValue()))
    if (Index.mayBe(APInt(Index.width(), Position)))
      Positions.push_back(Position);
  return Positions;
}

RefValue Machine::extractElement(Operands Args) {
  const Lane &Index = Args[1].Lanes[0];
  std::optional<Lane> Found = checkIndex(Index, Args[0], Run);
  if (!Found)
    for (uint64_t Position : positionsOf(Index)) {
      const Lane &Here = Args[0].Lanes[Position];
      Found = Found ? either(*Found, Here, Run) : Here;
    }
  return {Args[0].Ty->getScalarType(), {*Found}};
}

RefValue Machine::insertElement(Operands Args) {
  RefValue Result = Args[0];
  const Lane &New = Args[1].Lanes[0], &Index = Args[2].Lanes[0];
  if (std::optional<Lane> Poison = checkIndex(Index, Result, Run))
    std::ranges::fill(Result.Lanes, *Poison);
  else
    for (uint64_t Position : positionsOf(Index))
      Result.Lanes[Position] =
          Index.isExact() ? New : either(New, Result.Lanes[Position], Run);
  return Result;
}

static RefValue shuffle(Type *Ty, ArrayRef<int> Mask, Operands Args) {
  RefValue Result{Ty, {}};
  size_t Count = Args[0].Lanes.size();
  // A scalable vector's mask is the same in all its lanes.
  for (unsigned At : seq(laneCount(Ty))) {
    int Index = Mask[At % Mask.size()];
    Result.Lanes.push_back(Index < 0
                               ? Lane::poison(Args[0].Lanes[0].width())
                               : Args[Index / Count].Lanes[Index % Count]);
  }
  return Result;
}

/// Where the member at \p Indices starts among the lanes of \p Ty.
static unsigned firstLaneOf(Type *Ty, ArrayRef<unsigned> Indices) {
  unsigned First = 0;
  for (unsigned Index : Indices) {
    if (Ty->isArrayTy()) {
      Ty = Ty->getArrayElementType();
      First += Index * laneCount(Ty);
      continue;
    }
    for (Type *Earlier : Ty->subtypes().take_front(Index))
      First += laneCount(Earlier);
    Ty = Ty->getStructElementType(Index);
  }
  return First;
}

RefValue Machine::compute(const Operator &Op, Operands Args) {
  Type *Ty = typeOf(Op);
  unsigned Opcode = Op.getOpcode();
  switch (Opcode) {
  case Instruction::ICmp:
    if (!Args[0].Ty->isPtrOrPtrVectorTy())
      return applyToLanes(Opcode, Op, Args);
    [[fallthrough]];
  case Instruction::GetElementPtr:
  case Instruction::AddrSpaceCast:
  case Instruction::PtrToInt:
  case PtrToAddrOpcode:
  case Instruction::IntToPtr:
    return pointerOperation(Op, Args);
  case Instruction::BitCast:
    return reinterpret(Args[0], Ty, Layout);
  case Instruction::Select:
    return select(Op, Args);
  case Instruction::Freeze:
    return freeze(cast<Instruction>(Op), Args[0]);
  case Instruction::ExtractElement:
    return extractElement(Args);
  case Instruction::InsertElement:
    return insertElement(Args);
  case Instruction::ShuffleVector:
    return shuffle(Ty,
                   isa<ConstantExpr>(Op)
                       ? cast<ConstantExpr>(Op).getShuffleMask()
                       : cast<ShuffleVectorInst>(Op).getShuffleMask(),
                   Args);
  case Instruction::ExtractValue: {
    unsigned First =
        firstLaneOf(Args[0].Ty, cast<ExtractValueInst>(Op).getIndices());
    return {Ty, SmallVector<Lane, 1>(
                    ArrayRef(Args[0].Lanes).slice(First, laneCount(Ty)))};
  }
  case Instruction::InsertValue: {
    RefValue Result = Args[0];
    unsigned First = firstLaneOf(Ty, cast<InsertValueInst>(Op).getIndices());
    copy(Args[1].Lanes, Result.Lanes.begin() + First);
    return Result;
  }
  default:
    if (isIntegerOp(Opcode) || isFloatOp(Opcode))
      return applyToLanes(Opcode, Op, Args);
    Run.unsupported(Instruction::getOpcodeName(Opcode));
    return {};
  }
}

} // namespace iselfuzz::interp
