// What ISD's vector nodes mean, where GlobalISel has no twin in the same form.

#include "oracles/lift/dag/Lanes.h"
#include "oracles/lift/dag/NodeLifter.h"
#include "support/compat/Opcodes.h"

#include "llvm/ADT/StringMap.h"

namespace iselfuzz {

/// The type legalizer may split a vector unevenly.
static Value *concatenate(NodeLifter &L) {
  Value *Whole = PoisonValue::get(L.type(0));
  unsigned Offset = 0;
  for (unsigned Index : seq(1U, L.count())) {
    if (L.width(Index) != L.width(0) ||
        Offset + L.B.sizeOf(L.type(Index)) > L.B.sizeOf(Whole))
      return L.failOn("of mismatched types");
    Whole = L.B.insertBits(Whole, L.integer(Index), Offset);
    Offset += L.B.sizeOf(L.type(Index));
  }
  return Whole;
}

/// The lane at which the subvector in operand \p Part starts.
static unsigned firstLane(NodeLifter &L, unsigned Part, unsigned Index) {
  return Index < L.count()
             ? L.immediate(Index) * (L.isScalable(Part) ? L.Frame.VScale : 1)
             : 0;
}

static Value *extractPart(NodeLifter &L) {
  unsigned First = firstLane(L, 0, 2), Limit = L.lanes(1);
  return L.pickLanes(0, L.bits(1), nullptr, [&](unsigned I) {
    return First + I < Limit ? int(First + I) : NodeLifter::Open;
  });
}

static Value *insertPart(NodeLifter &L) {
  unsigned First = firstLane(L, 2, 3), Count = L.lanes(2), Lanes = L.lanes(0);
  Value *Padded =
      L.pickLanes(0, L.bits(2), nullptr, [&](unsigned I) { return I % Count; });
  return L.pickLanes(0, L.bits(1), Padded, [&](unsigned I) {
    return I - First < Count ? Lanes + I - First : I;
  });
}

static Value *shuffle(NodeLifter &L) {
  return L.pickLanes(0, L.bits(1), L.bits(2),
                     [&](unsigned I) { return L.Node->Mask[I]; });
}

static Value *fromScalar(NodeLifter &L) {
  Value *Lane = L.B.resize(L.bits(1), L.type(0)->getScalarType());
  return L.pickLanes(0, Lane, nullptr,
                     [](unsigned I) { return I ? NodeLifter::Open : 0; });
}

static Value *splatParts(NodeLifter &L) {
  return L.B.CreateVectorSplat(L.lanes(0),
                               L.B.concatenate(L.sources(&NodeLifter::integer),
                                               L.type(0)->getScalarType()));
}

template <unsigned Kind> static Value *extendLowLanes(NodeLifter &L) {
  Value *Low = lowLanes(L, L.integer(1));
  return Kind == ISD::ANY_EXTEND
             ? L.B.anyExtend(Low, L.type(0))
             : L.B.CreateIntCast(Low, L.type(0), Kind == ISD::SIGN_EXTEND);
}

static Value *reverse(NodeLifter &L) {
  return L.pickLanes(0, L.bits(1), nullptr,
                     [&](unsigned I) { return L.lanes(0) - 1 - I; });
}

/// The only form before LLVM 22 counts from the end if it is negative.
template <bool FromEnd> static Value *splice(NodeLifter &L) {
  int64_t Lanes = L.lanes(0), Offset = L.immediate(3);
  int64_t First = FromEnd      ? Lanes - Offset
                  : Offset < 0 ? Lanes + Offset
                               : Offset;
  return L.pickLanes(0, L.bits(1), L.bits(2), [&](unsigned I) {
    return First < 0 ? NodeLifter::Open : int(First + I);
  });
}

template <bool Interleaves> static Value *regroup(NodeLifter &L) {
  unsigned Factor = L.count() / 2, Lanes = L.lanes(0);
  SmallVector<Value *> Parts;
  for (unsigned Index : seq(Factor))
    Parts.push_back(L.integer(Factor + Index));
  Value *All = L.B.concatenate(
      Parts, FixedVectorType::get(L.type(0)->getScalarType(), Factor * Lanes));
  for (unsigned Index : seq(Factor))
    L.set(Index, L.pickLanes(0, All, nullptr, [&](unsigned I) {
      unsigned Place = Index * Lanes + I;
      return Interleaves ? Place % Factor * Lanes + Place / Factor
                         : I * Factor + Index;
    }));
  return nullptr;
}

static Value *scale(NodeLifter &L) {
  return L.B.CreateMul(
      L.B.zeroExtend(L.integer(1), L.type(0)),
      ConstantInt::get(L.type(0),
                       APInt(32, L.Frame.VScale).zextOrTrunc(L.width(0))));
}

static Value *steps(NodeLifter &L) {
  Value *Step = L.B.zeroExtend(L.integer(1), L.type(0)->getScalarType());
  return L.B.CreateMul(laneNumbers(L.type(0)),
                       L.B.CreateVectorSplat(L.lanes(0), Step));
}

static Value *activeLanes(NodeLifter &L) {
  Value *Count =
      L.B.intrinsic(Intrinsic::usub_sat, {L.integer(2), L.integer(1)});
  return L.boolean(lanesBelow(L, Count), 0);
}

static Value *lastActive(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *IsOn = L.condition(1);
  Value *Numbers = laneNumbers(IsOn->getType()->getWithNewType(L.type(0)));
  return L.onlyIf(B.CreateOrReduce(IsOn),
                  B.CreateIntMaxReduce(
                      B.CreateSelect(IsOn, Numbers, B.constant(Numbers, 0))));
}

template <bool LeftSigned, bool RightSigned>
static Value *reducePartly(NodeLifter &L) {
  BitBuilder &B = L.B;
  Type *Wide = L.type(2)->getWithNewBitWidth(L.width(0));
  Value *Left = B.CreateIntCast(L.integer(2), Wide, LeftSigned);
  Value *Products =
      B.CreateMul(Left, B.CreateIntCast(L.integer(3), Wide, RightSigned));
  return B.CreateIntrinsic(L.type(0), Intrinsic::vector_partial_reduce_add,
                           {L.integer(1), Products});
}

unsigned opcodeNamed(StringRef Name) {
#define NAMED(Opcode)                                                          \
  {                                                                            \
    #Opcode, ISD::Opcode                                                       \
  }
  static const StringMap<unsigned> Opcodes = {
      NAMED(ADD),        NAMED(SUB),
      NAMED(MUL),        NAMED(MULHS),
      NAMED(MULHU),      NAMED(SDIV),
      NAMED(UDIV),       NAMED(SREM),
      NAMED(UREM),       NAMED(AND),
      NAMED(OR),         NAMED(XOR),
      NAMED(SHL),        NAMED(SRA),
      NAMED(SRL),        NAMED(ROTL),
      NAMED(ROTR),       NAMED(SMIN),
      NAMED(SMAX),       NAMED(UMIN),
      NAMED(UMAX),       NAMED(ABS),
      NAMED(ABDS),       NAMED(ABDU),
      NAMED(BITREVERSE), NAMED(BSWAP),
      NAMED(CTLZ),       NAMED(CTTZ),
      NAMED(CTPOP),      NAMED(AVGFLOORS),
      NAMED(AVGFLOORU),  NAMED(AVGCEILS),
      NAMED(AVGCEILU),   NAMED(SADDSAT),
      NAMED(UADDSAT),    NAMED(SSUBSAT),
      NAMED(USUBSAT),    NAMED(FADD),
      NAMED(FSUB),       NAMED(FMUL),
      NAMED(FDIV),       NAMED(FMA),
      NAMED(FNEG),       NAMED(FABS),
      NAMED(FSQRT),      NAMED(FCOPYSIGN),
      NAMED(FCEIL),      NAMED(FFLOOR),
      NAMED(FTRUNC),     NAMED(FRINT),
      NAMED(FNEARBYINT), NAMED(FROUND),
      NAMED(FROUNDEVEN), NAMED(FP_ROUND),
      NAMED(FP_EXTEND),  NAMED(SINT_TO_FP),
      NAMED(UINT_TO_FP), NAMED(SIGN_EXTEND_INREG)};
#undef NAMED
  return Opcodes.lookup(Name);
}

Value *liftPredicated(NodeLifter &L) {
  BitBuilder &B = L.B;
  unsigned Opcode = L.Node->Opcode, Last = L.count() - 1;
  if (Opcode == ISD::VP_MERGE || Opcode == ISD::VP_SELECT) {
    Value *Within = lanesBelow(L, L.integer(Last));
    Value *Chosen = B.CreateSelect(L.condition(1), L.bits(2), L.bits(3));
    return B.CreateSelect(Within, Chosen,
                          Opcode == ISD::VP_MERGE ? L.bits(3)
                                                  : B.filler(L.realType(0)));
  }
  std::optional<unsigned> Plain =
      Opcode == ISD::VP_SETCC
          ? ISD::SETCC
          : ISD::getBaseOpcodeForVP(Opcode, /*hasFPExcept=*/false);
  if (!Plain || L.Node->Access || !L.type(0)->isVectorTy() ||
      !ISD::getVPMaskIdx(Opcode) || L.lanes(Last - 1) != L.lanes(0))
    return L.fail(L.name());
  Value *Result = L.as(*Plain, to_vector(seq(1U, Last - 1)));
  Value *IsOn =
      B.CreateAnd(L.condition(Last - 1), lanesBelow(L, L.integer(Last)));
  return B.CreateSelect(IsOn, Result, B.filler(Result->getType()));
}

ArrayRef<GenericNode> vectorNodes() {
  using namespace ISD;
  static const GenericNode Rows[] = {
      {CONCAT_VECTORS, concatenate},
      {EXTRACT_SUBVECTOR, extractPart},
      {INSERT_SUBVECTOR, insertPart},
      {VECTOR_SHUFFLE, shuffle},
      {SCALAR_TO_VECTOR, fromScalar},
      {SPLAT_VECTOR_PARTS, splatParts},
      {ANY_EXTEND_VECTOR_INREG, extendLowLanes<ANY_EXTEND>},
      {SIGN_EXTEND_VECTOR_INREG, extendLowLanes<SIGN_EXTEND>},
      {ZERO_EXTEND_VECTOR_INREG, extendLowLanes<ZERO_EXTEND>},
      {VECTOR_REVERSE, reverse},
      {VECTOR_SPLICE, splice<false>},
      {VECTOR_SPLICE_LEFT, splice<false>},
      {VECTOR_SPLICE_RIGHT, splice<true>},
      {VECTOR_INTERLEAVE, regroup<true>},
      {VECTOR_DEINTERLEAVE, regroup<false>},
      {VSCALE, scale},
      {STEP_VECTOR, steps},
      {VECTOR_FIND_LAST_ACTIVE, lastActive},
      {GET_ACTIVE_LANE_MASK, activeLanes},
      {PARTIAL_REDUCE_SMLA, reducePartly<true, true>},
      {PARTIAL_REDUCE_SUMLA, reducePartly<true, false>},
      {PARTIAL_REDUCE_UMLA, reducePartly<false, false>},
  };
  return Rows;
}

} // namespace iselfuzz
