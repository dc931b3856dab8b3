// What RISC-V's own generic opcodes mean. Most work on a register's low word,
// and sign-extend the result.

#include "oracles/lift/Lifter.h"

namespace iselfuzz {

static Value *word(OperationLifter &L, unsigned Index) {
  return L.B.zeroExtend(L.integer(Index), L.B.getInt32Ty());
}

static Value *fromWord(OperationLifter &L, Value *Word) {
  return L.B.CreateSExt(Word, L.type(0));
}

template <Instruction::BinaryOps Op> static Value *shift(OperationLifter &L) {
  Value *Amount = L.B.CreateAnd(word(L, 2), 31);
  return fromWord(L, L.B.CreateBinOp(Op, word(L, 1), Amount));
}

template <Intrinsic::ID ID> static Value *rotate(OperationLifter &L) {
  Value *Word = word(L, 1);
  return fromWord(L, L.B.intrinsic(ID, {Word, Word, word(L, 2)}));
}

template <Intrinsic::ID ID> static Value *countZeros(OperationLifter &L) {
  return fromWord(L, L.B.intrinsic(ID, {word(L, 1), L.B.getFalse()}));
}

/// A case gets no more than the generic division promises. Passes get the
/// machine's answers: in 64 bits the least word over -1 does not overflow.
template <Instruction::BinaryOps Op> static Value *divide(OperationLifter &L) {
  BitBuilder &B = L.B;
  if (L.isSource()) {
    Value *Dividend = word(L, 1);
    return fromWord(L, B.CreateBinOp(Op, Dividend, word(L, 2)));
  }
  bool Signed = Op == Instruction::SDiv;
  Value *Left = B.extendInPlace(L.integer(1), 32, Signed);
  Value *Right = B.extendInPlace(L.integer(2), 32, Signed);
  Value *ByZero = B.CreateIsNull(Right);
  Value *Result = B.CreateBinOp(
      Op, Left, B.CreateSelect(ByZero, B.constant(Left, 1), Right));
  Value *Instead = Op == Instruction::URem ? Left : B.constant(Left, ~0ULL);
  return B.extendInPlace(B.CreateSelect(ByZero, Instead, Result), 32, true);
}

template <Instruction::CastOps Op> static Value *toWord(OperationLifter &L) {
  constexpr int64_t TowardZero = 1;
  if (L.immediate(2) != TowardZero)
    return L.failOn("that rounds");
  return fromWord(
      L, L.mayBePoison(L.B.CreateCast(Op, L.real(1), L.B.getInt32Ty())));
}

static Value *classify(OperationLifter &L) {
  Value *Number = L.real(1), *Bit = ConstantInt::get(L.type(0), 1);
  Value *Class = Bit;
  for (auto [Index, Test] : enumerate(ArrayRef<FPClassTest>{
           fcNegNormal, fcNegSubnormal, fcNegZero, fcPosZero, fcPosSubnormal,
           fcPosNormal, fcPosInf, fcSNan, fcQNan}))
    Class = L.B.CreateSelect(L.B.createIsFPClass(Number, Test),
                             L.B.constant(Bit, 2 << Index), Class);
  return Class;
}

ArrayRef<TargetMeaning> riscvOpcodes() {
  static const TargetMeaning Rows[] = {
      {"G_SLLW", shift<Instruction::Shl>},
      {"G_SRLW", shift<Instruction::LShr>},
      {"G_SRAW", shift<Instruction::AShr>},
      {"G_ROLW", rotate<Intrinsic::fshl>},
      {"G_RORW", rotate<Intrinsic::fshr>},
      {"G_CLZW", countZeros<Intrinsic::ctlz>},
      {"G_CTZW", countZeros<Intrinsic::cttz>},
      {"G_DIVW", divide<Instruction::SDiv>},
      {"G_DIVUW", divide<Instruction::UDiv>},
      {"G_REMUW", divide<Instruction::URem>},
      {"G_FCVT_W_RV64", toWord<Instruction::FPToSI>},
      {"G_FCVT_WU_RV64", toWord<Instruction::FPToUI>},
      {"G_FCLASS", classify},
  };
  return Rows;
}

} // namespace iselfuzz
