// What RISC-V's nodes for vectors mean. Most end in a mask and a length, and
// may have before those an operand for the lanes that are off.

#include "oracles/lift/dag/Lanes.h"
#include "oracles/lift/dag/RISCVReals.h"

namespace iselfuzz {

using BinaryOp = Instruction::BinaryOps;

/// The length in operand \p Index. X0 and -1 ask for all lanes.
static Value *lengthIn(NodeLifter &L, unsigned Index, unsigned Like = 0) {
  Value *All = ConstantInt::get(L.type(Index), L.lanes(Like));
  return L.source(Index).Opcode == ISD::Register
             ? All
             : L.B.intrinsic(Intrinsic::umin, {L.integer(Index), All});
}

/// The lanes within the length in operand \p Length, and if there is a \p Mask,
/// on in that operand.
static Value *lanesOn(NodeLifter &L, unsigned Length, unsigned Mask = 0,
                      unsigned Like = 0) {
  Value *Within = lanesBelow(L, lengthIn(L, Length, Like), Like);
  if (Mask && L.type(Mask) != Within->getType())
    L.failOn("with an unusual mask");
  return Mask && L.obstacle().empty() ? L.B.CreateAnd(Within, L.integer(Mask))
                                      : Within;
}

/// \p Result where \p IsOn holds, and elsewhere operand \p Others or open bits.
static Value *merge(NodeLifter &L, Value *IsOn, Value *Result,
                    unsigned Others = 0) {
  if (!Result || L.B.sizeOf(Result) != L.B.sizeOf(L.type(0)) ||
      (Others && L.type(Others) != L.type(0)))
    return L.failOn("of mismatched types");
  return L.B.CreateSelect(IsOn, L.B.reinterpret(Result, L.type(0)),
                          Others ? L.integer(Others) : L.B.filler(L.type(0)));
}

/// For a node with so many \p Sources.
static Value *masked(NodeLifter &L, Value *Result, unsigned Sources) {
  unsigned Last = L.count() - 1;
  return merge(L, lanesOn(L, Last, Last - 1), Result,
               Last > Sources + 2 ? Sources + 1 : 0);
}

template <NodeMeaning Row, unsigned Sources>
static Value *masked(NodeLifter &L) {
  return masked(L, Row(L), Sources);
}

static Value *maskedByName(NodeLifter &L) {
  StringRef Name = L.name().split("::").second.drop_back(strlen("_VL"));
  Name.consume_front("STRICT_");
  unsigned Opcode = opcodeNamed(Name), Sources = L.count() == 6 ? 2 : 1;
  if (!Opcode || !L.type(0)->isVectorTy())
    return L.fail(L.name());
  // The machine takes the amount modulo the width.
  if (is_contained({ISD::SHL, ISD::SRL, ISD::SRA}, Opcode)) {
    BinaryOp Op = Opcode == ISD::SHL   ? Instruction::Shl
                  : Opcode == ISD::SRL ? Instruction::LShr
                                       : Instruction::AShr;
    return masked(L,
                  L.B.CreateBinOp(Op, L.integer(1),
                                  L.B.CreateAnd(L.integer(2), L.width(0) - 1)),
                  2);
  }
  return masked(L, L.as(Opcode, to_vector(seq(1U, Sources + 1))), Sources);
}

static Value *widened(NodeLifter &L, unsigned Index, bool Signed) {
  return L.realType(0)->isFPOrFPVectorTy()
             ? L.B.CreateFPCast(L.real(Index), L.realType(0))
             : L.B.CreateIntCast(L.integer(Index), L.type(0), Signed);
}

template <BinaryOp Op, bool LeftSigned = false, bool RightSigned = LeftSigned>
static Value *widening(NodeLifter &L) {
  return masked(L,
                L.B.CreateBinOp(Op, widened(L, 1, LeftSigned),
                                widened(L, 2, RightSigned)),
                2);
}

template <bool LeftSigned, bool RightSigned>
static Value *accumulate(NodeLifter &L) {
  return masked(L,
                L.B.CreateAdd(L.B.CreateMul(widened(L, 1, LeftSigned),
                                            widened(L, 2, RightSigned)),
                              L.integer(3)),
                3);
}

template <bool NegatesProduct, bool NegatesAddend>
static Value *fused(NodeLifter &L) {
  return masked(L, fusedMultiplyAdd(L, NegatesProduct, NegatesAddend), 3);
}
template <bool Signed> static Value *truncateSaturating(NodeLifter &L) {
  return masked(L, L.B.saturate(L.integer(1), L.type(0), Signed, Signed), 1);
}
template <Intrinsic::ID ID> static Value *extreme(NodeLifter &L) {
  return masked(L, extremeAsRISCV(L, ID), 2);
}

/// With four operands, the third is a rounding mode.
template <bool Signed> static Value *toInteger(NodeLifter &L) {
  unsigned Last = L.count() - 1;
  return merge(L, lanesOn(L, Last, 2),
               convertAsRISCV(L.B,
                              Last == 4 ? roundAsRISCV(L, 1, 3) : L.real(1),
                              L.type(0), Signed));
}

static Value *compare(NodeLifter &L) {
  return masked(L, L.compare(1, 2, 3), 3);
}

template <BinaryOp Op> static Value *combineMasks(NodeLifter &L) {
  return merge(L, lanesOn(L, 3),
               L.B.CreateBinOp(Op, L.integer(1), L.integer(2)));
}
template <bool Set> static Value *constantMask(NodeLifter &L) {
  return merge(L, lanesOn(L, 1), ConstantInt::get(L.type(0), Set));
}

static Value *laneOf(NodeLifter &L, unsigned Index) {
  return L.B.CreateSExtOrTrunc(L.integer(Index), L.type(0)->getScalarType());
}

static Value *splat(NodeLifter &L) {
  return merge(L, lanesOn(L, 3),
               L.B.CreateVectorSplat(L.lanes(0), laneOf(L, 2)), 1);
}

static Value *splatHalves(NodeLifter &L) {
  return merge(
      L, lanesOn(L, 4),
      L.B.CreateVectorSplat(L.lanes(0), L.B.concatenate({L.bits(2), L.bits(3)},
                                                        L.B.getInt64Ty())),
      1);
}

static Value *setFirst(NodeLifter &L) {
  return merge(L, lanesOn(L, 3),
               L.B.CreateInsertElement(L.integer(1), laneOf(L, 2), uint64_t(0)),
               1);
}

static Value *getFirst(NodeLifter &L) {
  return L.B.CreateSExtOrTrunc(
      L.B.CreateExtractElement(L.integer(1), uint64_t(0)), L.type(0));
}

static Value *select(NodeLifter &L) {
  return merge(L, lanesOn(L, 5),
               L.B.CreateSelect(L.integer(1), L.integer(2), L.integer(3)), 4);
}

/// Its last operand says which of the lanes that are off may be anything.
template <bool Up> static Value *slide(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Distance = B.CreateVectorSplat(L.lanes(0), L.integer(3)),
        *Numbers = laneNumbers(Distance->getType());
  Value *Moved = lookUp(L, L.integer(2),
                        Up ? B.CreateSub(Numbers, Distance)
                           : B.CreateAdd(Numbers, Distance));
  if (Up)
    Moved =
        B.CreateSelect(B.CreateICmpULT(Numbers, Distance), L.integer(1), Moved);
  int64_t Policy = L.immediate(6);
  Value *Body = merge(L, L.integer(4), Moved, Policy & 2 ? 0 : 1);
  return merge(L, lanesOn(L, 5), Body, Policy & 1 ? 0 : 1);
}

template <bool Up> static Value *slideInOne(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Moved = L.pickLanes(0, L.integer(2), nullptr, [](unsigned I) {
    return Up ? (I ? I - 1 : 0) : I + 1;
  });
  Value *Length = lengthIn(L, 5);
  Value *Place =
      Up ? B.constant(Length, 0)
         : B.intrinsic(Intrinsic::usub_sat, {Length, B.constant(Length, 1)});
  return merge(L, lanesOn(L, 5, 4),
               B.CreateInsertElement(Moved, laneOf(L, 3), Place), 1);
}

static Value *gather(NodeLifter &L) {
  return masked(L,
                lookUp(L, L.integer(1),
                       L.type(2)->isVectorTy()
                           ? L.integer(2)
                           : L.B.CreateVectorSplat(L.lanes(0), L.integer(2))),
                2);
}

template <bool Counts> static Value *scanMask(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Set = B.CreateAnd(L.integer(1), lanesOn(L, 3, 2, 1));
  Value *Bits = B.reinterpret(Set, B.getIntNTy(L.lanes(1)));
  if (Counts)
    return B.zeroExtend(B.intrinsic(Intrinsic::ctpop, {Bits}), L.type(0));
  return B.CreateSelect(
      B.CreateIsNull(Bits), Constant::getAllOnesValue(L.type(0)),
      B.zeroExtend(B.intrinsic(Intrinsic::cttz, {Bits, B.getFalse()}),
                   L.type(0)));
}

/// Its operands are the other lanes, the vector, the start, the mask and the
/// length.
template <auto Op> static Value *reduce(NodeLifter &L) {
  BitBuilder &B = L.B;
  if (L.width(2) != L.width(0))
    return L.failOn("of mismatched types");
  Value *IsOn = lanesOn(L, 5, 4, 2),
        *Result = B.CreateExtractElement(L.bits(3), uint64_t(0));
  for (unsigned I : seq(L.lanes(2)))
    Result = B.CreateSelect(
        B.CreateExtractElement(IsOn, I),
        B.operation(Op, {Result, B.CreateExtractElement(L.bits(2), I)}),
        Result);
  return B.CreateSelect(B.CreateIsNull(lengthIn(L, 5, 2)), L.bits(1),
                        B.CreateInsertElement(L.bits(1), Result, uint64_t(0)));
}

template <bool IsMasked> static Value *load(NodeLifter &L) {
  return L.B.CreateMaskedLoad(L.type(0), L.pointer(L.integer(3)), Align(1),
                              lanesOn(L, 4 + IsMasked, IsMasked ? 4 : 0),
                              L.integer(2));
}

template <bool IsMasked> static Value *store(NodeLifter &L) {
  L.B.CreateMaskedStore(L.integer(1), L.pointer(L.integer(2)), Align(1),
                        lanesOn(L, 3 + IsMasked, IsMasked ? 3 : 0, 1));
  return nullptr;
}

/// Masks move in whole bytes. Null unless the length is a constant.
static Type *maskBytes(NodeLifter &L, unsigned Length) {
  auto *Known = dyn_cast<ConstantInt>(L.bits(Length));
  return Known && !Known->isZero() && !Known->isNegative()
             ? L.B.getIntNTy(alignTo(Known->getZExtValue(), 8))
             : nullptr;
}

static Value *loadMask(NodeLifter &L) {
  Type *Ty = maskBytes(L, 3);
  return Ty ? L.B.resize(L.load(Ty, L.integer(2)), L.type(0))
            : L.failOn("of a variable length");
}

static Value *storeMask(NodeLifter &L) {
  Type *Ty = maskBytes(L, 3);
  if (!Ty)
    return L.failOn("of a variable length");
  L.store(L.B.resize(L.bits(1), Ty), L.integer(2));
  return nullptr;
}

ArrayRef<TargetNode> rvvNodes() {
  using I = Instruction;
  namespace In = Intrinsic;
  static const TargetNode Rows[] = {
      {"VMV_V_X_VL", splat},
      {"VFMV_V_F_VL", splat},
      {"SPLAT_VECTOR_SPLIT_I64_VL", splatHalves},
      {"VMV_V_V_VL",
       [](NodeLifter &L) { return merge(L, lanesOn(L, 3), L.bits(2), 1); }},
      {"VMV_S_X_VL", setFirst},
      {"VFMV_S_F_VL", setFirst},
      {"VMV_X_S", getFirst},
      {"VID_VL",
       [](NodeLifter &L) { return masked(L, laneNumbers(L.type(0)), 0); }},
      {"VMSET_VL", constantMask<true>},
      {"VMCLR_VL", constantMask<false>},
      {"VMAND_VL", combineMasks<I::And>},
      {"VMOR_VL", combineMasks<I::Or>},
      {"VMXOR_VL", combineMasks<I::Xor>},
      {"VCPOP_VL", scanMask<true>},
      {"VFIRST_VL", scanMask<false>},
      {"SETCC_VL", compare},
      {"VMERGE_VL", select},
      {"VSLIDEUP_VL", slide<true>},
      {"VSLIDEDOWN_VL", slide<false>},
      {"VSLIDE1UP_VL", slideInOne<true>},
      {"VFSLIDE1UP_VL", slideInOne<true>},
      {"VSLIDE1DOWN_VL", slideInOne<false>},
      {"VFSLIDE1DOWN_VL", slideInOne<false>},
      {"VRGATHER_VX_VL", gather},
      {"VRGATHER_VV_VL", gather},
      {"VRGATHEREI16_VV_VL", gather},
      {"VSEXT_VL", masked<like<ISD::SIGN_EXTEND, 1>, 1>},
      {"VZEXT_VL", masked<like<ISD::ZERO_EXTEND, 1>, 1>},
      {"TRUNCATE_VECTOR_VL", masked<like<ISD::TRUNCATE, 1>, 1>},
      {"TRUNCATE_VECTOR_VL_SSAT", truncateSaturating<true>},
      {"TRUNCATE_VECTOR_VL_USAT", truncateSaturating<false>},
      {"VWADD_VL", widening<I::Add, true>},
      {"VWADD_W_VL", widening<I::Add, true>},
      {"VWADDU_VL", widening<I::Add>},
      {"VWADDU_W_VL", widening<I::Add>},
      {"VWSUB_VL", widening<I::Sub, true>},
      {"VWSUB_W_VL", widening<I::Sub, true>},
      {"VWSUBU_VL", widening<I::Sub>},
      {"VWSUBU_W_VL", widening<I::Sub>},
      {"VWMUL_VL", widening<I::Mul, true>},
      {"VWMULU_VL", widening<I::Mul>},
      {"VWMULSU_VL", widening<I::Mul, true, false>},
      {"VFWADD_VL", widening<I::FAdd>},
      {"VFWADD_W_VL", widening<I::FAdd>},
      {"VFWSUB_VL", widening<I::FSub>},
      {"VFWSUB_W_VL", widening<I::FSub>},
      {"VFWMUL_VL", widening<I::FMul>},
      {"VWMACC_VL", accumulate<true, true>},
      {"VWMACCU_VL", accumulate<false, false>},
      {"VWMACCSU_VL", accumulate<true, false>},
      {"VFMADD_VL", fused<false, false>},
      {"VFWMADD_VL", fused<false, false>},
      {"VFMSUB_VL", fused<false, true>},
      {"VFWMSUB_VL", fused<false, true>},
      {"VFNMSUB_VL", fused<true, false>},
      {"VFWNMSUB_VL", fused<true, false>},
      {"VFNMADD_VL", fused<true, true>},
      {"VFWNMADD_VL", fused<true, true>},
      {"VFMIN_VL", extreme<In::minimum>},
      {"VFMAX_VL", extreme<In::maximum>},
      {"VFCVT_RTZ_X_F_VL", toInteger<true>},
      {"VFCVT_RM_X_F_VL", toInteger<true>},
      {"VFCVT_RTZ_XU_F_VL", toInteger<false>},
      {"VFCVT_RM_XU_F_VL", toInteger<false>},
      {"VECREDUCE_ADD_VL", reduce<I::Add>},
      {"VECREDUCE_AND_VL", reduce<I::And>},
      {"VECREDUCE_OR_VL", reduce<I::Or>},
      {"VECREDUCE_XOR_VL", reduce<I::Xor>},
      {"VECREDUCE_SMIN_VL", reduce<In::smin>},
      {"VECREDUCE_SMAX_VL", reduce<In::smax>},
      {"VECREDUCE_UMIN_VL", reduce<In::umin>},
      {"VECREDUCE_UMAX_VL", reduce<In::umax>},
      {"VECREDUCE_SEQ_FADD_VL", reduce<I::FAdd>},
      {"llvm.experimental.cttz.elts", firstActive<2>},
      {"llvm.riscv.vle", load<false>},
      {"llvm.riscv.vle.mask", load<true>},
      {"llvm.riscv.vse", store<false>},
      {"llvm.riscv.vse.mask", store<true>},
      {"llvm.riscv.vlm", loadMask},
      {"llvm.riscv.vsm", storeMask},
      {"*_VL", maskedByName},
  };
  return Rows;
}

} // namespace iselfuzz
