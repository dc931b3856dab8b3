// What AArch64's nodes for scalars and NEON mean.

#include "oracles/lift/dag/Flags.h"
#include "oracles/lift/dag/Lanes.h"

#include <cmath>

namespace iselfuzz {

using BinaryOp = Instruction::BinaryOps;

/// Whether the condition code in operand \p Code holds of the next one's flags.
static Value *holds(NodeLifter &L, unsigned Code) {
  BitBuilder &B = L.B;
  constexpr uint64_t Always = 14;
  uint64_t Number = L.immediate(Code);
  if (Number >= Always)
    return B.getTrue();
  Flags F = Flags::of(L, Code + 1);
  Value *Differs = B.CreateNot(F.Zero),
        *AtLeast = B.CreateICmpEQ(F.Sign, F.Overflow);
  Value *Even = std::array{F.Zero,
                           F.Carry,
                           F.Sign,
                           F.Overflow,
                           B.CreateAnd(F.Carry, Differs),
                           AtLeast,
                           B.CreateAnd(AtLeast, Differs)}[Number / 2];
  return Number % 2 ? B.CreateNot(Even) : Even;
}

/// Of operand \p First and the next. A subtraction's carry is no borrow.
static std::pair<Value *, Flags> sumOf(NodeLifter &L, BinaryOp Op,
                                       unsigned First, bool Carries) {
  auto Turn = [&](Value *Carry) {
    return Op == Instruction::Sub ? L.B.CreateNot(Carry) : Carry;
  };
  auto Sum =
      Flags::ofSum(L.B, Op, L.integer(First), L.integer(First + 1),
                   Carries ? Turn(Flags::of(L, First + 2).Carry) : nullptr);
  Sum.second.Carry = Turn(Sum.second.Carry);
  return Sum;
}

template <BinaryOp Op> static Value *sumWithFlags(NodeLifter &L) {
  auto [Result, Set] = sumOf(L, Op, 2, L.count() > 4);
  L.set(1, Set.packed(L.B));
  return Result;
}

template <BinaryOp Op> static Value *sumWithCarry(NodeLifter &L) {
  return sumOf(L, Op, 1, true).first;
}

static Value *test(NodeLifter &L) {
  Value *Result = L.B.CreateAnd(L.integer(2), L.integer(3));
  L.set(1, Flags::ofResult(L.B, Result).packed(L.B));
  return Result;
}

static Value *compareReals(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Left = L.real(1), *Right = L.real(2);
  return Flags{B.CreateFCmpUNO(Left, Right), B.CreateFCmpUGE(Left, Right),
               B.CreateFCmpOEQ(Left, Right), B.CreateFCmpOLT(Left, Right),
               B.getFalse()}
      .packed(B);
}

template <BinaryOp Op> static Value *compareIf(NodeLifter &L) {
  Value *Compared = Op == Instruction::FSub
                        ? compareReals(L)
                        : sumOf(L, Op, 1, false).second.packed(L.B);
  return L.B.CreateSelect(holds(L, 4), Compared,
                          L.B.zeroExtend(L.integer(3), L.B.getInt32Ty()));
}

/// The second operand may be inverted, and then get one more.
template <bool Inverts, bool Increments> static Value *select(NodeLifter &L) {
  Value *Other = Inverts ? L.B.CreateNot(L.bits(2)) : L.bits(2);
  if (Increments)
    Other = L.B.CreateAdd(Other, L.B.constant(Other, 1));
  return L.B.CreateSelect(holds(L, 3), L.bits(1), Other);
}

static Value *branch(NodeLifter &L) {
  L.branchIf(holds(L, 1), 0);
  return nullptr;
}

/// With three operands, it tests one bit.
template <CmpInst::Predicate Predicate>
static Value *testAndBranch(NodeLifter &L) {
  Value *V = L.integer(0);
  if (L.count() == 3)
    V = L.B.CreateAnd(
        V, APInt::getOneBitSet(L.width(0), L.immediate(1) % L.width(0)));
  L.branchIf(L.B.CreateICmp(Predicate, V, L.B.constant(V, 0)), L.count() - 1);
  return nullptr;
}

static Value *splat(NodeLifter &L, uint64_t Lane) {
  return ConstantInt::get(L.type(0), APInt(64, Lane).trunc(L.width(0)));
}

template <bool Inverts, bool ShiftsOnes>
static Value *shiftedByte(NodeLifter &L) {
  // A shift that brings in ones has more bits in its encoding.
  unsigned Shift = L.count() > 2 ? L.immediate(2) & 63 : 0;
  uint64_t Lane = L.immediate(1) << Shift |
                  (ShiftsOnes ? maskTrailingOnes<uint64_t>(Shift) : 0);
  return splat(L, Inverts ? ~Lane : Lane);
}

static Value *byteMask(NodeLifter &L) {
  uint64_t Lane = 0;
  for (unsigned Byte : seq(8U))
    Lane |= (L.immediate(1) >> Byte & 1 ? uint64_t(0xff) : 0) << 8 * Byte;
  return splat(L, Lane);
}

/// A sign, three bits of exponent and four of fraction.
static Value *shortReal(NodeLifter &L) {
  int64_t Byte = L.immediate(1);
  double Size = std::ldexp(16 + (Byte & 15), int(((Byte >> 4 & 7) ^ 4) - 7));
  return ConstantFP::get(L.realType(0), Byte & 0x80 ? -Size : Size);
}

template <bool Clears> static Value *withShiftedByte(NodeLifter &L) {
  uint64_t Bits = L.immediate(2) << L.immediate(3);
  return Clears ? L.B.CreateAnd(L.integer(1), splat(L, ~Bits))
                : L.B.CreateOr(L.integer(1), splat(L, Bits));
}

template <BinaryOp Op> static Value *shiftAndInsert(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Amount = splat(L, L.immediate(3)),
        *Covered = shiftFully(B, Op, splat(L, ~0ULL), Amount);
  return B.CreateOr(B.CreateAnd(L.integer(1), B.CreateNot(Covered)),
                    shiftFully(B, Op, L.integer(2), Amount));
}

/// By the signed low byte of each lane: to the right if that is negative.
template <BinaryOp Down> static Value *shiftEitherWay(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *V = L.integer(2), *Amount = B.extendInPlace(L.integer(3), 8, true);
  return B.CreateSelect(B.CreateIsNeg(Amount),
                        shiftFully(B, Down, V, B.CreateNeg(Amount)),
                        shiftFully(B, Instruction::Shl, V, Amount));
}

template <CmpInst::Predicate Predicate> static Value *compare(NodeLifter &L) {
  Value *Left = L.bits(1),
        *Right =
            L.count() > 2 ? L.bits(2) : Constant::getNullValue(Left->getType());
  return L.B.CreateSExt(L.B.CreateCmp(Predicate, Left, Right), L.type(0));
}

/// Into the first lane, with zeros in the others.
template <Intrinsic::ID ID> static Value *reduce(NodeLifter &L) {
  return lowLanes(L, L.B.CreateUnaryIntrinsic(ID, L.integer(1)));
}

static Value *addNeighbours(NodeLifter &L) {
  auto Pick = [&](unsigned Odd) {
    return L.pickLanes(0, L.bits(1), L.bits(2),
                       [&](unsigned I) { return 2 * I + Odd; });
  };
  return L.B.CreateBinOp(L.realType(0)->isFPOrFPVectorTy() ? Instruction::FAdd
                                                           : Instruction::Add,
                         Pick(0), Pick(1));
}

static Value *lookUpBytes(NodeLifter &L) {
  SmallVector<Value *> Tables = L.sources(&NodeLifter::integer);
  ArrayRef<Value *> Parts = ArrayRef(Tables).drop_front().drop_back();
  return lookUp(L,
                L.B.concatenate(Parts, FixedVectorType::get(L.B.getInt8Ty(),
                                                            16 * Parts.size())),
                Tables.back());
}

static Value *plainCast(NodeLifter &L) {
  return L.isScalable(0) ? L.fail(L.name()) : L.bits(1);
}

/// Only the two halves of one symbol's address make a whole that we know.
static Value *addLow(NodeLifter &L) {
  return L.source(1).Name == "AArch64ISD::ADRP" ? L.symbol(2)
                                                : L.fail(L.name());
}

static Value *loadPair(NodeLifter &L) {
  Value *Both = L.load(L.type(0)->getExtendedType(), L.integer(2));
  L.set(1, L.B.extractBits(Both, L.width(0), L.type(1)));
  return L.B.extractBits(Both, 0, L.type(0));
}

static Value *storePair(NodeLifter &L) {
  L.store(L.B.concatenate({L.integer(0), L.integer(1)},
                          L.B.getIntNTy(2 * L.B.sizeOf(L.type(0)))),
          L.integer(2));
  return nullptr;
}

ArrayRef<TargetNode> aarch64Nodes() {
  using I = Instruction;
  using C = CmpInst;
  namespace In = Intrinsic;
  static const TargetNode Rows[] = {
      {"ADDlow", addLow},
      {"LOADgot",
       [](NodeLifter &L) { return L.symbol(1, /*FollowsEntry=*/true); }},
      {"WrapperLarge", [](NodeLifter &L) { return L.symbol(1); }},
      {"ASSERT_ZEXT_BOOL", sameBits<1>},
      {"CTTZ_ELTS", firstActive<1>},
      {"llvm.experimental.cttz.elts", firstActive<2>},
      {"LDP", loadPair},
      {"STP", storePair},
      {"ADDS", sumWithFlags<I::Add>},
      {"ADCS", sumWithFlags<I::Add>},
      {"SUBS", sumWithFlags<I::Sub>},
      {"SBCS", sumWithFlags<I::Sub>},
      {"ADC", sumWithCarry<I::Add>},
      {"SBC", sumWithCarry<I::Sub>},
      {"ANDS", test},
      {"FCMP", compareReals},
      {"FCMPE", compareReals},
      {"CCMP", compareIf<I::Sub>},
      {"CCMN", compareIf<I::Add>},
      {"FCCMP", compareIf<I::FSub>},
      {"CSEL", select<false, false>},
      {"CSINC", select<false, true>},
      {"CSINV", select<true, false>},
      {"CSNEG", select<true, true>},
      {"BRCOND", branch},
      {"CBZ", testAndBranch<C::ICMP_EQ>},
      {"TBZ", testAndBranch<C::ICMP_EQ>},
      {"CBNZ", testAndBranch<C::ICMP_NE>},
      {"TBNZ", testAndBranch<C::ICMP_NE>},
      {"MOVI", shiftedByte<false, false>},
      {"MOVIshift", shiftedByte<false, false>},
      {"MOVImsl", shiftedByte<false, true>},
      {"MVNIshift", shiftedByte<true, false>},
      {"MVNImsl", shiftedByte<true, true>},
      {"MOVIedit", byteMask},
      {"FMOV", shortReal},
      {"BICi", withShiftedByte<true>},
      {"ORRi", withShiftedByte<false>},
      {"NVCAST", plainCast},
      {"VSHL", like<ISD::SHL, 1, 2>},
      {"VSLI", shiftAndInsert<I::Shl>},
      {"VSRI", shiftAndInsert<I::LShr>},
      {"llvm.aarch64.neon.sshl", shiftEitherWay<I::AShr>},
      {"llvm.aarch64.neon.ushl", shiftEitherWay<I::LShr>},
      {"CMEQ", compare<C::ICMP_EQ>},
      {"CMEQz", compare<C::ICMP_EQ>},
      {"CMGE", compare<C::ICMP_SGE>},
      {"CMGEz", compare<C::ICMP_SGE>},
      {"CMGT", compare<C::ICMP_SGT>},
      {"CMGTz", compare<C::ICMP_SGT>},
      {"CMLEz", compare<C::ICMP_SLE>},
      {"CMLTz", compare<C::ICMP_SLT>},
      {"CMHI", compare<C::ICMP_UGT>},
      {"CMHS", compare<C::ICMP_UGE>},
      {"UADDV", reduce<In::vector_reduce_add>},
      {"SADDV", reduce<In::vector_reduce_add>},
      {"SMINV", reduce<In::vector_reduce_smin>},
      {"SMAXV", reduce<In::vector_reduce_smax>},
      {"UMINV", reduce<In::vector_reduce_umin>},
      {"UMAXV", reduce<In::vector_reduce_umax>},
      {"ADDP", addNeighbours},
      {"llvm.aarch64.neon.tbl1", lookUpBytes},
      {"llvm.aarch64.neon.tbl2", lookUpBytes},
      {"llvm.aarch64.neon.tbl3", lookUpBytes},
      {"llvm.aarch64.neon.tbl4", lookUpBytes},
  };
  return Rows;
}

} // namespace iselfuzz
