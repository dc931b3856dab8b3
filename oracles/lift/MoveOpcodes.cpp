// What the opcodes mean that only move bits: copies, artifacts and lanes.

#include "oracles/lift/Lifter.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace iselfuzz {

static Value *same(OperationLifter &L) { return L.bits(1); }

static Value *copy(Lifter &L) {
  Register To = L.reg(0), From = L.reg(1);
  // Such as the stack pointer, or a register that is always zero.
  if (To.isPhysical() && L.isSource() && L.MF.getRegInfo().isReserved(To))
    return L.failOn("to a reserved register");
  if (To.isPhysical())
    return L.bits(1);
  // Targets copy special registers that nothing uses, and we have no value for.
  if (L.MF.getRegInfo().use_nodbg_empty(To) && From.isPhysical() &&
      L.MF.getRegInfo().isLiveIn(From) &&
      !L.Registers.read(L.B, From, L.type(0)))
    return nullptr;
  if (From.isPhysical())
    return L.readPhysical(From, L.type(0));
  Value *V = L.bits(1);
  return L.B.sizeOf(V) == L.B.sizeOf(L.type(0)) ? V : L.B.resize(V, L.type(0));
}

static Value *undefined(OperationLifter &L) { return L.B.filler(L.type(0)); }

static Value *constant(Lifter &L) {
  return const_cast<ConstantInt *>(L.MI->getOperand(1).getCImm());
}

/// Through the register's own type, whose lanes decide how far poison spreads.
static Value *changeType(OperationLifter &L) {
  return L.B.bitcast(L.bits(1), L.type(0));
}

static Value *changeWidth(OperationLifter &L) {
  Value *Bits = L.B.zeroExtend(L.integer(1), L.B.integerType(L.type(0)));
  return L.B.reinterpret(Bits, L.type(0));
}

static Value *select(OperationLifter &L) {
  Value *Condition = L.condition(1);
  bool OfReals = L.B.getFastMathFlags().any() ||
                 (L.bits(2)->getType()->isFPOrFPVectorTy() &&
                  L.bits(3)->getType()->isFPOrFPVectorTy());
  Value *IfTrue = OfReals ? L.real(2) : L.typed(2);
  return L.B.CreateSelect(Condition, IfTrue, OfReals ? L.real(3) : L.typed(3));
}

static Value *merge(OperationLifter &L) {
  SmallVector<Value *> Parts = L.sources(&OperationLifter::bits);
  if (Parts.size() * L.B.sizeOf(Parts[0]) != L.B.sizeOf(L.type(0)))
    return L.failOn("of mismatched types");
  return L.B.concatenate(Parts, L.type(0));
}

/// Operand \p Index as a lane of the result, truncated if need be.
static Value *lane(OperationLifter &L, unsigned Index) {
  return L.B.resize(L.bits(Index), L.type(0)->getScalarType());
}

static Value *buildVector(OperationLifter &L) {
  SmallVector<Value *> Lanes;
  for (unsigned I = 1; I != L.count(); ++I)
    Lanes.push_back(lane(L, I));
  return L.B.concatenate(Lanes, L.type(0));
}

static Value *unmerge(OperationLifter &L) {
  unsigned Count = L.count() - 1, Size = L.B.sizeOf(L.type(0));
  Value *Whole = L.bits(Count);
  if (Count * Size != L.B.sizeOf(Whole))
    return L.failOn("of mismatched types");
  for (unsigned I = 0; I != Count; ++I)
    L.set(I, L.B.extractBits(Whole, I * Size, L.type(I)));
  return nullptr;
}

/// The unit of the offset, in bits.
template <bool InLanes> static unsigned unit(OperationLifter &L) {
  return InLanes ? L.B.sizeOf(L.type(0)->getScalarType()) : 1;
}

template <bool InLanes> static Value *extract(OperationLifter &L) {
  if (InLanes && L.type(1)->isScalableTy())
    return L.B.CreateExtractVector(L.type(0), L.typed(1),
                                   L.B.getInt64(L.immediate(2)));
  return L.B.extractBits(L.bits(1), L.immediate(2) * unit<InLanes>(L),
                         L.type(0));
}

template <bool InLanes> static Value *insert(OperationLifter &L) {
  if (Value *Whole =
          InLanes && L.type(0)->isScalableTy() ? L.typed(1) : nullptr)
    return L.B.CreateInsertVector(L.type(0), Whole, L.typed(2),
                                  L.B.getInt64(L.immediate(3)));
  return L.B.insertBits(L.typed(1), L.bits(2),
                        L.immediate(3) * unit<InLanes>(L));
}

static Value *ifLaneExists(OperationLifter &L, Value *Index, Value *Result) {
  unsigned Lanes = L.B.laneCount(L.type(1));
  auto *Known = dyn_cast<ConstantInt>(Index);
  if (L.isSource() || (Known && Known->getValue().ult(Lanes)) ||
      !isUIntN(std::min(64U, L.B.sizeOf(Index)), Lanes))
    return Result;
  Value *Count = L.B.constant(Index, Lanes);
  if (L.type(1)->isScalableTy()) {
    Index =
        L.B.zeroExtend(Index, L.B.getIntNTy(std::max(64U, L.B.sizeOf(Index))));
    Count = L.B.CreateMul(
        L.B.CreateIntrinsic(Index->getType(), Intrinsic::vscale, {}),
        L.B.constant(Index, Lanes));
  }
  return L.onlyIf(L.B.CreateICmpULT(Index, Count), Result);
}

static Value *extractLane(OperationLifter &L) {
  Value *Index = L.integer(2);
  Value *Lane = L.B.CreateExtractElement(L.B.asVector(L.typed(1)), Index);
  return ifLaneExists(L, Index, L.B.resize(Lane, L.type(0)));
}

static Value *insertLane(OperationLifter &L) {
  Value *Vector = L.B.asVector(L.typed(1)), *Index = L.integer(3);
  return ifLaneExists(L, Index,
                      L.B.CreateInsertElement(Vector, lane(L, 2), Index));
}

static Value *shuffle(Lifter &L) {
  BitBuilder &B = L.B;
  ArrayRef<int> Mask = L.MI->getOperand(3).getShuffleMask();
  Value *First = B.asVector(L.typed(1));
  Value *Result = B.CreateShuffleVector(First, B.asVector(L.typed(2)), Mask);
  if (L.isSource() || !is_contained(Mask, -1))
    return Result;
  SmallVector<int> Filled;
  for (auto [Index, Chosen] : enumerate(Mask))
    Filled.push_back(Chosen < 0 ? Mask.size() + Index : Index);
  return B.CreateShuffleVector(Result, B.filler(Result->getType()), Filled);
}

static Value *splat(OperationLifter &L) {
  return L.B.CreateVectorSplat(cast<VectorType>(L.type(0))->getElementCount(),
                               lane(L, 1));
}

/// Of vscale or of each lane's number, and the immediate.
template <Intrinsic::ID ID> static Value *multiple(Lifter &L) {
  // A narrow one wraps, where the intrinsic's would be poison.
  Type *Ty = L.type(0),
       *Wide = Ty->getWithNewBitWidth(std::max(Ty->getScalarSizeInBits(), 16U));
  APInt Factor = L.MI->getOperand(1).getCImm()->getValue();
  return L.B.CreateMul(
      L.B.CreateTrunc(L.B.CreateIntrinsic(Wide, ID, {}), Ty),
      ConstantInt::get(Ty, Factor.sextOrTrunc(Ty->getScalarSizeInBits())));
}

static Value *compress(OperationLifter &L) {
  return L.B.intrinsic(Intrinsic::experimental_vector_compress,
                       {L.typed(1), L.condition(2), L.typed(3)});
}

ArrayRef<OpcodeMeaning> moveOpcodes() {
  using namespace TargetOpcode;
  static const OpcodeMeaning Rows[] = {
      {COPY, copy},
      {IMPLICIT_DEF, undefined},
      {G_IMPLICIT_DEF, undefined},
      {G_CONSTANT, constant},
      {G_CONSTANT_FOLD_BARRIER, same},
      {G_FREEZE,
       [](OperationLifter &L) { return L.B.CreateFreeze(L.typed(1)); }},
      {G_BITCAST, changeType},
      {G_PTRTOINT, changeWidth},
      {G_INTTOPTR, changeWidth},
      {G_SELECT, select},
      {G_MERGE_VALUES, merge},
      {G_CONCAT_VECTORS, merge},
      {G_BUILD_VECTOR, buildVector},
      {G_BUILD_VECTOR_TRUNC, buildVector},
      {G_UNMERGE_VALUES, unmerge},
      {G_EXTRACT, extract<false>},
      {G_INSERT, insert<false>},
      {G_EXTRACT_SUBVECTOR, extract<true>},
      {G_INSERT_SUBVECTOR, insert<true>},
      {G_EXTRACT_VECTOR_ELT, extractLane},
      {G_INSERT_VECTOR_ELT, insertLane},
      {G_SHUFFLE_VECTOR, shuffle},
      {G_SPLAT_VECTOR, splat},
      {G_VSCALE, multiple<Intrinsic::vscale>},
      {G_STEP_VECTOR, multiple<Intrinsic::stepvector>},
      {G_VECTOR_COMPRESS, compress},
  };
  return Rows;
}

} // namespace iselfuzz
