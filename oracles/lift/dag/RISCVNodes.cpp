// What RISC-V's nodes for scalars mean.

#include "oracles/lift/dag/RISCVReals.h"

#include <cmath>

namespace iselfuzz {

static Value *select(NodeLifter &L) {
  return L.as(ISD::SELECT_CC, {1, 2, 4, 5, 3});
}

static Value *branch(NodeLifter &L) {
  L.branchIf(L.compare(0, 1, 2), 3);
  return nullptr;
}

template <CmpInst::Predicate Predicate> static Value *zeroIf(NodeLifter &L) {
  Value *Zero = Constant::getNullValue(L.type(0));
  return L.B.CreateSelect(L.B.CreateICmp(Predicate, L.integer(2), Zero), Zero,
                          L.integer(1));
}

static Value *shiftAndAdd(NodeLifter &L) {
  return L.B.CreateAdd(L.as(ISD::SHL, {1, 2}), L.integer(3));
}

static Value *absoluteWord(NodeLifter &L) {
  return L.B.extendInPlace(
      L.B.intrinsic(Intrinsic::abs, {L.integer(1), L.B.getFalse()}), 32, true);
}

static Value *multiplyMixed(NodeLifter &L) {
  BitBuilder &B = L.B;
  Type *Wide = L.type(0)->getExtendedType();
  return B.extractBits(B.CreateMul(B.CreateSExt(L.integer(1), Wide),
                                   B.CreateZExt(L.integer(2), Wide)),
                       L.width(0), L.type(0));
}

template <bool Reverses> static Value *eachByte(NodeLifter &L) {
  BitBuilder &B = L.B;
  Value *Bytes = B.reinterpret(
      L.bits(1), FixedVectorType::get(B.getInt8Ty(), L.width(0) / 8));
  return Reverses ? B.intrinsic(Intrinsic::bitreverse, {Bytes})
                  : B.CreateSExt(B.CreateIsNotNull(Bytes), Bytes->getType());
}

static Value *split(NodeLifter &L) {
  L.set(1, L.B.extractBits(L.bits(2), 32, L.type(1)));
  return L.B.extractBits(L.bits(2), 0, L.type(0));
}

template <bool Signed, bool ToWord> static Value *toInteger(NodeLifter &L) {
  return L.B.CreateSExt(convertAsRISCV(L.B, roundAsRISCV(L, 1, 2),
                                       ToWord ? L.B.getInt32Ty() : L.type(0),
                                       Signed),
                        L.type(0));
}

static Value *xorSign(NodeLifter &L) {
  return L.B.CreateXor(
      L.integer(1),
      L.B.CreateAnd(L.integer(2), APInt::getSignMask(L.width(0))));
}

static Value *tabledReal(NodeLifter &L) {
  static constexpr double Table[] = {
      -1,   0,      0x1p-16, 0x1p-15, 0x1p-8, 0x1p-7, 0.0625,   0.125,
      0.25, 0.3125, 0.375,   0.4375,  0.5,    0.625,  0.75,     0.875,
      1,    1.25,   1.5,     1.75,    2,      2.5,    3,        4,
      8,    16,     128,     256,     0x1p15, 0x1p16, INFINITY, NAN};
  int64_t Index = L.immediate(1) & 31;
  Type *Ty = L.realType(0);
  return Index == 1 ? ConstantFP::get(Ty, APFloat::getSmallestNormalized(
                                              Ty->getFltSemantics()))
                    : ConstantFP::get(Ty, Table[Index]);
}

static Value *address(NodeLifter &L) {
  return L.symbol(L.count() - 1, /*FollowsEntry=*/true);
}

ArrayRef<TargetNode> riscvNodes() {
  static const TargetNode Rows[] = {
      {"HI", doNothing},
      {"ADD_LO", address},
      {"LLA", address},
      {"PseudoLGA", address},
      {"SELECT_CC", select},
      {"BR_CC", branch},
      {"CZERO_EQZ", zeroIf<CmpInst::ICMP_EQ>},
      {"CZERO_NEZ", zeroIf<CmpInst::ICMP_NE>},
      {"SHL_ADD", shiftAndAdd},
      {"ABSW", absoluteWord},
      {"NEGW_MAX", absoluteWord},
      {"MULHSU", multiplyMixed},
      {"BREV8", eachByte<true>},
      {"ORC_B", eachByte<false>},
      {"FMV_H_X", sameBits<1>},
      {"FMV_W_X_RV64", sameBits<1>},
      {"FMV_X_ANYEXTH", sameBits<1>},
      {"FMV_X_ANYEXTW_RV64", sameBits<1>},
      {"FMV_X_SIGNEXTH",
       [](NodeLifter &L) { return L.B.CreateSExt(L.integer(1), L.type(0)); }},
      {"BuildPairF64", like<ISD::BUILD_PAIR, 1, 2>},
      {"SplitF64", split},
      {"FCVT_X", toInteger<true, false>},
      {"FCVT_XU", toInteger<false, false>},
      {"FCVT_W_RV64", toInteger<true, true>},
      {"FCVT_WU_RV64", toInteger<false, true>},
      {"FROUND", [](NodeLifter &L) { return roundAsRISCV(L, 1, 3); }},
      {"FMIN",
       [](NodeLifter &L) { return extremeAsRISCV(L, Intrinsic::minimum); }},
      {"FMAX",
       [](NodeLifter &L) { return extremeAsRISCV(L, Intrinsic::maximum); }},
      {"FLI", tabledReal},
      {"FSGNJX", xorSign},
      {"READ_VLENB",
       [](NodeLifter &L) -> Value * {
         return ConstantInt::get(L.type(0), 8 * L.Frame.VScale);
       }},
  };
  return Rows;
}

} // namespace iselfuzz
