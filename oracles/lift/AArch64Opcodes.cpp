// What AArch64's own generic opcodes mean.

#include "oracles/lift/Lifter.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

namespace iselfuzz {

/// Lane I of the result is lane Choose(I, Lanes) of the two operands in a row.
template <unsigned (*Choose)(unsigned, unsigned)>
static Value *permute(OperationLifter &L) {
  SmallVector<int> Mask(L.B.laneCount(L.type(0)));
  for (unsigned I = 0; I != Mask.size(); ++I)
    Mask[I] = Choose(I, Mask.size());
  Value *First = L.B.asVector(L.integer(1));
  return L.B.CreateShuffleVector(First, L.B.asVector(L.integer(2)), Mask);
}

template <unsigned Half> static unsigned zip(unsigned I, unsigned Lanes) {
  return Half * Lanes / 2 + I / 2 + I % 2 * Lanes;
}
template <unsigned Odd> static unsigned unzip(unsigned I, unsigned) {
  return 2 * I + Odd;
}
template <unsigned Odd> static unsigned transpose(unsigned I, unsigned Lanes) {
  return I - I % 2 + Odd + I % 2 * Lanes;
}

static Value *duplicate(OperationLifter &L, Value *Lane) {
  return L.B.CreateVectorSplat(L.B.laneCount(L.type(0)),
                               L.B.resize(Lane, L.type(0)->getScalarType()));
}

static Value *duplicateScalar(OperationLifter &L) {
  return duplicate(L, L.bits(1));
}

static Value *duplicateLane(OperationLifter &L) {
  Value *Lanes = L.B.asVector(L.typed(1));
  return duplicate(L, L.B.CreateExtractElement(Lanes, L.integer(2)));
}

static uint64_t number(OperationLifter &L, unsigned Index) {
  return L.immediate(Index);
}

static Value *extractWindow(OperationLifter &L) {
  unsigned Bytes = L.B.sizeOf(L.type(0)) / 8, First = number(L, 3) % Bytes;
  if (L.isSource() && number(L, 3) >= Bytes)
    return L.failOn("past its first operand");
  Type *Ty = FixedVectorType::get(L.B.getInt8Ty(), Bytes);
  Value *Low = L.B.reinterpret(L.bits(1), Ty);
  return L.B.CreateShuffleVector(Low, L.B.reinterpret(L.bits(2), Ty),
                                 to_vector(seq<int>(First, First + Bytes)));
}

/// Reverses the lanes, or a scalar's bytes, in each group of \p Bits.
template <unsigned Bits> static Value *reverseWithin(OperationLifter &L) {
  Type *Ty = L.B.integerType(L.type(0));
  if (!Ty->isVectorTy())
    Ty = FixedVectorType::get(L.B.getInt8Ty(), L.B.sizeOf(Ty) / 8);
  unsigned Group = Bits / Ty->getScalarSizeInBits();
  if (Group < 2 || L.B.laneCount(Ty) % Group)
    return L.failOn("of lanes that fill no group");
  SmallVector<int> Mask(L.B.laneCount(Ty));
  for (unsigned I = 0; I != Mask.size(); ++I)
    Mask[I] = I ^ (Group - 1);
  return L.B.CreateShuffleVector(L.B.reinterpret(L.bits(1), Ty), Mask);
}

/// The amount may be the whole width.
template <Instruction::BinaryOps Op>
static Value *shiftRight(OperationLifter &L) {
  Value *V = L.integer(1);
  uint64_t Amount = number(L, 2), Width = V->getType()->getScalarSizeInBits();
  if (L.isSource() && (Amount == 0 || Amount > Width))
    return L.failOn("by an amount that it cannot encode");
  if (Amount >= Width && Op == Instruction::LShr)
    return L.B.constant(V, 0);
  return L.B.CreateBinOp(Op, V, L.B.constant(V, std::min(Amount, Width - 1)));
}

template <CmpInst::Predicate Predicate>
static Value *compare(OperationLifter &L) {
  Value *Left = L.real(1);
  return L.B.CreateSExt(L.B.CreateFCmp(Predicate, Left, L.real(2)), L.type(0));
}

static Value *selectBits(OperationLifter &L) {
  Value *Mask = L.integer(1), *Set = L.B.CreateAnd(Mask, L.integer(2));
  Value *Others = L.B.CreateNot(Mask);
  return L.B.CreateOr(Set, L.B.CreateAnd(Others, L.integer(3)));
}

/// Operand \p Index, with lanes as wide as the result's.
static Value *widened(OperationLifter &L, unsigned Index, bool Signed) {
  return L.B.CreateIntCast(
      L.integer(Index),
      L.type(Index)->getWithNewBitWidth(L.type(0)->getScalarSizeInBits()),
      Signed);
}

template <bool Signed> static Value *multiplyLong(OperationLifter &L) {
  Value *Left = widened(L, 1, Signed);
  return L.B.CreateMul(Left, widened(L, 2, Signed));
}

static Value *addNeighbours(BitBuilder &B, Value *Lanes) {
  unsigned Pairs = divideCeil(B.laneCount(Lanes->getType()), 2);
  Value *Even = B.CreateShuffleVector(Lanes, createStrideMask(0, 2, Pairs));
  Value *Odd = B.CreateShuffleVector(Lanes, createStrideMask(1, 2, Pairs));
  return B.CreateAdd(Even, Odd);
}

template <bool Signed> static Value *addPairs(OperationLifter &L) {
  return addNeighbours(L.B, widened(L, 1, Signed));
}

/// The sum has twice the width of a lane, and the rest of the register is zero.
template <bool Signed> static Value *addAcross(OperationLifter &L) {
  BitBuilder &B = L.B;
  Value *Sum = B.CreateAddReduce(
      B.CreateIntCast(L.integer(1), L.type(1)->getExtendedType(), Signed));
  return B.zeroExtend(Sum, B.getIntNTy(B.sizeOf(L.type(0))));
}

template <bool Signed> static Value *dotProduct(OperationLifter &L) {
  Value *Left = widened(L, 2, Signed);
  Value *Products = L.B.CreateMul(Left, widened(L, 3, Signed));
  Value *Sums = addNeighbours(L.B, addNeighbours(L.B, Products));
  return L.B.CreateAdd(L.integer(1), Sums);
}

template <Instruction::CastOps Op> static Value *toReal(OperationLifter &L) {
  return L.B.CreateCast(Op, L.integer(1), L.realType(0));
}

static Value *loadExclusive(Lifter &L) {
  return L.load(L.typed(2), L.type(0), Lifter::Extension::Zero);
}

/// It may fail and store nothing, but passes make it only in a loop that tries
/// until it succeeds.
static Value *storeExclusive(Lifter &L) {
  Value *V = L.integer(2);
  L.store(V, L.typed(3));
  return Constant::getNullValue(L.type(0));
}

static bool hasTargetFlags(const MachineOperand &Operand, StringRef Names) {
  std::string Printed;
  raw_string_ostream OS(Printed);
  MachineOperand::printTargetFlags(OS, Operand);
  return StringRef(Printed).trim() == ("target-flags(" + Names + ")").str();
}

/// Only the two halves of one symbol's address make a whole that we know.
static Value *addLow(Lifter &L) {
  const MachineOperand &Low = L.MI->getOperand(2);
  const MachineInstr *Page = getDefIgnoringCopies(L.reg(1), L.MF.getRegInfo());
  if (!Page || operationName(*Page) != "ADRP")
    return L.failOn("of something other than an ADRP");
  const MachineOperand &High = Page->getOperand(1);
  if (!High.isGlobal() || !Low.isGlobal() ||
      High.getGlobal() != Low.getGlobal() ||
      High.getOffset() != Low.getOffset() ||
      !hasTargetFlags(High, "aarch64-page") ||
      !hasTargetFlags(Low, "aarch64-pageoff, aarch64-nc"))
    return L.failOn("whose ADRP is not of its page");
  L.ignore(1);
  return L.symbol(Low);
}

ArrayRef<TargetMeaning> aarch64Opcodes() {
  static const TargetMeaning Rows[] = {
      // The page, to which G_ADD_LOW adds the rest of the same symbol.
      {"ADRP", [](OperationLifter &L) { return L.B.unknown(L.type(0)); }},
      {"G_ADD_LOW", addLow},
      {"llvm.aarch64.ldxr", loadExclusive},
      {"llvm.aarch64.ldaxr", loadExclusive},
      {"llvm.aarch64.stxr", onlyInPassesMIR<storeExclusive>},
      {"llvm.aarch64.stlxr", onlyInPassesMIR<storeExclusive>},
      {"llvm.aarch64.clrex",
       [](OperationLifter &) -> Value * { return nullptr; }},
      {"G_DUP", duplicateScalar},
      {"G_DUPLANE8", duplicateLane},
      {"G_DUPLANE16", duplicateLane},
      {"G_DUPLANE32", duplicateLane},
      {"G_DUPLANE64", duplicateLane},
      {"G_ZIP1", permute<zip<0>>},
      {"G_ZIP2", permute<zip<1>>},
      {"G_UZP1", permute<unzip<0>>},
      {"G_UZP2", permute<unzip<1>>},
      {"G_TRN1", permute<transpose<0>>},
      {"G_TRN2", permute<transpose<1>>},
      {"G_EXT", extractWindow},
      {"G_REV16", reverseWithin<16>},
      {"G_REV32", reverseWithin<32>},
      {"G_REV64", reverseWithin<64>},
      {"G_VASHR", shiftRight<Instruction::AShr>},
      {"G_VLSHR", shiftRight<Instruction::LShr>},
      {"G_FCMEQ", compare<CmpInst::FCMP_OEQ>},
      {"G_FCMGE", compare<CmpInst::FCMP_OGE>},
      {"G_FCMGT", compare<CmpInst::FCMP_OGT>},
      {"G_BSP", selectBits},
      {"G_SMULL", multiplyLong<true>},
      {"G_UMULL", multiplyLong<false>},
      {"G_SADDLP", addPairs<true>},
      {"G_UADDLP", addPairs<false>},
      {"G_SADDLV", addAcross<true>},
      {"G_UADDLV", addAcross<false>},
      {"G_SDOT", dotProduct<true>},
      {"G_UDOT", dotProduct<false>},
      {"G_SITOF", toReal<Instruction::SIToFP>},
      {"G_UITOF", toReal<Instruction::UIToFP>},
  };
  return Rows;
}

} // namespace iselfuzz
