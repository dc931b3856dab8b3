// What AMDGPU's nodes mean to a wave of one thread.

#include "oracles/lift/dag/Lanes.h"

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace iselfuzz {

/// The row of a node that GlobalISel has under another \p Name.
static Value *sameAs(NodeLifter &L, StringRef Name) {
  return meaningOf(Name, Triple(L.B.module().getTargetTriple())).Shared(L);
}

/// Adds the thread to the mask of those that have left a loop.
static Value *leaveLoopIf(NodeLifter &L) {
  auto Own = [&](unsigned Index) {
    return L.B.extractBits(L.bits(Index), 0, L.B.getInt1Ty());
  };
  return L.B.zeroExtend(L.B.CreateOr(Own(1), Own(2)), L.type(0));
}

template <bool Signed> static Value *multiplyAdd24(NodeLifter &L) {
  BitBuilder &B = L.B;
  return B.CreateAdd(B.CreateMul(B.extendInPlace(L.integer(1), 24, Signed),
                                 B.extendInPlace(L.integer(2), 24, Signed)),
                     L.integer(3));
}

template <bool Signed> static Value *extractField(NodeLifter &L) {
  BitBuilder &B = L.B;
  auto Down = Signed ? Instruction::AShr : Instruction::LShr;
  Value *Field =
            B.CreateBinOp(Down, L.integer(1), B.CreateAnd(L.integer(2), 31)),
        *Length = B.CreateAnd(L.integer(3), 31);
  Value *Others = B.CreateAnd(B.CreateNeg(Length), 31);
  return B.CreateSelect(
      B.CreateIsNull(Length), Length,
      B.CreateBinOp(Down, B.CreateShl(Field, Others), Others));
}

static Value *insertField(NodeLifter &L) {
  BitBuilder &B = L.B;
  return B.CreateOr(B.CreateAnd(L.integer(1), L.integer(2)),
                    B.CreateAnd(B.CreateNot(L.integer(1)), L.integer(3)));
}

static Value *permuteBytes(NodeLifter &L) {
  BitBuilder &B = L.B;
  constexpr unsigned FirstSign = 8, Zeros = 12;
  Value *Both = B.concatenate({L.integer(2), L.integer(1)}, B.getInt64Ty());
  SmallVector<Value *> Bytes;
  for (unsigned Place : seq(4U)) {
    unsigned Choice = L.immediate(3) >> 8 * Place & 0xff;
    Bytes.push_back(
        Choice < FirstSign ? B.extractBits(Both, 8 * Choice, B.getInt8Ty())
        : Choice < Zeros
            ? B.CreateSExt(B.extractBits(Both, 16 * (Choice - FirstSign) + 15,
                                         B.getInt1Ty()),
                           B.getInt8Ty())
            : B.getInt8(Choice == Zeros ? 0 : 0xff));
  }
  return B.concatenate(Bytes, L.type(0));
}

template <Intrinsic::ID ID> static Value *extremeOfThree(NodeLifter &L) {
  return L.B.intrinsic(ID,
                       {L.B.intrinsic(ID, {L.bits(1), L.bits(2)}), L.bits(3)});
}

/// \p V, unless one of the real \p Operands is a NaN, which modes treat
/// differently.
static Value *ofNumbers(NodeLifter &L, Value *V, ArrayRef<unsigned> Operands) {
  for (unsigned Index : Operands)
    V = L.B.CreateSelect(L.B.CreateFCmpUNO(L.real(Index), L.real(Index)),
                         L.B.unknown(V->getType()), V);
  return V;
}

template <Intrinsic::ID ID> static Value *realExtremeOfThree(NodeLifter &L) {
  return ofNumbers(L, extremeOfThree<ID>(L), {1, 2, 3});
}

static Value *medianOf(BitBuilder &B, Value *First, Value *Second,
                       Value *Third) {
  Value *High =
      B.intrinsic(Intrinsic::minnum,
                  {B.intrinsic(Intrinsic::maxnum, {First, Second}), Third});
  return B.intrinsic(Intrinsic::maxnum,
                     {B.intrinsic(Intrinsic::minnum, {First, Second}), High});
}

static Value *median(NodeLifter &L) {
  return ofNumbers(L, medianOf(L.B, L.real(1), L.real(2), L.real(3)),
                   {1, 2, 3});
}

static Value *clamp(NodeLifter &L) {
  return ofNumbers(L,
                   medianOf(L.B, L.real(1), ConstantFP::get(L.realType(0), 0.0),
                            ConstantFP::get(L.realType(0), 1.0)),
                   {1});
}

static Value *classify(NodeLifter &L) {
  return L.B.createIsFPClass(L.real(1), L.immediate(2) & fcAllFlags);
}

/// The steps before it approximate the quotient, and it makes that exact.
static Value *finishDivision(NodeLifter &L) { return L.as(ISD::FDIV, {3, 2}); }

static Value *compareMask(NodeLifter &L) {
  return L.B.zeroExtend(L.compare(1, 2, 3), L.type(0));
}

static Value *compareExchange(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Both = B.CreateAtomicCmpXchg(
      L.pointer(L.integer(1)), B.CreateExtractElement(L.integer(2), 1),
      B.CreateExtractElement(L.integer(2), uint64_t(0)), Align(1),
      AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  return B.CreateExtractValue(Both, 0);
}

ArrayRef<TargetNode> amdgpuNodes() {
  namespace In = Intrinsic;
  static const TargetNode Rows[] = {
      {"IF", [](NodeLifter &L) { return sameAs(L, "SI_IF"); }},
      {"ELSE", [](NodeLifter &L) { return sameAs(L, "SI_IF"); }},
      {"LOOP", [](NodeLifter &L) { return sameAs(L, "SI_LOOP"); }},
      {"SI_END_CF", doNothing},
      {"SI_IF_BREAK", leaveLoopIf},
      {"MUL_I24",
       [](NodeLifter &L) { return sameAs(L, "llvm.amdgcn.mul.i24"); }},
      {"MUL_U24",
       [](NodeLifter &L) { return sameAs(L, "llvm.amdgcn.mul.u24"); }},
      {"MULHI_I24",
       [](NodeLifter &L) { return sameAs(L, "llvm.amdgcn.mulhi.i24"); }},
      {"MULHI_U24",
       [](NodeLifter &L) { return sameAs(L, "llvm.amdgcn.mulhi.u24"); }},
      {"FFBH_I32",
       [](NodeLifter &L) { return sameAs(L, "llvm.amdgcn.sffbh"); }},
      {"RCP", [](NodeLifter &L) { return sameAs(L, "llvm.amdgcn.rcp"); }},
      {"FMAD_FTZ",
       [](NodeLifter &L) { return sameAs(L, "llvm.amdgcn.fmad.ftz"); }},
      {"S_MUL_I64_I32_PSEUDO",
       [](NodeLifter &L) { return sameAs(L, "G_AMDGPU_S_MUL_I64_I32"); }},
      {"S_MUL_U64_U32_PSEUDO",
       [](NodeLifter &L) { return sameAs(L, "G_AMDGPU_S_MUL_U64_U32"); }},
      {"MAD_I24", multiplyAdd24<true>},
      {"MAD_U24", multiplyAdd24<false>},
      {"BFE_I32", extractField<true>},
      {"BFE_U32", extractField<false>},
      {"BFI", insertField},
      {"PERM", permuteBytes},
      {"SMIN3", extremeOfThree<In::smin>},
      {"SMAX3", extremeOfThree<In::smax>},
      {"UMIN3", extremeOfThree<In::umin>},
      {"UMAX3", extremeOfThree<In::umax>},
      {"FMINIMUM3", extremeOfThree<In::minimum>},
      {"FMAXIMUM3", extremeOfThree<In::maximum>},
      {"FMIN3", realExtremeOfThree<In::minnum>},
      {"FMAX3", realExtremeOfThree<In::maxnum>},
      {"FMED3", median},
      {"CLAMP", clamp},
      {"FP_CLASS", classify},
      {"FP_TO_FP16", like<ISD::FP_TO_FP16, 1>},
      {"DIV_FIXUP", finishDivision},
      {"SETCC", compareMask},
      {"ATOMIC_CMP_SWAP", compareExchange},
      {"PC_ADD_REL_OFFSET", [](NodeLifter &L) { return L.symbol(1); }},
      {"PC_ADD_REL_OFFSET64", [](NodeLifter &L) { return L.symbol(1); }},
      // These only serve DIV_FIXUP.
      {"DENORM_MODE", doNothing},
      {"S_SETREG_B32", doNothing},
      {"S_GETREG_B32", doNothing},
      {"FMA_W_CHAIN", doNothing},
      {"FMUL_W_CHAIN", doNothing},
      {"DIV_SCALE", doNothing},
      {"DIV_FMAS", doNothing},
  };
  return Rows;
}

} // namespace iselfuzz
