// What x86's nodes for vectors mean. Most shuffles work within each 128 bits,
// which is called a group here.

#include "oracles/lift/dag/Lanes.h"

namespace iselfuzz {

using BinaryOp = Instruction::BinaryOps;

/// Where a lane of the result lies, for a shuffle to choose its source by.
struct LanePlace {
  /// Its number, and the same within its group.
  unsigned Lane, Within;
  /// The number of its group's first lane, and how many a group and a vector
  /// have.
  unsigned Group, GroupSize, Count;
  /// The last operand, if that is a constant.
  uint64_t Control;

  /// The field of the control that has this \p Number, among those of \p Bits.
  unsigned field(unsigned Number, unsigned Bits) const {
    return Control >> (Number * Bits % 8) & ((1 << Bits) - 1);
  }
};

using Chooser = int (*)(LanePlace);

/// Lanes from Count on are those of the second operand.
template <Chooser Choose> static Value *shuffle(NodeLifter &L) {
  unsigned Last = L.count() - 1, Size = std::min(128 / L.width(0), L.lanes(0));
  uint64_t Control = L.type(Last)->isVectorTy() ? 0 : L.immediate(Last);
  Value *Second = Last > 1 && L.type(2)->isVectorTy() ? L.bits(2) : nullptr;
  return L.pickLanes(0, L.bits(1), Second, [&](unsigned I) {
    return Choose({I, I % Size, I - I % Size, Size, L.lanes(0), Control});
  });
}

template <unsigned Half> static int unpack(LanePlace P) {
  return P.Group + Half * P.GroupSize / 2 + P.Within / 2 +
         P.Within % 2 * P.Count;
}
static int permute(LanePlace P) {
  return P.Group +
         (P.GroupSize == 2 ? P.field(P.Lane, 1) : P.field(P.Within, 2));
}
static int permuteTwo(LanePlace P) {
  return permute(P) + (P.Within < P.GroupSize / 2 ? 0 : P.Count);
}
template <unsigned Half> static int permuteWords(LanePlace P) {
  return P.Within / 4 == Half ? P.Group + 4 * Half + P.field(P.Within, 2)
                              : P.Lane;
}
static int permuteFours(LanePlace P) {
  return P.Lane / 4 * 4 + P.field(P.Lane, 2);
}
static int blend(LanePlace P) { return P.Lane + P.field(P.Lane, 1) * P.Count; }
static int moveFirst(LanePlace P) { return P.Lane ? P.Lane : P.Count; }
template <unsigned Odd> static int duplicate(LanePlace P) {
  return (P.Lane & ~1U) + Odd;
}
static int moveLowToHigh(LanePlace P) {
  return P.Lane < 2 ? P.Lane : P.Count + P.Lane - 2;
}
static int moveHighToLow(LanePlace P) {
  return P.Lane < 2 ? P.Count + P.Lane + 2 : P.Lane;
}
static int keepFirst(LanePlace P) { return P.Lane ? NodeLifter::Zero : 0; }
static int shiftBytesUp(LanePlace P) {
  return P.Within < P.Control ? NodeLifter::Zero : int(P.Lane - P.Control);
}
static int shiftBytesDown(LanePlace P) {
  return P.Within + P.Control < P.GroupSize ? int(P.Lane + P.Control)
                                            : NodeLifter::Zero;
}
static int shiftMaskUp(LanePlace P) {
  return P.Lane < P.Control ? NodeLifter::Zero : int(P.Lane - P.Control);
}
static int shiftMaskDown(LanePlace P) {
  return P.Lane + P.Control < P.Count ? int(P.Lane + P.Control)
                                      : NodeLifter::Zero;
}

/// The second operand is the low part of what is shifted.
static int alignBytes(LanePlace P) {
  unsigned From = P.Within + P.Control;
  return From < 16   ? int(P.Count + P.Group + From)
         : From < 32 ? int(P.Group + From - 16)
                     : NodeLifter::Zero;
}

static int alignLanes(LanePlace P) {
  return (P.Count + P.Lane + P.Control % P.Count) % (2 * P.Count);
}

static int permuteHalves(LanePlace P) {
  unsigned Field = P.field(P.Lane / P.GroupSize, 4);
  return Field & 8 ? NodeLifter::Zero : int(Field % 4 * P.GroupSize + P.Within);
}

static int permuteGroups(LanePlace P) {
  unsigned Groups = P.Count / P.GroupSize;
  return P.field(P.Lane / P.GroupSize, Groups / 2) * P.GroupSize + P.Within +
         (P.Lane < P.Count / 2 ? 0 : P.Count);
}

static int insertFloat(LanePlace P) {
  if (P.field(P.Lane, 1))
    return NodeLifter::Zero;
  return P.Lane == P.field(2, 2) ? P.Count + P.field(3, 2) : P.Lane;
}

static Value *shuffleBytes(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Control = L.integer(2),
        *Groups = B.CreateAnd(laneNumbers(L.type(0)), 0x70);
  return lookUp(L, L.integer(1),
                B.CreateOr(B.CreateAnd(Control, 0x8f), Groups));
}

static Value *permuteByVector(NodeLifter &L) {
  return lookUp(L, L.integer(2), L.B.CreateAnd(L.integer(1), L.lanes(0) - 1));
}

static Value *permuteTwoByVector(NodeLifter &L) {
  Value *Both = L.B.concatenate(
      {L.integer(1), L.integer(3)},
      FixedVectorType::get(L.type(0)->getScalarType(), 2 * L.lanes(0)));
  return lookUp(L, Both, L.B.CreateAnd(L.integer(2), 2 * L.lanes(0) - 1));
}

static Value *repeat(NodeLifter &L, Value *Part) {
  unsigned Count = L.B.sizeOf(Part) / L.width(0);
  if (!Count)
    return L.failOn("of mismatched types");
  Part = L.B.extractBits(
      Part, 0, FixedVectorType::get(L.type(0)->getScalarType(), Count));
  return L.pickLanes(0, Part, nullptr, [&](unsigned I) { return I % Count; });
}

static Value *broadcast(NodeLifter &L) {
  return repeat(L, L.B.resize(L.bits(1), L.type(0)->getScalarType()));
}
static Value *loadAndRepeat(NodeLifter &L) {
  return repeat(L, L.load(L.Node->Access->Ty, L.integer(1)));
}

static Value *loadLow(NodeLifter &L) {
  return L.B.insertBits(Constant::getNullValue(L.type(0)),
                        L.load(L.Node->Access->Ty, L.integer(1)), 0);
}

static Value *storeLow(NodeLifter &L) {
  L.store(L.B.extractBits(L.bits(0), 0, L.Node->Access->Ty), L.integer(1));
  return nullptr;
}

static Value *extractLane(NodeLifter &L) {
  return L.B.zeroExtend(
      L.B.CreateExtractElement(L.integer(1), L.immediate(2) % L.lanes(1)),
      L.type(0));
}

template <BinaryOp Op, bool InvertsFirst = false>
static Value *logic(NodeLifter &L) {
  return L.B.CreateBinOp(
      Op, InvertsFirst ? L.B.CreateNot(L.integer(1)) : L.integer(1),
      L.integer(2));
}

static Value *ternaryLogic(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Result = Constant::getNullValue(L.type(0));
  for (unsigned Row : seq(8U)) {
    if (!(L.immediate(4) >> Row & 1))
      continue;
    Value *Term = Constant::getAllOnesValue(L.type(0));
    for (unsigned Index : seq(1U, 4U))
      Term = B.CreateAnd(Term, Row >> (3 - Index) & 1
                                   ? L.integer(Index)
                                   : B.CreateNot(L.integer(Index)));
    Result = B.CreateOr(Result, Term);
  }
  return Result;
}

/// By a constant, by each lane's own amount, or by the low 64 bits of a vector.
template <BinaryOp Op, bool PerLane = false>
static Value *shift(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Amount = L.integer(2);
  if (!PerLane)
    Amount = B.CreateVectorSplat(L.lanes(0),
                                 L.type(2)->isVectorTy()
                                     ? B.extractBits(Amount, 0, B.getInt64Ty())
                                     : Amount);
  return shiftFully(B, Op, L.integer(1), Amount);
}

template <bool ToSigned> static Value *pack(NodeLifter &L) {
  auto Narrow = [&](unsigned Index) {
    return L.B.saturate(L.integer(Index), L.type(0), true, ToSigned);
  };
  unsigned Half = 64 / L.width(0);
  return L.pickLanes(0, Narrow(1), Narrow(2), [&](unsigned I) {
    return I / (2 * Half) * Half + I % Half + I / Half % 2 * L.lanes(1);
  });
}

template <BinaryOp Op> static Value *horizontal(NodeLifter &L) {
  unsigned Size = 128 / L.width(0);
  auto Pick = [&](unsigned Odd) {
    return L.pickLanes(0, L.bits(1), L.bits(2), [&](unsigned I) {
      return I - I % Size + 2 * I % Size + Odd +
             (I % Size < Size / 2 ? 0 : L.lanes(0));
    });
  };
  return L.B.CreateBinOp(Op, Pick(0), Pick(1));
}

template <bool Signed> static Value *multiplyLow(NodeLifter &L) {
  return L.B.CreateMul(L.B.extendInPlace(L.integer(1), 32, Signed),
                       L.B.extendInPlace(L.integer(2), 32, Signed));
}

/// Adds each run of \p Terms into a lane of the result.
static Value *addRuns(NodeLifter &L, Value *Terms) {
  unsigned Run = L.B.laneCount(Terms->getType()) / L.lanes(0);
  Value *Sum = Constant::getNullValue(L.type(0));
  for (unsigned Place : seq(Run))
    Sum = L.B.CreateAdd(Sum, L.pickLanes(0, Terms, nullptr, [&](unsigned I) {
      return I * Run + Place;
    }));
  return Sum;
}

static Value *widened(NodeLifter &L, unsigned Index, bool Signed) {
  return L.B.CreateIntCast(
      L.integer(Index), L.type(Index)->getWithNewBitWidth(L.width(0)), Signed);
}

static Value *multiplyAndAdd(NodeLifter &L) {
  return addRuns(L, L.B.CreateMul(widened(L, 1, true), widened(L, 2, true)));
}

static Value *addDistances(NodeLifter &L) {
  return addRuns(
      L, L.B.intrinsic(Intrinsic::abs, {L.B.CreateSub(widened(L, 1, false),
                                                      widened(L, 2, false)),
                                        L.B.getFalse()}));
}

template <CmpInst::Predicate Predicate> static Value *compare(NodeLifter &L) {
  return L.B.CreateSExt(L.B.CreateICmp(Predicate, L.integer(1), L.integer(2)),
                        L.type(0));
}

static Value *compareReals(NodeLifter &L) {
  using C = CmpInst;
  static constexpr C::Predicate Predicates[] = {
      C::FCMP_OEQ, C::FCMP_OLT, C::FCMP_OLE, C::FCMP_UNO,
      C::FCMP_UNE, C::FCMP_UGE, C::FCMP_UGT, C::FCMP_ORD,
      C::FCMP_UEQ, C::FCMP_ULT, C::FCMP_ULE, C::FCMP_FALSE,
      C::FCMP_ONE, C::FCMP_OGE, C::FCMP_OGT, C::FCMP_TRUE};
  Value *Holds =
      L.B.CreateFCmp(Predicates[L.immediate(3) & 15], L.real(1), L.real(2));
  if (L.lanes(0) == 1 && L.type(0)->isVectorTy())
    return L.B.CreateExtractElement(L.B.asVector(Holds), uint64_t(0));
  return L.B.CreateSExt(Holds, L.type(0));
}

/// The second operand wins unless the comparison holds.
template <CmpInst::Predicate Predicate> static Value *extreme(NodeLifter &L) {
  return L.B.CreateSelect(L.B.CreateFCmp(Predicate, L.real(1), L.real(2)),
                          L.real(1), L.real(2));
}

/// Its operands may change places.
template <CmpInst::Predicate Predicate>
static Value *commutativeExtreme(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Same = B.CreateICmpEQ(L.integer(1), L.integer(2));
  return L.unclearUnless(
      B.CreateOr(B.CreateFCmpONE(L.real(1), L.real(2)), Same),
      extreme<Predicate>(L));
}

static Value *classify(NodeLifter &L) {
  FPClassTest Asked = fcNone;
  for (auto [Bit, Class] : enumerate(ArrayRef<FPClassTest>{
           fcQNan, fcPosZero, fcNegZero, fcPosInf, fcNegInf, fcSubnormal,
           fcNegNormal | fcNegSubnormal, fcSNan}))
    Asked |= L.immediate(2) >> Bit & 1 ? Class : fcNone;
  return lowLanes(L, L.B.createIsFPClass(L.real(1), Asked));
}

static Value *signs(NodeLifter &L) {
  return L.B.zeroExtend(
      L.B.reinterpret(L.B.CreateIsNeg(L.integer(1)), L.B.getIntNTy(L.lanes(1))),
      L.type(0));
}

static Value *round(NodeLifter &L) {
  namespace In = Intrinsic;
  uint64_t Control = L.immediate(2);
  if (Control >= 16)
    return L.failOn("with a scale");
  return L.B.intrinsic(std::array{In::roundeven, In::floor, In::ceil,
                                  In::trunc}[Control & 4 ? 0 : Control & 3],
                       {L.real(1)});
}

/// What does not fit gives the least signed number, or the greatest unsigned
/// one.
template <bool Signed> static Value *truncateToInteger(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Reals = B.asVector(L.real(1));
  Type *Ty = Reals->getType()->getWithNewType(L.type(0)->getScalarType());
  Value *Wide =
      B.CreateIntrinsic(Ty->getExtendedType(), Intrinsic::fptosi_sat, {Reals});
  Value *Narrow = B.CreateTrunc(Wide, Ty);
  Value *Fits = B.CreateAnd(
      B.CreateFCmpORD(Reals, Reals),
      B.CreateICmpEQ(B.CreateIntCast(Narrow, Wide->getType(), Signed), Wide));
  APInt Instead =
      Signed ? APInt::getSignMask(L.width(0)) : APInt::getAllOnes(L.width(0));
  return lowLanes(L,
                  B.CreateSelect(Fits, Narrow, ConstantInt::get(Ty, Instead)));
}

/// Converts the low lanes, and fills the result with zeros.
template <Instruction::CastOps Op> static Value *convert(NodeLifter &L) {
  return lowLanes(L, L.B.CreateCast(Op, L.bits(1),
                                    L.type(1)->getWithNewType(
                                        L.realType(0)->getScalarType())));
}

template <bool Signed> static Value *truncateSaturating(NodeLifter &L) {
  return lowLanes(L, L.B.saturate(L.integer(1), L.type(0), Signed, Signed));
}

static Value *fromHalves(NodeLifter &L) {
  Value *Halves =
      L.B.reinterpret(L.bits(1), L.type(1)->getWithNewType(L.B.getHalfTy()));
  return L.B.CreateFPExt(lowLanes(L, Halves), L.realType(0));
}

static Value *toHalves(NodeLifter &L) {
  constexpr int64_t AsUsual = 4;
  if (L.immediate(2) != AsUsual)
    return L.failOn("that rounds");
  return lowLanes(L, L.B.CreateFPTrunc(L.real(1), L.type(1)->getWithNewType(
                                                      L.B.getHalfTy())));
}

template <bool NegatesProduct, bool NegatesAddend>
static Value *fused(NodeLifter &L) {
  return fusedMultiplyAdd(L, NegatesProduct, NegatesAddend);
}

static Value *selectFirst(NodeLifter &L) {
  Value *Chosen = L.B.CreateSelect(
      L.B.extractBits(L.bits(1), 0, L.B.getInt1Ty()), L.bits(2), L.bits(3));
  return L.type(0)->isVectorTy()
             ? L.pickLanes(0, Chosen, L.bits(2),
                           [&](unsigned I) { return I ? L.lanes(0) + I : 0; })
             : Chosen;
}

ArrayRef<TargetNode> x86VectorNodes() {
  using I = Instruction;
  using C = CmpInst;
  static const TargetNode Rows[] = {
      {"UNPCKL", shuffle<unpack<0>>},
      {"UNPCKH", shuffle<unpack<1>>},
      {"PSHUFD", shuffle<permute>},
      {"VPERMILPI", shuffle<permute>},
      {"SHUFP", shuffle<permuteTwo>},
      {"PSHUFLW", shuffle<permuteWords<0>>},
      {"PSHUFHW", shuffle<permuteWords<1>>},
      {"VPERMI", shuffle<permuteFours>},
      {"BLENDI", shuffle<blend>},
      {"MOVSH", shuffle<moveFirst>},
      {"MOVSS", shuffle<moveFirst>},
      {"MOVSD", shuffle<moveFirst>},
      {"MOVDDUP", shuffle<duplicate<0>>},
      {"MOVSLDUP", shuffle<duplicate<0>>},
      {"MOVSHDUP", shuffle<duplicate<1>>},
      {"MOVLHPS", shuffle<moveLowToHigh>},
      {"MOVHLPS", shuffle<moveHighToLow>},
      {"VZEXT_MOVL", shuffle<keepFirst>},
      {"VSHLDQ", shuffle<shiftBytesUp>},
      {"VSRLDQ", shuffle<shiftBytesDown>},
      {"KSHIFTL", shuffle<shiftMaskUp>},
      {"KSHIFTR", shuffle<shiftMaskDown>},
      {"PALIGNR", shuffle<alignBytes>},
      {"VALIGN", shuffle<alignLanes>},
      {"VPERM2X128", shuffle<permuteHalves>},
      {"SHUF128", shuffle<permuteGroups>},
      {"INSERTPS", shuffle<insertFloat>},
      {"PSHUFB", shuffleBytes},
      {"VPERMV", permuteByVector},
      {"VPERMV3", permuteTwoByVector},
      {"VBROADCAST", broadcast},
      {"VBROADCAST_LOAD", loadAndRepeat},
      {"SUBV_BROADCAST_LOAD", loadAndRepeat},
      {"VZEXT_LOAD", loadLow},
      {"VEXTRACT_STORE", storeLow},
      {"PEXTRB", extractLane},
      {"PEXTRW", extractLane},
      {"PINSRB", like<ISD::INSERT_VECTOR_ELT, 1, 2, 3>},
      {"PINSRW", like<ISD::INSERT_VECTOR_ELT, 1, 2, 3>},
      {"FAND", logic<I::And>},
      {"FOR", logic<I::Or>},
      {"FXOR", logic<I::Xor>},
      {"FANDN", logic<I::And, true>},
      {"ANDNP", logic<I::And, true>},
      {"VPTERNLOG", ternaryLogic},
      {"VSHLI", shift<I::Shl>},
      {"VSHL", shift<I::Shl>},
      {"VSRLI", shift<I::LShr>},
      {"VSRL", shift<I::LShr>},
      {"VSRAI", shift<I::AShr>},
      {"VSRA", shift<I::AShr>},
      {"VSHLV", shift<I::Shl, true>},
      {"VSRLV", shift<I::LShr, true>},
      {"VSRAV", shift<I::AShr, true>},
      {"VROTLI", like<ISD::ROTL, 1, 2>},
      {"VROTRI", like<ISD::ROTR, 1, 2>},
      {"PACKSS", pack<true>},
      {"PACKUS", pack<false>},
      {"HADD", horizontal<I::Add>},
      {"HSUB", horizontal<I::Sub>},
      {"FHADD", horizontal<I::FAdd>},
      {"FHSUB", horizontal<I::FSub>},
      {"PMULDQ", multiplyLow<true>},
      {"PMULUDQ", multiplyLow<false>},
      {"VPMADDWD", multiplyAndAdd},
      {"PSADBW", addDistances},
      {"PCMPEQ", compare<C::ICMP_EQ>},
      {"PCMPGT", compare<C::ICMP_SGT>},
      {"CMPP", compareReals},
      {"CMPM", compareReals},
      {"FSETCC", compareReals},
      {"FSETCCM", compareReals},
      {"FMIN", extreme<C::FCMP_OLT>},
      {"FMAX", extreme<C::FCMP_OGT>},
      {"FMINC", commutativeExtreme<C::FCMP_OLT>},
      {"FMAXC", commutativeExtreme<C::FCMP_OGT>},
      {"VFPCLASS", classify},
      {"VFPCLASSS", classify},
      {"MOVMSK", signs},
      {"VRNDSCALE", round},
      {"CVTTP2SI", truncateToInteger<true>},
      {"CVTTS2SI", truncateToInteger<true>},
      {"CVTTP2UI", truncateToInteger<false>},
      {"CVTTS2UI", truncateToInteger<false>},
      {"CVTSI2P", convert<I::SIToFP>},
      {"CVTUI2P", convert<I::UIToFP>},
      {"VFPEXT", convert<I::FPExt>},
      {"VFPROUND", convert<I::FPTrunc>},
      {"VTRUNC", convert<I::Trunc>},
      {"VTRUNCS", truncateSaturating<true>},
      {"VTRUNCUS", truncateSaturating<false>},
      {"CVTPH2PS", fromHalves},
      {"CVTPS2PH", toHalves},
      {"FMSUB", fused<false, true>},
      {"FNMADD", fused<true, false>},
      {"FNMSUB", fused<true, true>},
      {"SELECTS", selectFirst},
      {"BLENDV",
       [](NodeLifter &L) {
         return L.B.CreateSelect(L.B.CreateIsNeg(L.integer(1)), L.bits(2),
                                 L.bits(3));
       }},
  };
  return Rows;
}

} // namespace iselfuzz
