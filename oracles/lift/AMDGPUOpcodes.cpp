// What AMDGPU's own generic opcodes and intrinsics mean to a wave of one
// thread, whose bit in every lane mask is the lowest.

#include "oracles/lift/Lifter.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace iselfuzz {

static Value *threadBit(OperationLifter &L, unsigned Index) {
  return L.B.zeroExtend(L.integer(Index), L.B.getInt1Ty());
}

/// Operand \p Index is a lane mask, or the mask of the threads that are
/// running.
static Value *selectedThreadBit(Lifter &L, unsigned Index) {
  const MachineOperand &Operand = L.MI->getOperand(Index);
  if (Operand.isImm())
    return L.B.getInt1(Operand.getImm() & 1);
  if (Operand.getReg().isVirtual())
    return threadBit(L, Index);
  StringRef Name = L.TRI.getName(Operand.getReg());
  if (Name != "EXEC" && Name != "EXEC_LO")
    L.failOn("of a physical register");
  return L.B.getTrue();
}

static Value *mask(OperationLifter &L, Value *Bit, unsigned Index = 0) {
  return L.B.zeroExtend(Bit, L.type(Index));
}

/// Gives whether the thread enters the region, and whether it waits.
static Value *enterRegion(OperationLifter &L) {
  Value *Enters = threadBit(L, 3);
  L.set(1, mask(L, L.B.CreateNot(Enters), 1));
  return Enters;
}

static Value *endRegion(OperationLifter &L) {
  L.ignore(1);
  return nullptr;
}

static Value *skipRegion(OperationLifter &L) {
  Value *Skips = L.B.CreateNot(threadBit(L, 1)), *Waiting = mask(L, Skips);
  L.set(0, Waiting);
  L.branchIf(Skips, 2);
  return nullptr;
}

static Value *leaveLoopIf(OperationLifter &L) {
  Value *Leaves = threadBit(L, 2);
  return mask(L, L.B.CreateOr(Leaves, threadBit(L, 3)));
}

static Value *repeatLoop(OperationLifter &L) {
  L.branchIf(L.B.CreateNot(threadBit(L, 0)), 1);
  return nullptr;
}

template <Instruction::BinaryOps Op, bool InvertsSecond = false>
static Value *combineMasks(Lifter &L) {
  if (!L.type(0)->isIntegerTy(1))
    return L.failOn("of more than a lane mask");
  Value *First = selectedThreadBit(L, 1), *Second = selectedThreadBit(L, 2);
  return L.B.CreateBinOp(Op, First,
                         InvertsSecond ? L.B.CreateNot(Second) : Second);
}

template <Intrinsic::ID ID> static Value *findFirstBit(OperationLifter &L) {
  Value *V = L.integer(1);
  Value *Count =
      L.B.zeroExtend(L.B.intrinsic(ID, {V, L.B.getFalse()}), L.type(0));
  return L.B.CreateSelect(L.B.CreateIsNull(V), L.B.constant(Count, ~0ULL),
                          Count);
}

/// The first bit from the top that differs from the sign.
static Value *findFirstSignedBit(OperationLifter &L) {
  Value *V = L.integer(L.count() - 1);
  Value *Folded = L.B.CreateXor(V, L.B.CreateAShr(V, 31));
  Value *Count = L.B.intrinsic(Intrinsic::ctlz, {Folded, L.B.getFalse()});
  return L.B.CreateSelect(L.B.CreateIsNull(Folded), L.B.constant(Count, ~0ULL),
                          Count);
}

template <unsigned Byte> static Value *byteToReal(OperationLifter &L) {
  return L.B.CreateUIToFP(L.B.extractBits(L.bits(1), 8 * Byte, L.B.getInt8Ty()),
                          L.realType(0));
}

template <Intrinsic::ID Min, Intrinsic::ID Max>
static Value *median(OperationLifter &L) {
  Value *First = L.integer(1), *Second = L.integer(2);
  Value *Low = L.B.intrinsic(Min, {First, Second});
  Value *High = L.B.intrinsic(Max, {First, Second});
  return L.B.intrinsic(Max, {Low, L.B.intrinsic(Min, {High, L.integer(3)})});
}

/// The 64-bit product of the low \p Bits of operand \p First and the next.
static Value *product(OperationLifter &L, unsigned First, unsigned Bits,
                      bool Signed) {
  auto Factor = [&](unsigned Index) {
    return L.B.CreateIntCast(
        L.B.zeroExtend(L.integer(Index), L.B.getIntNTy(Bits)), L.B.getInt64Ty(),
        Signed);
  };
  Value *Left = Factor(First);
  return L.B.CreateMul(Left, Factor(First + 1));
}

template <bool Signed, unsigned Dropped>
static Value *multiply24(OperationLifter &L) {
  return L.B.extractBits(product(L, L.count() - 2, 24, Signed), Dropped,
                         L.type(0));
}

template <bool Signed> static Value *multiply32(OperationLifter &L) {
  return product(L, 1, 32, Signed);
}

template <bool Signed> static Value *multiplyAdd(OperationLifter &L) {
  Value *Product = product(L, 2, 32, Signed);
  Value *Sum = L.B.CreateAdd(Product, L.integer(4));
  L.set(1, Signed ? L.B.unknown(L.type(1))
                  : L.boolean(L.B.CreateICmpULT(Sum, Product), 1));
  return Sum;
}

/// Expansions of integer division must cope with an error of one unit in the
/// last place, and so with none.
static Value *reciprocal(OperationLifter &L) {
  return L.B.CreateFDiv(ConstantFP::get(L.realType(0), 1.0),
                        L.real(L.count() - 1));
}

/// It flushes denormals, but serves only to divide integers.
static Value *multiplyThenAdd(OperationLifter &L) {
  unsigned First = L.count() - 3;
  Value *Left = L.real(First),
        *Product = L.B.CreateFMul(Left, L.real(First + 1));
  return L.B.CreateFAdd(Product, L.real(First + 2));
}

static Value *compareExchange(Lifter &L) {
  const MachineMemOperand &Memory = *L.MI->memoperands()[0];
  Value *Pair = L.typed(2);
  Value *New = L.B.CreateExtractElement(Pair, uint64_t(0));
  Value *Expected = L.B.CreateExtractElement(Pair, 1);
  Value *Both = L.B.CreateAtomicCmpXchg(
      L.typed(1), Expected, New, Memory.getAlign(), AtomicOrdering::Monotonic,
      AtomicOrdering::Monotonic);
  return L.B.CreateExtractValue(Both, 0);
}

/// A global's address, or that of its entry in the global offset table.
static Value *relativeAddress(Lifter &L) {
  const MachineOperand &Operand = L.MI->getOperand(1);
  Value *Address = L.symbol(Operand);
  bool IsEntry = any_of(L.MF.getSubtarget()
                            .getInstrInfo()
                            ->getSerializableDirectMachineOperandTargetFlags(),
                        [&](const auto &Flag) {
                          return Flag.first == Operand.getTargetFlags() &&
                                 StringRef(Flag.second).contains("got");
                        });
  if (!IsEntry || !Address)
    return Address;
  if (!isa<Constant>(Address) || !L.type(0)->isPointerTy())
    return L.failOn("with an offset");
  return L.constantObject(cast<Constant>(Address), Align(8),
                          L.type(0)->getPointerAddressSpace());
}

ArrayRef<TargetMeaning> amdgpuOpcodes() {
  using I = Instruction;
  static const TargetMeaning Rows[] = {
      {"llvm.amdgcn.if", enterRegion},
      {"llvm.amdgcn.else", enterRegion},
      {"llvm.amdgcn.if.break", leaveLoopIf},
      {"llvm.amdgcn.loop", [](OperationLifter &L) { return threadBit(L, 2); }},
      {"llvm.amdgcn.end.cf", endRegion},
      {"SI_IF", skipRegion},
      {"SI_ELSE", skipRegion},
      {"SI_LOOP", repeatLoop},
      {"S_AND_B32", combineMasks<I::And>},
      {"S_AND_B64", combineMasks<I::And>},
      {"S_ANDN2_B32", combineMasks<I::And, true>},
      {"S_ANDN2_B64", combineMasks<I::And, true>},
      {"S_OR_B32", combineMasks<I::Or>},
      {"S_OR_B64", combineMasks<I::Or>},
      {"llvm.amdgcn.readfirstlane",
       [](OperationLifter &L) { return L.bits(2); }},
      {"G_AMDGPU_READANYLANE", [](OperationLifter &L) { return L.bits(1); }},
      {"G_AMDGPU_COPY_VCC_SCC",
       [](OperationLifter &L) { return L.condition(L.integer(1)); }},
      {"G_AMDGPU_COPY_SCC_VCC",
       [](OperationLifter &L) { return mask(L, threadBit(L, 1)); }},
      {"G_AMDGPU_FFBH_U32", findFirstBit<Intrinsic::ctlz>},
      {"G_AMDGPU_FFBL_B32", findFirstBit<Intrinsic::cttz>},
      {"llvm.amdgcn.sffbh", findFirstSignedBit},
      {"G_AMDGPU_CVT_F32_UBYTE0", byteToReal<0>},
      {"G_AMDGPU_CVT_F32_UBYTE1", byteToReal<1>},
      {"G_AMDGPU_CVT_F32_UBYTE2", byteToReal<2>},
      {"G_AMDGPU_CVT_F32_UBYTE3", byteToReal<3>},
      {"G_AMDGPU_SMED3", median<Intrinsic::smin, Intrinsic::smax>},
      {"G_AMDGPU_UMED3", median<Intrinsic::umin, Intrinsic::umax>},
      {"llvm.amdgcn.mul.i24", multiply24<true, 0>},
      {"llvm.amdgcn.mul.u24", multiply24<false, 0>},
      {"llvm.amdgcn.mulhi.i24", multiply24<true, 32>},
      {"llvm.amdgcn.mulhi.u24", multiply24<false, 32>},
      {"G_AMDGPU_S_MUL_I64_I32", onlyAfterPasses<multiply32<true>>},
      {"G_AMDGPU_S_MUL_U64_U32", onlyAfterPasses<multiply32<false>>},
      {"G_AMDGPU_MAD_I64_I32", multiplyAdd<true>},
      {"G_AMDGPU_MAD_U64_U32", multiplyAdd<false>},
      {"G_AMDGPU_RCP_IFLAG", onlyAfterPasses<reciprocal>},
      {"llvm.amdgcn.rcp", onlyAfterPasses<reciprocal>},
      {"llvm.amdgcn.fmad.ftz", onlyAfterPasses<multiplyThenAdd>},
      {"G_AMDGPU_ATOMIC_CMPXCHG", onlyInPassesMIR<compareExchange>},
      {"SI_PC_ADD_REL_OFFSET", onlyInPassesMIR<relativeAddress>},
      {"SI_PC_ADD_REL_OFFSET64", onlyInPassesMIR<relativeAddress>},
  };
  return Rows;
}

} // namespace iselfuzz
